//! What the core knows of DSH itself, for the live plugin and the replay alike.

mod source;
pub mod tools;

pub use source::{Origin, Source};
