//! Recognises a text that is being written out a second time, such as the final copy of a draft.

use super::Params;
use super::reader::Reading;

/// The latest segments that have occurred for the second time, in the order of the first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SecondCopy {
    start: usize,
    /// How many characters lie between each of them and its first occurrence.
    distance: usize,
    letters: f32,
}

impl SecondCopy {
    /// Takes a segment, and tells whether it shows that a copy has moved on.
    pub(super) fn follow(&mut self, reading: &Reading, params: &Params) -> bool {
        let Reading { start, end, distance, letters, times, .. } = *reading;
        if times != Some(1) || distance as f32 * letters < params.draft * (end - start) as f32 {
            return false;
        }
        if distance != self.distance {
            *self = Self { start, distance, letters: 0.0 };
        }
        self.letters += letters;
        self.letters > params.copy
    }

    /// Whether there is a copy that has come round neither to its own start nor to that of the run.
    pub(super) fn is_under_way(&self, run_start: usize, reading: &Reading, params: &Params) -> bool {
        self.letters > params.copy && reading.end <= run_start.min(self.start) + self.distance
    }
}
