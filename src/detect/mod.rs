//! The detectors. None of them knows of DSH, modes or wording.

pub mod text;
