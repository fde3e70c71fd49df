//! Loops as they are reported: one record for each, their totals, and the words for both.

mod live;
mod record;
mod totals;
mod words;

pub use live::{LiveGuard, split_headline};
pub use record::{Actions, LoopRecord, OutcomeCounts, Outcomes};
pub use totals::LoopTotals;
pub use words::{Words, count};
