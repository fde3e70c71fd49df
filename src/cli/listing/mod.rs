//! Loops laid out for a person, whether they come from logs or from the journal.

mod text;
mod tree;

pub(super) use text::{write_facts, write_line, write_totals, write_tree};
pub(super) use tree::{Branch, SessionTree};
