//! Replays session logs through the [`Guard`](crate::guard::Guard) that the live plugin uses.
//!
//! Logs are only ever read, as streams. Besides one line, a replay holds a bounded amount.
//!
//! [`files`] finds them and gives their lines, and [`format`] reads those. [`session`] tells the steps of a session
//! apart, and a [`player`] takes them to one guard, whose [`findings`] are the result. [`live`], [`transcript`] and
//! [`past`] read a session that a host has open.

mod files;
mod findings;
mod format;
mod live;
mod past;
mod player;
mod running;
mod session;
mod surface;
mod transcript;

pub use files::{Log, LogProblem, Search, Update, replay_all};
pub use findings::{Context, Grounds};
pub use live::{LIVE_EVENTS, take_event};
pub use past::Past;
pub use transcript::{OpenLog, Transcript};

use derive_more::{AddAssign, Deref, DerefMut};
use serde::Serialize;

use crate::Policy;
use crate::account::{Loop, Task};
use crate::incident::Incident;

/// What to replay the logs under.
#[derive(Debug)]
pub struct Setup {
    /// At least one. Each has its own guard, and the logs are read once for all.
    pub policies: Vec<Policy>,
    /// The policy under which densities are measured and loops get their context.
    pub studied: Option<usize>,
    /// Whether incidents get their evidence. That about calls needs a policy with `debug`.
    pub explains: bool,
    /// A log that was last written before this time is passed over, unless it may be part of a later task.
    pub since: u64,
}

/// An incident, and where in its log it was raised.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Found {
    /// The index of the policy that raised it.
    #[serde(skip)]
    pub policy: usize,
    /// Of the event that raised it.
    pub seq: u64,
    /// The incident.
    #[serde(flatten)]
    pub incident: Incident,
    /// For a runaway reply, the units that it went on for after the verdict, in all channels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after_cut: Option<usize>,
    /// How long a wait would have lasted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait_ms: Option<u64>,
    /// Of that event, in milliseconds since 1970.
    pub time: u64,
    /// Why it was raised, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Grounds>>,
}

/// A loop, with what only a replay knows of it.
#[derive(Debug, Deref, DerefMut)]
pub struct DetailedLoop {
    /// The loop.
    #[deref]
    #[deref_mut]
    pub record: Loop,
    /// The index of the policy that it was replayed under.
    pub policy: usize,
    /// The first incident of each action that the replay raised.
    pub firsts: Vec<Found>,
    /// Under the studied policy, what surrounds the first incident within a reply and the first of any other.
    pub contexts: Vec<Context>,
}

impl DetailedLoop {
    /// The first runaway reply of a loop that is of another kind.
    pub fn runaway_within(&self) -> Option<&Incident> {
        let mut incidents = self.firsts.iter().map(|found| &found.incident);
        incidents.find(|incident| incident.span.is_some() && incident.kind != self.kind)
    }
}

impl From<Loop> for DetailedLoop {
    fn from(record: Loop) -> Self {
        Self { record, policy: 0, firsts: Vec::new(), contexts: Vec::new() }
    }
}

/// How much new work has been replayed. Inherited and rewritten history is none.
#[derive(Clone, Copy, Debug, Default, Serialize, AddAssign)]
pub struct Totals {
    /// Logs that had a header in a known format.
    pub sessions: u64,
    /// Committed assistant messages.
    pub messages: u64,
    /// Replies that were never committed.
    pub attempts: u64,
    /// Tool calls, nested ones included.
    pub calls: u64,
    /// UTF-16 units of reasoning, text and arguments.
    pub output: u64,
    /// Of all requests: input, cached input and output together.
    #[serde(skip)]
    pub tokens: u64,
    /// Messages written under `/unloop off`, which are not judged.
    #[serde(skip)]
    pub unguarded: u64,
}

/// What a further stretch of one log held.
#[derive(Debug, Default)]
pub struct Progress {
    /// Whose log it is, and all that it has come to so far.
    pub task: Task,
    /// In order, for each policy.
    pub found: Vec<Found>,
    /// Those that have ended, in order, for each policy.
    pub loops: Vec<DetailedLoop>,
    /// Of this stretch.
    pub totals: Totals,
    /// Under the studied policy, of each message that is long enough to have one.
    pub densities: Vec<f64>,
}
