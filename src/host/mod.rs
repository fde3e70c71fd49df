//! What the core knows of DSH itself, for the live plugin and the replay alike.

mod source;
pub mod tools;

pub use source::{Origin, Source};

/// Whether `name` is one of `names`, which are separated by spaces.
fn is_listed(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}
