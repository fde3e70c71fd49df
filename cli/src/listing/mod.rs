//! Tasks and loops laid out for a person, whether they come from logs or from the journal.

mod since;
mod tasks;
mod text;
mod tree;

pub(super) use since::Since;
pub(super) use tasks::write_tasks;
pub(super) use text::{write_facts, write_line, write_totals, write_tree};
pub(super) use tree::{Branch, SessionTree};
