//! A loop guard for DeepSeek Harness. A loop is work that has stopped producing anything new.

pub mod detect;
