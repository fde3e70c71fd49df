//! One loop as it is reported: what it cost, what the guard really did, and what a config would have done.

use std::ops::AddAssign;

use serde::Serialize;

use crate::incident::{Action, Kind};
use crate::loops::{Cost, Ending, Loop, LoopUpdate, Outcome};

/// How often each action was taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Actions {
    /// Notices that went out with a request.
    pub notices: u64,
    /// Calls refused.
    pub refusals: u64,
    /// Replies cut and retried.
    pub cuts: u64,
    /// Turns ended.
    pub stops: u64,
}

impl Actions {
    /// Those that the guard counted in `state`.
    pub fn of(state: &Loop) -> Self {
        let [notices, refusals, cuts, stops] =
            [state.notices, state.refusals, state.cuts, state.stops].map(u64::from);
        Self { notices, refusals, cuts, stops }
    }

    /// Counts one more.
    pub fn add(&mut self, action: Action) {
        *match action {
            Action::Notice | Action::Fold => &mut self.notices,
            Action::Deny => &mut self.refusals,
            Action::Cut => &mut self.cuts,
            Action::Stop => &mut self.stops,
            Action::Wait => return,
        } += 1;
    }

    /// Whether there was any.
    pub fn any(&self) -> bool {
        *self != Self::default()
    }
}

impl AddAssign for Actions {
    fn add_assign(&mut self, more: Self) {
        self.notices += more.notices;
        self.refusals += more.refusals;
        self.cuts += more.cuts;
        self.stops += more.stops;
    }
}

/// How often one action had each [`Outcome`].
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct OutcomeCounts {
    /// The model left the loop.
    pub recovered: u64,
    /// The model went on looping.
    pub relapsed: u64,
    /// The turn was ended next.
    pub stopped: u64,
}

impl OutcomeCounts {
    /// The actions whose outcome is known.
    pub fn known(&self) -> u64 {
        self.recovered + self.relapsed + self.stopped
    }
}

impl AddAssign for OutcomeCounts {
    fn add_assign(&mut self, more: Self) {
        self.recovered += more.recovered;
        self.relapsed += more.relapsed;
        self.stopped += more.stopped;
    }
}

/// How the actions that were really taken turned out.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Outcomes {
    /// Of notices.
    pub notices: OutcomeCounts,
    /// Of refusals.
    pub refusals: OutcomeCounts,
    /// Of the retries after cuts.
    pub retries: OutcomeCounts,
}

impl Outcomes {
    /// Counts one more. A stop has no outcome.
    pub fn add(&mut self, action: Action, outcome: Outcome) {
        let counts = match action {
            Action::Notice | Action::Fold => &mut self.notices,
            Action::Deny => &mut self.refusals,
            Action::Cut => &mut self.retries,
            Action::Wait | Action::Stop => return,
        };
        *match outcome {
            Outcome::Recovered => &mut counts.recovered,
            Outcome::Relapsed => &mut counts.relapsed,
            Outcome::Stopped => &mut counts.stopped,
        } += 1;
    }
}

impl AddAssign for Outcomes {
    fn add_assign(&mut self, more: Self) {
        self.notices += more.notices;
        self.refusals += more.refusals;
        self.retries += more.retries;
    }
}

/// One loop, from a log or from the journal. Times are milliseconds since 1970.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LoopRecord {
    /// When it began.
    pub start: u64,
    /// When it was last seen to go on.
    pub end: u64,
    /// The kind of loop.
    pub kind: Kind,
    /// What was found.
    pub summary: String,
    /// What repeats, if that is known.
    pub excerpt: String,
    /// What it really cost. An old journal does not say.
    #[serde(flatten)]
    pub cost: Option<Cost>,
    /// How it really ended, if that is known.
    pub ending: Option<Ending>,
    /// What the live guard did.
    pub did: Actions,
    /// How that turned out.
    pub outcomes: Outcomes,
    /// What the replayed config, or a guard that only observed, would have done up to its first stop.
    pub would: Actions,
    /// The part of `cost` that came after that stop, or after the point of a cut that was not made.
    pub would_save: Cost,
    /// The tokens that the replies which were really cut had left before their output limit.
    pub cut_headroom: u64,
    /// Replies that were really cut before the replayed config had come to a verdict on them.
    pub cut_before_verdict: u64,
}

impl LoopRecord {
    /// A loop of which only one moment is known so far.
    pub fn at(time: u64, kind: Kind) -> Self {
        Self {
            start: time,
            end: time,
            kind,
            summary: String::new(),
            excerpt: String::new(),
            cost: None,
            ending: None,
            did: Actions::default(),
            outcomes: Outcomes::default(),
            would: Actions::default(),
            would_save: Cost::default(),
            cut_headroom: 0,
            cut_before_verdict: 0,
        }
    }

    /// Takes over what the guard knows of the loop, but not its actions: only the caller knows whether
    /// those were real.
    pub fn follow(&mut self, state: Loop) {
        (self.start, self.end, self.kind) = (state.start, state.end, state.kind);
        (self.summary, self.excerpt) = (state.summary, state.excerpt);
        (self.cost, self.ending, self.would_save) = (Some(state.cost), state.ending, state.after_stop);
    }
}

/// A loop of the live guard. `settled` must hold all its outcomes so far.
impl From<&LoopUpdate> for LoopRecord {
    fn from(LoopUpdate { state, settled }: &LoopUpdate) -> Self {
        let mut record = Self::at(state.start, state.kind);
        record.follow(state.clone());
        if state.acted {
            record.did = Actions::of(state);
            settled.iter().for_each(|settled| record.outcomes.add(settled.action, settled.outcome));
        } else {
            record.would = Actions { stops: state.stops.min(1).into(), ..Actions::of(state) };
        }
        // A host that exits on a stop may not get to record the end of the turn.
        record.ending = record.ending.or((record.did.stops > 0).then_some(Ending::Stopped));
        record
    }
}
