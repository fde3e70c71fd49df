//! What the guard does about subagents that were stopped for looping.
//!
//! The parent hears of one through a notice in its own session, and counts it on reading that notice,
//! so the replay of the parent's log alone comes to the same verdicts.

use super::{Guard, Verdict};
use crate::Policy;
use crate::host::Source;
use crate::incident::{Action, Kind};
use crate::notice::{self, Finding, SessionNote};

#[derive(Debug, Default)]
pub(super) struct Subagents {
    /// Steps that handed work to a subagent since the last stop that counted.
    handovers: u32,
    step_has_handover: bool,
    /// Handovers that ended in a stop, less those that did not.
    failures: u32,
    /// What the last subagent looped over, if the next request is to be stopped for it.
    stop: Option<String>,
}

impl Subagents {
    /// A call has started a subagent or given one more work. A parallel batch of them is one decision.
    pub(super) fn handed_over(&mut self) {
        self.handovers += u32::from(!std::mem::replace(&mut self.step_has_handover, true));
    }

    /// Starts a step, and returns why it is to be stopped.
    pub(super) fn start_step(&mut self) -> Option<Finding> {
        self.step_has_handover = false;
        Some(Finding::StoppedSubagents { times: self.failures, excerpt: self.stop.take()? })
    }
}

impl Guard {
    /// Makes this the guard of one of `parent`'s subagents, which spends from the same budgets.
    pub fn work_for(&mut self, parent: &Self) {
        self.budget.share(&parent.budget);
    }

    /// What to tell this agent of the stop that is ending a turn of its subagent `id`.
    pub fn subagent_stopped(&self, policy: &Policy, id: &str, subagent: &Self) -> Option<SessionNote> {
        let stop = subagent.last_stop.as_ref().filter(|_| !subagent.is_stopped)?;
        // A budget is the parent's too, and stops it as well.
        (stop.kind != Kind::OverBudget).then(|| notice::subagent_stopped(self.language(policy), id, stop))
    }

    /// Takes a message from this plugin, which may be what [`subagent_stopped`](Self::subagent_stopped) wrote.
    pub(super) fn own_notice(&mut self, policy: &Policy, source: &Source) -> Option<Verdict> {
        let excerpt = Kind::StoppedSubagent.detail_in(source)?.to_owned();
        if self.is_off {
            return None;
        }
        let subagents = &mut self.subagents;
        // Without a handover since the last stop, this one was already under way when the agent was warned.
        if let Some(successes) = std::mem::take(&mut subagents.handovers).checked_sub(1) {
            subagents.failures = subagents.failures.saturating_sub(successes) + 1;
            subagents.stop = (subagents.failures > policy.config.stop_after).then(|| excerpt.clone());
        }
        let times = subagents.failures.max(1);
        Some(self.raise(policy, Finding::StoppedSubagents { times, excerpt }, Action::Notice))
    }
}
