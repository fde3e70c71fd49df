//! From the paths that a person gave to the lines of each log, on several threads.

mod archive;
mod find;
mod lines;
mod log;
mod parallel;
mod problem;

pub use find::{Log, Search};
pub use parallel::{Update, replay_all};
pub use problem::LogProblem;

const NEWEST_FORMAT: u64 = 4;

/// Hears how many more bytes have been read, and tells whether to go on.
type Meter<'a> = dyn Fn(usize) -> bool + Sync + 'a;
