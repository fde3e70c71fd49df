//! Detectors that read the model's own words, as UTF-16 so that offsets are JavaScript's.

mod class;
mod dense;
mod density;
mod history;
mod lines;
mod prose;
mod stream;

pub use dense::{Dense, DenseRule, dense_output};
pub use density::density;
pub use history::{HistoryLines, Pollution};
pub use lines::lines;
pub use stream::{Channel, Evidence, Runaway, StreamDetector};
