//! The record of one loop, and the sum of many.

use std::collections::BTreeMap;
use std::ops::{AddAssign, DerefMut};

use derive_more::AddAssign;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::incident::{Action, Incident, Kind};

/// What requests to the model have cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Cost {
    /// Retries included.
    pub requests: u64,
    /// Input, cached input and output together.
    pub tokens: u64,
    /// The part of `tokens` that is an estimate: a provider reports no usage for a reply that was cut.
    pub estimated_tokens: u64,
}

impl Cost {
    /// Whether there is any. A loop's may be unknown.
    pub fn any(&self) -> bool {
        *self != Self::default()
    }

    /// What is left without `part`.
    pub fn less(self, part: Self) -> Self {
        self.with(part, u64::saturating_sub)
    }

    fn with(self, other: Self, operation: fn(u64, u64) -> u64) -> Self {
        Self {
            requests: operation(self.requests, other.requests),
            tokens: operation(self.tokens, other.tokens),
            estimated_tokens: operation(self.estimated_tokens, other.estimated_tokens),
        }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, more: Self) {
        *self = self.with(more, u64::saturating_add);
    }
}

/// How often each [`Action`] was taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, AddAssign)]
#[serde(default)]
#[expect(missing_docs, reason = "each has its action's name")]
pub struct Actions {
    pub waits: u64,
    pub notices: u64,
    pub folds: u64,
    pub refusals: u64,
    pub cuts: u64,
    pub stops: u64,
}

impl Actions {
    /// Counts one more. Nothing follows a stop, though a guard that does not act sees the loop go on.
    pub fn add(&mut self, action: Action) {
        let more = u64::from(self.stops == 0);
        *match action {
            Action::Wait => &mut self.waits,
            Action::Notice => &mut self.notices,
            Action::Fold => &mut self.folds,
            Action::Deny => &mut self.refusals,
            Action::Cut => &mut self.cuts,
            Action::Stop => &mut self.stops,
        } += more;
    }

    /// Whether there was any.
    pub fn any(&self) -> bool {
        *self != Self::default()
    }
}

/// How a loop ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// The repetition ended. That says neither why, nor that the task succeeded.
    Recovered,
    /// The guard ended the turn.
    Stopped,
    /// It went on until something else ended it: a person, an error, the end of the log.
    RanOn,
}

/// What followed a notice, a fold, a refusal or a cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The repetition ended.
    Recovered,
    /// It went on.
    Relapsed,
    /// The guard ended the turn.
    Stopped,
}

/// How often one action had each [`Outcome`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, AddAssign)]
#[expect(missing_docs, reason = "each has its outcome's name")]
pub struct OutcomeCounts {
    pub recovered: u64,
    pub relapsed: u64,
    pub stopped: u64,
}

impl OutcomeCounts {
    /// The actions whose outcome is known.
    pub fn known(&self) -> u64 {
        self.recovered + self.relapsed + self.stopped
    }
}

/// What followed each action that can have an outcome. A cut's is that of its retry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, AddAssign)]
#[expect(missing_docs, reason = "each has its action's name")]
pub struct Outcomes {
    pub notices: OutcomeCounts,
    pub folds: OutcomeCounts,
    pub refusals: OutcomeCounts,
    pub retries: OutcomeCounts,
}

impl Outcomes {
    pub(super) fn add(&mut self, action: Action, outcome: Outcome) {
        let counts = match action {
            Action::Notice => &mut self.notices,
            Action::Fold => &mut self.folds,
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

/// What was done about one loop, or about many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, AddAssign)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// What the live guard did.
    pub did: Actions,
    /// What followed that.
    pub outcomes: Outcomes,
    /// What a replayed config, or a guard that only observed, would have done.
    pub would: Actions,
    /// What was spent after the point at which that would have cut or stopped.
    pub would_save: Cost,
    /// Replies that were really cut before the replayed config had come to a verdict on them.
    pub cut_before_verdict: u64,
}

/// One loop, or one stop for a budget. Times are milliseconds since 1970.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loop {
    /// Unique within its session: the time of its first incident.
    pub id: u64,
    /// When the first request that brought nothing new went out.
    pub start: u64,
    /// When it was last seen to go on.
    pub end: u64,
    /// The kind of loop.
    pub kind: Kind,
    /// What was found.
    pub summary: String,
    /// What repeats, if that is known.
    pub excerpt: String,
    /// From `start` to `end`. For a budget, that is all of the task.
    #[serde(flatten)]
    pub cost: Cost,
    /// Absent while it may still go on.
    pub ending: Option<Ending>,
    /// The journal and the reports each have their own form for this.
    #[serde(skip)]
    pub tally: Tally,
}

impl Loop {
    pub(super) fn opened_by(incident: &Incident, time: u64) -> Self {
        let Incident { kind, summary, excerpt, .. } = incident.clone();
        let (cost, tally) = Default::default();
        Self { id: time, start: time, end: time, kind, summary, excerpt, cost, ending: None, tally }
    }

    /// Takes the words of a later `incident`, unless that is only a symptom of what is already known.
    pub(super) fn describe(&mut self, incident: &Incident) {
        let weight =
            |kind: Kind| (kind.spans_requests(), kind == Kind::RunawayStream, !kind.is_about_input());
        if weight(incident.kind) >= weight(self.kind) && !incident.summary.is_empty() {
            (self.kind, self.summary) = (incident.kind, incident.summary.clone());
            if !incident.excerpt.is_empty() {
                self.excerpt.clone_from(&incident.excerpt);
            }
        }
    }

    /// Whether `later`, of the same session, only found this loop's reply again in the history.
    fn is_echoed_by(&self, later: &Self) -> bool {
        let was_kept = self.tally.did.cuts + self.tally.did.stops == 0;
        later.kind == Kind::PollutedHistory
            && matches!((self.kind, was_kept), (Kind::DenseOutput, _) | (Kind::RunawayStream, true))
    }

    /// As Chat and `--loops` get it.
    pub fn to_json(&self) -> Map<String, Value> {
        let object = |value: Value| value.as_object().cloned().unwrap_or_default();
        let unknown = object(if self.cost.any() { Value::Null } else { json!(self.cost) });
        let fields = object(json!(self)).into_iter().chain(object(json!(self.tally)));
        fields.filter(|(name, _)| !unknown.contains_key(name)).collect()
    }
}

/// Counts each reply that looped once, though the history that it polluted drew a notice of its own, perhaps
/// from another process. `loops` are in order.
pub fn join_echoes<T: DerefMut<Target = Loop>>(loops: Vec<T>, share_session: fn(&T, &T) -> bool) -> Vec<T> {
    let mut joined: Vec<T> = Vec::new();
    for later in loops {
        match joined
            .iter_mut()
            .rfind(|earlier| earlier.is_echoed_by(&later) && share_session(earlier, &later))
        {
            Some(earlier) => earlier.tally += later.tally,
            None => joined.push(later),
        }
    }
    joined
}

/// Loops, added up.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "a sum has the name of what it adds up")]
pub struct Totals {
    pub loops: u64,
    pub kinds: BTreeMap<Kind, u64>,
    pub recovered: u64,
    pub stopped: u64,
    pub ran_on: u64,
    pub milliseconds: u64,
    #[serde(flatten)]
    pub cost: Cost,
    pub without_cost: u64,
    #[serde(flatten)]
    pub tally: Tally,
    /// Of the loops proper, without the budgets.
    #[serde(skip)]
    pub(super) endings: BTreeMap<Option<Ending>, u64>,
}

impl Totals {
    /// Counts one more.
    pub fn add(&mut self, record: &Loop) {
        self.loops += 1;
        *self.kinds.entry(record.kind).or_default() += 1;
        self.recovered += u64::from(record.ending == Some(Ending::Recovered));
        self.stopped += u64::from(record.ending == Some(Ending::Stopped));
        self.ran_on += u64::from(record.ending == Some(Ending::RanOn));
        self.tally += record.tally;
        // What a task has spent of its budget is no waste.
        if record.kind != Kind::OverBudget {
            *self.endings.entry(record.ending).or_default() += 1;
            self.milliseconds = self.milliseconds.saturating_add(record.end.saturating_sub(record.start));
            self.cost += record.cost;
            self.without_cost += u64::from(!record.cost.any());
        }
    }

    /// How many were loops, and not budgets.
    pub fn proper(&self) -> u64 {
        self.endings.values().sum()
    }
}

impl<'a> FromIterator<&'a Loop> for Totals {
    fn from_iter<Loops: IntoIterator<Item = &'a Loop>>(loops: Loops) -> Self {
        let mut totals = Self::default();
        loops.into_iter().for_each(|record| totals.add(record));
        totals
    }
}
