//! What the core knows of DSH itself, for the live plugin and the replay alike.

mod call;
mod resume;
mod shell;
mod source;
pub mod tools;
pub mod usage;

pub use resume::resume_command;
pub use source::{Origin, Source, objective_in};

/// Whether a request that failed with `code` may well succeed later, unchanged.
pub fn is_passing_failure(code: &str) -> bool {
    is_listed("EMPTY_RESPONSE RATE_LIMIT SERVER TIMEOUT TRANSPORT", code)
}

/// Whether `name` is one of `names`, which are separated by spaces.
fn is_listed(names: &str, name: &str) -> bool {
    names.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == name.as_bytes())
}
