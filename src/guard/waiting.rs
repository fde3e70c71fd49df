//! Slows down an agent that may be waiting for something, which costs healthy work nothing.

use super::{Guard, Verdict};
use crate::config::Policy;
use crate::incident::Action;
use crate::notice::Finding;

impl Guard {
    /// The pause before the step that is starting, once its messages have been [read](Self::input).
    pub(super) fn pause(&mut self, policy: &Policy, now: u64) -> Option<Verdict> {
        self.now = now;
        let (ms, found) = self.pause.take()?;
        let is_due = self.mid_turn && self.counts.stop.is_none() && policy.stops();
        is_due
            .then(|| Verdict { wait_ms: Some(ms), ..self.raise(policy, Finding::Calls(found), Action::Wait) })
    }
}
