//! The segments that have occurred lately.

use rustc_hash::FxHashMap;

/// The longest cycle that is found, in characters, with some to spare.
const REACH: u32 = 41_000;
/// The most segments that are remembered. This many fill a table of 106 kB.
const CAPACITY: usize = 7168;
/// How many characters pass between sweeps for segments that are out of reach.
const SWEEP: u32 = 8192;

/// What is known of a segment.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Occurrences {
    pub(super) times: u32,
    /// Where it last ended. Offsets wrap, so only their differences count.
    pub(super) end: u32,
}

/// Unlike the tables of `WordMemory` it forgets nothing within reach, since one forgotten segment would hide a cycle.
#[derive(Debug, Default)]
pub(super) struct Known {
    segments: FxHashMap<u32, Occurrences>,
    swept_at: u32,
}

impl Known {
    /// Records the segment that ends at `end`, and returns what was known of it, or nothing if there is no room.
    pub(super) fn visit(&mut self, key: u32, end: u32) -> Option<Occurrences> {
        if end.wrapping_sub(self.swept_at) >= SWEEP {
            self.swept_at = end;
            self.segments.retain(|_, seen| end.wrapping_sub(seen.end) <= REACH);
        }
        let seen = match self.segments.len() {
            ..CAPACITY => self.segments.entry(key).or_default(),
            _ => self.segments.get_mut(&key)?,
        };
        Some(std::mem::replace(seen, Occurrences { times: seen.times.saturating_add(1), end }))
    }

    /// Whether the segment that ended at `end` has occurred again.
    pub(super) fn has_recurred(&self, key: u32, end: u32) -> bool {
        self.segments.get(&key).is_some_and(|seen| seen.end != end)
    }
}
