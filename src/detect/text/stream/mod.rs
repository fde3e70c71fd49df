//! Watches a reply as it streams, for the point where it stops saying anything new.

use serde::Serialize;

/// The part of a reply that a detector watches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    /// The model's thinking.
    Reasoning,
    /// What the user reads.
    Text,
    /// The raw JSON arguments of one tool call.
    Arguments,
}

/// How much evidence a verdict takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// The aggressive preset.
    Less,
    /// The balanced preset.
    Normal,
    /// The conservative preset.
    More,
}

/// A verdict, in UTF-16 units within the channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Runaway {
    /// Where the loop began.
    pub onset: usize,
    /// Where the verdict fell.
    pub offset: usize,
}

const GRAM: usize = 32;
const SLOTS: usize = 1 << 14;

/// Judges one channel of one reply. The verdict does not depend on how the text is chunked.
#[derive(Debug)]
pub struct StreamDetector {
    seen: Vec<(u16, u8)>,
    hash: u64,
    offset: usize,
    onset: usize,
    score: usize,
    limit: usize,
}

impl StreamDetector {
    /// A detector that has read nothing.
    pub fn new(channel: Channel, evidence: Evidence) -> Self {
        let base = if channel == Channel::Arguments { 4000 } else { 400 };
        let limit = base * (evidence as usize + 1);
        Self { seen: Vec::new(), hash: 0, offset: 0, onset: 0, score: 0, limit }
    }

    /// Reads the next chunk. A detector that has given a verdict is spent.
    pub fn push(&mut self, chunk: &[u16]) -> Option<Runaway> {
        self.seen.resize(SLOTS, (0, 0));
        for &unit in chunk {
            self.offset += 1;
            self.hash =
                (self.hash << (64 / GRAM)).wrapping_add(u64::from(unit).wrapping_mul(0x9e37_79b9_7f4a_7c15));
            let mixed = self.hash.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let (slot, tag) = (&mut self.seen[(mixed >> 50) as usize], (mixed >> 34) as u16);
            *slot = (tag, if slot.0 == tag { slot.1.saturating_add(1) } else { 1 });
            match slot.1 {
                1 => self.score = self.score.saturating_sub(4),
                2 => {}
                _ => self.score += 1,
            }
            if self.score == 0 && slot.1 == 1 {
                self.onset = self.offset;
            } else if self.score >= self.limit {
                return Some(Runaway { onset: self.onset, offset: self.offset });
            }
        }
        None
    }
}
