//! The detectors. None of them knows of DSH, modes or wording.

pub mod calls;
pub mod duplicates;
mod recent;
pub mod replies;
pub mod text;
