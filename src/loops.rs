//! A loop as a person counts it: one stretch of wasted work, however many incidents it drew.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::incident::{Action, Kind};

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

impl AddAssign for Cost {
    fn add_assign(&mut self, more: Self) {
        self.requests += more.requests;
        self.tokens = self.tokens.saturating_add(more.tokens);
        self.estimated_tokens = self.estimated_tokens.saturating_add(more.estimated_tokens);
    }
}

/// How a loop ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// The model left it.
    Recovered,
    /// The guard ended the turn.
    Stopped,
    /// It went on until something else ended it: a person, an error, the end of the log.
    RanOn,
}

/// One loop. Times are milliseconds since 1970.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Loop {
    /// Unique within its session: the time of its first incident.
    pub id: u64,
    /// When the first request that brought nothing new went out.
    pub start: u64,
    /// When it was last seen to go on.
    pub end: u64,
    /// Of its latest incident.
    pub kind: Kind,
    /// Of its latest incident.
    pub summary: String,
    /// Of its latest incident.
    pub excerpt: String,
    /// From `start` to `end`.
    #[serde(flatten)]
    pub cost: Cost,
    /// The part of `cost` that came after its first stop, where that was not carried out.
    pub after_stop: Cost,
    /// Notices that went out with a request.
    pub notices: u32,
    /// Calls refused.
    pub refusals: u32,
    /// Replies cut and retried.
    pub cuts: u32,
    /// More than one only where the first was not carried out.
    pub stops: u32,
    /// Notices after which the model left the loop.
    pub notices_that_worked: u32,
    /// Cuts whose retry completed.
    pub retries_that_worked: u32,
    /// False in observe mode, where the counts are of what would have been done.
    pub acted: bool,
    /// Absent while it may still go on.
    pub ending: Option<Ending>,
}

/// How a notice, a refusal or a cut turned out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The model left the loop.
    Recovered,
    /// The model went on looping.
    Relapsed,
    /// The next thing that the guard did was to end the turn.
    Stopped,
}

/// A notice, refusal or cut whose outcome is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settled {
    /// What was done.
    pub action: Action,
    /// The `time` of its incident.
    pub raised: u64,
    /// How it turned out.
    pub outcome: Outcome,
}

/// News of a loop. The latest update of a loop tells all that is known of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoopUpdate {
    /// The loop so far.
    #[serde(rename = "loop")]
    pub state: Loop,
    /// What has turned out since its last update.
    pub settled: Vec<Settled>,
}

impl LoopUpdate {
    /// This update, with all that was settled in the `earlier` ones of its loop.
    pub fn following(self, earlier: Option<Self>) -> Self {
        let mut settled = earlier.map(|earlier| earlier.settled).unwrap_or_default();
        settled.extend(self.settled);
        Self { settled, ..self }
    }
}
