//! The detectors. None of them knows of DSH, modes or wording.

pub mod calls;
mod class;
pub mod duplicates;
pub(crate) mod hash;
mod novelty;
pub mod overlap;
pub mod replies;
pub mod rounds;
pub mod text;
mod words;
