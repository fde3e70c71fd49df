//! The course of a task: its requests, its progress, and the ends of its turns.

use super::{Guard, Reply, Verdict};
use crate::Policy;
use crate::account::{Cost, Ending};
use crate::host::{Origin, Source};
use crate::incident::{Action, Incident};
use crate::notice::Finding;

/// How a turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TurnEnd {
    /// The model gave its answer.
    Completed,
    /// This plugin ended it.
    Stopped,
    /// It was cancelled, or failed for another reason.
    Interrupted,
}

impl Reply<'_> {
    fn is_empty(&self) -> bool {
        self.text.is_empty() && self.reasoning.is_empty() && !self.has_calls
    }
}

impl Guard {
    /// A step is starting, and its messages have been read. May raise a pause, or the notice that a budget is
    /// nearly used up.
    pub fn before_step(&mut self, policy: &Policy, now: u64) -> Option<Verdict> {
        self.now = now;
        if let Some(limit) = self.budget.near_its_end(&policy.config, now).filter(|_| !self.is_stopped) {
            return self.queue(policy, Finding::OverBudget(limit));
        }
        let (ms, found) = self.pause.take()?;
        let wait = |verdict| Verdict { wait_ms: Some(ms), ..verdict };
        let is_due = self.mid_turn && self.counts.stop.is_none() && policy.stops();
        is_due.then(|| wait(self.raise(policy, Finding::Calls(found), Action::Wait)))
    }

    /// A request is about to go out, a retry included. Returns the stop that ends the turn instead.
    pub fn request(&mut self, policy: &Policy, now: u64) -> Option<Verdict> {
        self.now = now;
        self.attempt = Default::default();
        if let Some(stop) = self.standing_stop(policy) {
            return Some(stop);
        }
        self.tracker.next_request(now);
        let over_calls = self.counts.start_step(policy);
        let over_subagents = self.subagents.start_step().filter(|_| policy.stops());
        // `/unloop off` allows repetition, not spending.
        let over_budget = self.budget.overrun(&policy.config, now).map(Finding::OverBudget);
        let stop = over_budget.or(over_subagents).or(over_calls).map(|finding| self.stop(policy, finding));
        if self.is_replay || stop.as_ref().is_none_or(|stop| !stop.acted) {
            self.spend(Cost { requests: 1, ..Cost::default() }, now);
        }
        stop
    }

    /// Takes a committed reply. May raise one incident about its text, whose notice waits for the next step.
    pub fn reply(&mut self, policy: &Policy, reply: &Reply, now: u64) -> Option<Verdict> {
        (self.now, self.mid_turn) = (now, reply.has_calls);
        (self.last_stop, self.is_stopped) = (None, false);
        let had_room = self.retries.finish();
        // Only in observe mode and in a replay does a reply outlive its verdict.
        if std::mem::take(&mut self.attempt).has_verdict || reply.is_empty() {
            return None;
        }
        // Repetition that came to an end, given the room, was meant.
        let dense = self.remember(policy, reply, self.is_off || had_room);
        if self.is_off {
            return None;
        }
        let verdict = self.judge_reply(policy, reply, dense);
        if verdict.as_ref().is_none_or(|verdict| verdict.kind.spans_requests()) {
            self.tracker.sound_reply();
        }
        // What the host keeps of a reply that a person broke off has no calls.
        if reply.has_calls {
            self.tracker.step_completed();
        }
        verdict
    }

    /// A turn is over.
    pub fn turn_ended(&mut self, policy: &Policy, how: TurnEnd) {
        self.budget.turn_ended();
        self.retries.finish();
        (self.is_in_turn, self.pause) = (false, None);
        if how == TurnEnd::Stopped {
            if let Some(stop) = self.last_stop.as_ref().filter(|_| !(self.is_stopped || self.is_replay)) {
                self.saw_stop(policy, Some(stop.kind), self.now);
            }
            self.is_stopped = true;
            self.counts.restart();
        }
        let is_goal_round = std::mem::take(&mut self.is_goal_round);
        self.book_turn(how, is_goal_round || self.notice.is_some());
    }

    /// Takes an event that holds no work, but may change how work is judged, with its `operation` if it has one.
    pub fn course(&mut self, event: &str, operation: Option<&str>) {
        match (event, operation) {
            ("turn/start", _) => self.is_in_turn = true,
            ("step/start", _) => {
                self.queue = Default::default();
                self.tracker.step_completed();
            }
            ("image/offload", _) => self.results_forgotten(),
            // Between turns, only a person starts a goal.
            ("goal/change", Some("create" | "resume" | "edit")) if !self.is_in_turn => {
                self.history.occasion.hear(Origin::Person, "");
                self.start_task("");
            }
            // The person has a failed turn go on, without a message.
            ("agent/retry", _) => self.start_task(""),
            _ => {}
        }
    }

    /// A message from `source` has taken the place of others, as in a compaction or a fold.
    pub fn history_rewritten(&mut self, source: &Source) {
        self.history.is_read = false;
        Incident::shown_by(source, true).inspect(|fold| self.saw(fold));
        if source.origin() != Origin::Guard {
            self.budget.context_tokens = 0;
            self.results_forgotten();
        }
    }

    /// A person, or a schedule or webhook that a person set up, asks for something or lets it go on.
    pub(super) fn start_task(&mut self, text: &str) {
        self.budget.start_task();
        self.restart_counts();
        self.history.occasion.brief(&mut self.counts.calls.detector, Origin::Person, text);
    }

    pub(super) fn restart_counts(&mut self) {
        self.counts.restart();
        (self.retries, self.subagents, self.pause, self.last_stop, self.is_stopped) = Default::default();
        // A notice that is still to go out belongs to the open loop.
        if self.notice.is_none() {
            self.tracker.step_completed();
            self.tracker.close(Ending::RanOn);
        }
    }

    /// A call or a round has brought something new. That ends a loop, and refills the retries.
    pub(super) fn made_progress(&mut self) {
        self.retries.refill();
        self.tracker.progress();
    }
}
