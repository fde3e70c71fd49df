//! Detectors that read tool calls. [`Call`] and [`Outcome`] reduce a call and its result to hashes, a
//! ledger judges whether the pair brought anything new, and [`CallDetector`] finds the patterns in that.

mod call;
mod cycle;
mod detector;
mod ledger;
mod outcome;
mod shell;

pub use call::{Call, Tool, ToolKind};
pub use detector::{CallDetector, CallLoop, Judgement, Stall};
pub use ledger::Novelty;
pub use outcome::Outcome;

/// The thresholds of the call detectors.
#[derive(Clone, Copy, Debug)]
pub struct CallRules {
    /// Unchanged runs of one call that make a repeat.
    pub warn_count: u32,
    /// Unchanged runs after which a call is spent.
    pub deny_count: u32,
    /// Stale calls between two findings.
    pub warn_again_every: u32,
    /// How many of the latest calls must have been seen `cycle_rounds` times.
    pub cycle_window: u32,
    /// Rounds that make a cycle.
    pub cycle_rounds: u32,
    /// Stale calls in a row that make a stall.
    pub stall_calls: u32,
    /// Multiplies every count for a call that waits.
    pub wait_factor: f64,
    /// Whether progress restarts a call's count.
    pub progress_aware: bool,
}

impl CallRules {
    fn patience(&self, waits: bool) -> f64 {
        if waits { self.wait_factor } else { 1.0 }
    }

    fn scaled(&self, count: u32, waits: bool) -> u32 {
        (f64::from(count) * self.patience(waits)).ceil() as u32
    }
}
