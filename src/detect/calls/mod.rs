//! Finds loops among tool calls.
//!
//! `reader` measures how much of a [`Call`] and its [`Answer`] is new, `worth` turns that into a [`Novelty`],
//! and `meter` adds up what those cost. A call that may be waiting is slowed, since no wording tells a poll
//! from a loop. docs/detectors.md has the whole design.

mod call;
mod cycle;
mod detector;
mod figures;
mod ledger;
mod meter;
mod reader;
mod trust;
mod waiting;
mod worth;

pub(crate) use call::Effect;
pub use call::{Answer, Call, ToolKind};
pub use detector::CallDetector;
pub use worth::Novelty;

/// A loop among tool calls.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each field is a count or the label of a call")]
pub enum CallLoop {
    /// One call keeps returning the same result.
    Repeat { call: String, count: u32 },
    /// A sequence keeps going round.
    Cycle { calls: Vec<String>, rounds: u32 },
    /// A run of calls has brought nothing new; `calls` are the latest of them.
    Stall { calls: Vec<String>, count: u32, is_failing: bool },
    /// One call keeps failing the same way, despite changes between its runs.
    Fruitless { call: String, count: u32 },
    /// A call that may be waiting has seen no change for `seconds`.
    Waiting { call: String, count: u32, seconds: u64 },
}

/// What one finished call amounts to.
#[derive(Debug)]
pub struct Judgement {
    /// What it added.
    pub novelty: Novelty,
    /// Whether the model would lose something if the call and its result were taken from its view.
    pub adds_something: bool,
    /// Whether it kept the agent busy even if it added little: it changed something, slept, or was asked for.
    pub is_activity: bool,
    /// The loop that it belongs to, if any.
    pub ongoing: Option<CallLoop>,
    /// Whether to report that loop now.
    pub is_due: bool,
    /// Whether it has been reported before.
    pub is_unheeded: bool,
    /// Whether it is to be stopped.
    pub is_out_of_chances: bool,
    /// The milliseconds to pause before the next request, and why.
    pub pause: Option<(u64, CallLoop)>,
    /// Its runs since its last progress.
    pub runs: u32,
    /// What calls have cost since the last progress.
    pub level: f64,
}
