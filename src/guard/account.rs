//! What the guard tells its [`Tracker`](crate::account::Tracker), and what it hands on from there.

use super::{Guard, TurnEnd};
use crate::Policy;
use crate::account::{Ending, Loop, Tally, Update, Words};
use crate::incident::{Action, Incident, Kind};
use crate::notice::Finding;

impl Guard {
    /// News of this agent's loops since the last call of this method.
    pub fn take_loop_updates(&mut self) -> Vec<Update> {
        self.tracker.take_updates()
    }

    /// The loop that the agent is in.
    pub fn current_loop(&self) -> Option<Loop> {
        self.tracker.current()
    }

    /// The agent is gone, or its log is over.
    pub fn session_ended(&mut self) {
        self.tracker.step_completed();
        self.tracker.close(Ending::RanOn);
    }

    /// The loop has gone on as far as `finding` says, though no action is due.
    pub fn goes_on(&mut self, policy: &Policy, finding: &Finding) {
        self.tracker
            .goes_on(&finding.word(Action::Notice, self.language(policy), &policy.config, &self.reader).0);
    }

    /// The session shows that the live guard has acted on `incident`. A replay may have found no such loop.
    pub fn saw(&mut self, incident: &Incident) {
        if self.is_replay && self.notice.is_none() && !self.tracker.has_drawn_action() {
            self.tracker.found(incident, self.now);
        }
        self.tracker.done(incident.action);
    }

    /// For a replay: the live guard dropped a reply on which this one has no verdict yet.
    pub fn saw_early_cut(&mut self, cut: &Incident, now: u64) {
        self.tracker.found(cut, now);
        self.tally().into_iter().for_each(|tally| tally.cut_before_verdict += 1);
    }

    /// For a replay, which knows what followed a cut that was not made.
    pub fn tally(&mut self) -> Option<&mut Tally> {
        self.tracker.tally()
    }

    /// The live guard has ended the turn over a `kind` of loop, which is returned. Earlier releases named none:
    /// a stop of theirs that follows no warning was for a budget.
    pub fn saw_stop(&mut self, policy: &Policy, kind: Option<Kind>, now: u64) -> Kind {
        let was_warned = |open: &Loop| {
            open.tally.did.any() || open.tally.would.stops > 0 || open.kind == Kind::RunawayStream
        };
        let open = self.tracker.current();
        let kind = kind.or(open.filter(was_warned).map(|open| open.kind)).unwrap_or(Kind::OverBudget);
        let stop = Incident::bare(kind, Action::Stop, Words(self.language(policy)).kind(kind));
        self.now = now;
        if kind == Kind::OverBudget {
            self.tracker.close(Ending::RanOn);
            let mut record = self.overrun.take().unwrap_or_else(|| self.budget_record(&stop));
            (record.cost, record.end, record.ending) =
                (self.budget.spent_so_far().0, now, Some(Ending::Stopped));
            record.tally.did.add(Action::Stop);
            self.tracker.add(record);
        } else {
            if self.tracker.current().is_none() {
                self.tracker.found(&stop, now);
            }
            self.tracker.done(Action::Stop);
            self.tracker.close(Ending::Stopped);
        }
        kind
    }

    /// Books a finding, and returns the id of its record if it has one.
    pub(super) fn book(&mut self, incident: &Incident, is_real: bool) -> Option<u64> {
        if !incident.has_record() {
            return None;
        }
        if incident.kind != Kind::OverBudget {
            return Some(self.tracker.found(incident, self.now));
        }
        let mut record = self.budget_record(incident);
        (record.tally.would.stops, record.ending) = ((!is_real).into(), (!is_real).then_some(Ending::RanOn));
        self.tracker.add(record.clone());
        Some(self.overrun.insert(record).id)
    }

    /// Books the end of a turn, after which the loop may `go_on` in the next.
    pub(super) fn book_turn(&mut self, how: TurnEnd, may_go_on: bool) {
        self.overrun = None;
        let Some(open) = self.tracker.current() else { return };
        // The next answer shows whether one that keeps being given was the last.
        let may_go_on = may_go_on || open.kind == Kind::RepeatedOutput;
        if how == TurnEnd::Completed {
            if !(may_go_on || self.mid_turn) {
                self.tracker.answered();
            }
            self.tracker.step_completed();
        }
        if how == TurnEnd::Completed && may_go_on {
            self.tracker.publish();
        } else {
            self.tracker.close(Ending::RanOn);
        }
    }

    fn budget_record(&mut self, stop: &Incident) -> Loop {
        let (spent, since) = self.budget.spent_so_far();
        self.tracker.over_budget(stop, since.unwrap_or(self.now), spent, self.now)
    }
}
