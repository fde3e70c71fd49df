//! Why an incident was raised, for `scan --explain`.

use std::collections::VecDeque;

use serde::Serialize;

use crate::detect::text::Explanation;

const DECISIONS_KEPT: usize = 40;

/// The evidence for one incident.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Grounds {
    /// For a runaway reply, line by line.
    Reply(Explanation),
    /// For any other kind.
    Decisions {
        /// What the guard made of the latest calls and messages, the oldest first.
        decisions: Vec<String>,
    },
}

/// The end of the guard's `debug` trace.
#[derive(Debug, Default)]
pub(super) struct Decisions(VecDeque<String>);

impl Decisions {
    pub(super) fn add(&mut self, decisions: Vec<String>) {
        self.0.extend(decisions);
        self.0.drain(..self.0.len().saturating_sub(DECISIONS_KEPT));
    }

    pub(super) fn grounds(&self) -> Grounds {
        Grounds::Decisions { decisions: self.0.iter().cloned().collect() }
    }
}
