//! Finds repetition that is finer than a row.

use super::memory::{Memory, mix};
use super::rows::Row;
use super::tokens::for_each_token;
use crate::detect::text::class::Class;

/// The phrases, of about 32 letters each, of the rows that may repeat without being equal.
#[derive(Debug, Default)]
pub(super) struct Phrases {
    seen: Memory<(), 2048>,
}

impl Phrases {
    /// Records the row's phrases, and tells whether nine in ten were seen before in the same `era`.
    pub(super) fn are_known(&mut self, row: &Row, era: u32, skip_numbers: bool) -> bool {
        let (mut phrase, mut filled, mut all, mut known) = (0u64, 0, 0, 0);
        for_each_token(row, |token| {
            if skip_numbers && token.number.is_some() {
                return;
            }
            // A token leaves the phrase when later ones have shifted it out.
            let bits =
                if token.class == Class::Glyph { 6 } else { (2 * (token.end - token.start) + 2).min(30) };
            phrase = (phrase << bits).wrapping_add(token.hash ^ token.hash >> 32);
            filled += bits;
            if filled >= 64 {
                all += 1;
                known += usize::from(self.seen.visit(mix(era.into(), phrase ^ phrase >> 32)).0);
            }
        });
        known * 10 >= all * 9
    }
}
