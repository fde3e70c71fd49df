//! Finds loops among tool calls.
//!
//! A [`Call`] and its [`Answer`] are read for how much of them is new. The ledger turns that into a
//! [`Novelty`], which is progress or has a cost, and [`CallDetector`] adds the costs up. A call that may be
//! waiting is slowed, since no wording tells a poll from a loop. docs/detectors.md has the whole design.

mod answer;
mod call;
mod cycle;
mod detector;
mod figures;
mod ledger;
mod shell;
mod waiting;
mod worth;

pub use answer::Answer;
pub use call::{Call, Tool, ToolKind};
pub use detector::{CallDetector, CallLoop, Judgement};
pub use worth::{Novelty, Stall};

/// The thresholds of the call detectors.
#[derive(Clone, Copy, Debug)]
pub struct CallRules {
    /// Unchanged runs of one call that make a repeat.
    pub warn_count: u32,
    /// Unchanged runs after which a call is spent.
    pub deny_count: u32,
    /// Stale calls between two findings.
    pub warn_again_every: u32,
    /// How many times that many may follow the first finding.
    pub stop_after: u32,
    /// How many of the latest calls must have been seen `cycle_rounds` times.
    pub cycle_window: u32,
    /// Rounds that make a cycle.
    pub cycle_rounds: u32,
    /// Stale calls in a row that make a stall.
    pub stall_calls: u32,
    /// Multiplies every count for a call that really sleeps.
    pub wait_factor: f32,
    /// How long a call that may be waiting can go on with no change.
    pub max_wait_ms: u64,
    /// Whether progress restarts a call's count.
    pub progress_aware: bool,
}
