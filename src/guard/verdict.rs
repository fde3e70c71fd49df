//! Turns a finding into a verdict. This is the one place that decides whether the guard acts.

use derive_more::Deref;

use super::Guard;
use crate::config::Mode;
use crate::incident::{Action, Incident, Kind};
use crate::notice::Finding;
use crate::{PREFIX, Policy};

/// An incident, with what is to be done about it.
#[derive(Clone, Debug, PartialEq, Eq, Deref)]
pub struct Verdict {
    /// The record.
    #[deref]
    pub incident: Incident,
    /// What the model reads, or for a stop what the person reads.
    pub message: String,
    /// Whether to carry it out. In observe mode it is only recorded.
    pub acted: bool,
    /// When it was raised, in milliseconds since 1970.
    pub time: u64,
    /// The loop that it belongs to. A subagent's loop is the subagent's own.
    pub loop_id: Option<u64>,
    /// Whether it is the first of its action in that loop. For a notice about text, only
    /// [`take_notice`](Guard::take_notice) can tell.
    pub is_first: bool,
    /// Whether it is an earlier stop that still holds, and so no new incident.
    pub is_echo: bool,
    /// How long to pause, for a wait.
    pub wait_ms: Option<u64>,
}

impl Verdict {
    /// The message with which to fail the request, for a cut or a stop that is carried out. It opens
    /// with the kind, for scripts and for a later reading of the log.
    pub fn failure(&self) -> Option<String> {
        match self.action {
            Action::Cut if self.acted => Some(format!("{PREFIX} {}", self.headline())),
            Action::Stop if self.acted => {
                Some(self.message.replacen(PREFIX, &format!("{PREFIX} {}:", self.kind), 1))
            }
            _ => None,
        }
    }
}

impl Guard {
    /// The notice about text for the step that is starting. A step with no input and no calls behind it
    /// makes no request, and a notice must not cause one.
    pub fn take_notice(&mut self, policy: &Policy, has_input: bool) -> Option<Verdict> {
        let mut notice = self.notice.take_if(|_| has_input || self.mid_turn)?;
        let is_real = notice.acted && !self.is_replay;
        notice.is_first = notice.loop_id.is_none() || self.tracker.decided(notice.action, is_real);
        acts(policy).then_some(notice)
    }

    /// Raises an incident that is carried out at once.
    pub(super) fn raise(&mut self, policy: &Policy, finding: Finding, action: Action) -> Verdict {
        let mut verdict = self.word(policy, &finding, action);
        let is_real = verdict.acted && !self.is_replay;
        let is_in_loop = verdict.loop_id.is_some() && verdict.kind != Kind::OverBudget;
        verdict.is_first =
            if is_in_loop { self.tracker.decided(action, is_real) } else { verdict.loop_id.is_some() };
        // The others count once they are in the session.
        if is_real && matches!(action, Action::Wait | Action::Deny) {
            self.tracker.done(action);
        }
        if is_real && matches!(action, Action::Fold | Action::Stop) {
            self.folding = Some(verdict.clone());
        }
        verdict
    }

    /// Raises a notice that waits for the next step.
    pub(super) fn queue(&mut self, policy: &Policy, finding: Finding) -> Option<Verdict> {
        self.notice = Some(self.word(policy, &finding, Action::Notice));
        self.notice.clone()
    }

    pub(super) fn stop(&mut self, policy: &Policy, finding: Finding) -> Verdict {
        self.counts.stop_raised();
        self.retries = Default::default();
        let verdict = self.raise(policy, finding, Action::Stop);
        self.last_stop.insert(verdict).clone()
    }

    /// A job or a subagent that wakes a stopped agent must not undo the stop.
    pub(super) fn standing_stop(&self, policy: &Policy) -> Option<Verdict> {
        let stop = self.last_stop.clone().filter(|_| self.is_stopped && acts(policy))?;
        Some(Verdict { is_first: false, is_echo: true, acted: true, ..stop })
    }

    fn word(&mut self, policy: &Policy, finding: &Finding, action: Action) -> Verdict {
        let (incident, message) = finding.word(action, self.language(policy), &policy.config, &self.reader);
        let (acted, time) = (acts(policy), self.now);
        let loop_id = self.book(&incident, acted && !self.is_replay);
        Verdict { incident, message, acted, time, loop_id, is_first: false, is_echo: false, wait_ms: None }
    }
}

fn acts(policy: &Policy) -> bool {
    policy.config.mode != Mode::Observe
}
