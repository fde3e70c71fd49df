//! Loops laid out for a person, whether they come from logs or from the journal.

mod listing;
mod tree;

pub(super) use listing::{write_facts, write_line, write_totals, write_tree};
pub(super) use tree::{Branch, SessionTree};
