//! A loop guard for DeepSeek Harness. A loop is work that has stopped producing anything new.
//!
//! [`guard::Guard`] takes one agent's events and returns verdicts. It does no I/O and reads no clock,
//! so the live plugin and the replay of a log reach the same verdicts.

// For a file's inode. That build compiles Rust's own library, so it has the unstable features already.
#![cfg_attr(target_os = "wasi", feature(wasi_ext))]

pub mod account;
pub mod config;
pub mod detect;
pub mod fold;
pub mod guard;
pub mod host;
pub mod language;
pub mod notice;
pub mod panics;
mod policy;
pub mod quote;
pub mod replay;
pub mod slash;

pub use account::{incident, journal};
pub use policy::Policy;

/// The package's name, which is also the source of its notices.
pub const NAME: &str = "dsh-unloop";
/// How every notice and refusal begins.
pub const PREFIX: &str = "[dsh-unloop]";
/// The failure code of a reply that was cut or a turn that was stopped.
pub const FAILURE_CODE: &str = "LOOP_DETECTED";
