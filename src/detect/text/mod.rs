//! Detectors that read the model's own words, as UTF-16 so that offsets are JavaScript's.
