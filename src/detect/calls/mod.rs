//! Detectors that read tool calls. [`Call`] and [`Answer`] reduce a call and its result to a bounded size, a
//! ledger judges whether the pair brought anything new, and [`CallDetector`] finds the patterns in that.

mod answer;
mod call;
mod content;
mod cycle;
mod detector;
mod downloads;
mod drift;
mod failure;
mod ledger;
mod novelty;
mod programs;
mod requested;
mod shell;
mod stale;
mod tool;
mod variants;
mod waiting;

pub use answer::Answer;
pub use call::Call;
pub use detector::{CallDetector, CallLoop, Judgement};
pub use novelty::{Novelty, Stall};
pub use tool::{Tool, ToolKind};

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
    /// The items that the task or the latest results give the model to work through.
    pub listed: u32,
}

impl CallRules {
    fn scaled(&self, count: u32, wait: waiting::Wait) -> u32 {
        (f64::from(count) * wait.patience(self.wait_factor) - 1e-6).ceil() as u32
    }
}
