//! What a preset sets, in the order conservative, balanced, aggressive. A key that was written has the last word.

use super::{Config, Preset};

impl Config {
    /// This config under another preset.
    pub fn with_preset(&self, preset: Preset) -> Self {
        Self { preset, ..self.clone() }.with_unwritten_counts()
    }

    /// The density from which a finished message draws a notice.
    pub fn density(&self) -> f64 {
        self.repeat_density.unwrap_or([0.5, 0.35, 0.25][self.preset as usize])
    }

    /// What the limits of a stream are multiplied by.
    pub fn room(&self) -> f32 {
        [2.0, 1.0, 0.7][self.preset as usize]
    }

    pub(super) fn with_unwritten_counts(mut self) -> Self {
        let follows = |key: &str| !self.written.iter().any(|written| written == key);
        let by_preset = [
            ("callWarnCount", &mut self.call_warn_count, [9, 6, 4]),
            ("callDenyCount", &mut self.call_deny_count, [15, 10, 7]),
            ("callReWarnEvery", &mut self.call_re_warn_every, [7, 5, 3]),
            ("sequenceCount", &mut self.sequence_count, [4, 3, 2]),
            ("stallCalls", &mut self.stall_calls, [8, 5, 4]),
            ("stopAfter", &mut self.stop_after, [5, 3, 3]),
        ];
        for (_, count, counts) in by_preset.into_iter().filter(|(key, ..)| follows(key)) {
            *count = counts[self.preset as usize];
        }
        // A refusal comes after a notice, with a few calls between them in which to heed it.
        const CALLS_TO_HEED: u32 = 4;
        if self.call_deny_count <= self.call_warn_count {
            if follows("callDenyCount") {
                self.call_deny_count = self.call_warn_count.saturating_add(CALLS_TO_HEED);
            } else if follows("callWarnCount") {
                self.call_warn_count = self.call_deny_count - 1;
            }
        }
        self
    }
}
