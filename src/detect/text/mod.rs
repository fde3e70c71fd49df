//! Detectors that read the model's own words, as UTF-16 so that offsets are JavaScript's.

mod dense;
mod density;
mod history;
mod lines;
mod prose;
mod stream;
mod wanted;

pub use dense::{Dense, dense_output};
pub use density::density;
pub use history::{HistoryLines, Pollution};
pub use lines::lines;
pub use stream::{
    Channel, Explanation, Leeway, Piece, ReplyDetector, Runaway, StreamDetector, TraceStep, explain,
};
pub use wanted::Wanted;
