//! The latest calls of a session, which are the context of an incident about calls.

use std::collections::VecDeque;

use crate::detect::calls::Call;
use crate::incident::Kind;
use crate::quote::one_line;

const CALLS_KEPT: usize = 40;
const CALLS_BEFORE: usize = 3;
const RESULT_UNITS: usize = 90;

#[derive(Debug)]
struct Ran {
    identity: u64,
    label: String,
    result: String,
}

/// The latest calls, with the start of what each returned.
#[derive(Debug, Default)]
pub(super) struct RecentCalls(VecDeque<Ran>);

impl RecentCalls {
    pub(super) fn add(&mut self, call: &Call, result: &str) {
        if self.0.len() == CALLS_KEPT {
            self.0.pop_front();
        }
        let (identity, label) = (call.identity, call.label.clone());
        self.0.push_back(Ran { identity, label, result: one_line(result, RESULT_UNITS) });
    }

    /// The calls before, and from, the onset of a loop of `kind`: the first run of a repeated call, or else
    /// the start of the closing run in which every call, or result apart from its numbers, has a twin.
    pub(super) fn around_onset(&self, kind: Kind, identity: Option<u64>) -> (String, String) {
        let wording = |ran: &Ran| ran.result.replace(|c: char| c.is_ascii_digit(), "");
        let has_twin = |ran: &Ran| {
            let is_twin = |other: &&Ran| {
                other.identity == ran.identity
                    || (kind == Kind::StalledCalls && wording(other) == wording(ran))
            };
            self.0.iter().filter(is_twin).count() > 1
        };
        let first_run =
            self.0.iter().position(|ran| kind == Kind::RepeatedCall && Some(ran.identity) == identity);
        let run = self.0.iter().rev().take_while(|ran| has_twin(ran)).count();
        let onset = first_run.unwrap_or(self.0.len().saturating_sub(run.max(1)));
        let list =
            |range| self.0.range(range).map(|ran| format!("{}  ⟶  {}\n", ran.label, ran.result)).collect();
        (list(onset.saturating_sub(CALLS_BEFORE)..onset), list(onset..self.0.len()))
    }
}
