//! The sentences of a text, and how far they are a few that keep coming back. The end of a line ends one too.

use rustc_hash::FxHashMap;

use super::meters::Meter;
use super::tokens::{LETTER, Token};
use crate::detect::class::Class;
use crate::detect::hash::mix;

/// A sentence floods once it has come so often, if it last came within so many sentences.
const FLOODS: (u32, u32) = (4, 32);
/// A sentence takes off so many times its weight if it is new, or has not come for twice as long as that.
const NEW_SENTENCE: u32 = 16;
const OLD_SENTENCE: u32 = 4;
/// A flood is of short sentences, so a long one weighs no more than this.
const HEAVIEST_SENTENCE: u32 = 20 * LETTER;
/// Text without stops is taken in sentences of so many characters.
const LONGEST_SENTENCE: usize = 1000;
/// A sentence may be forgotten once it has not come for so many.
const REMEMBERED: u32 = 1500;

#[derive(Debug, Default)]
pub(super) struct Sentences {
    pub(super) flood: Meter,
    /// Where the latest whole one starts and ends.
    pub(super) last: (usize, usize),
    /// The weight since the last line or sentence that was new.
    pub(super) unvaried: u32,
    /// How often each has come, and the count at which it last did.
    seen: FxHashMap<u32, (u32, u32)>,
    count: u32,
    hash: u64,
    weight: u32,
    line: u64,
    /// The sentences in the flood, and how many sentences apart the latest repeat came.
    in_flood: u32,
    distance: u32,
}

impl Sentences {
    pub(super) fn read(&mut self, step: &[Token], is_blank_at: impl Fn(usize) -> bool) {
        let (mut hash, mut weight) = (self.hash, self.weight);
        for token in step {
            (hash, weight) =
                (hash.rotate_left(11).wrapping_add(token.hash), weight + u32::from(token.weight));
            let is_stop = matches!(token.class, Class::Break | Class::Stop | Class::Dot)
                && (token.class != Class::Dot || is_blank_at(token.end));
            if is_stop || token.end >= self.last.1 + LONGEST_SENTENCE {
                self.finish(hash, weight, token.class == Class::Break, token.end);
                (hash, weight) = (0, 0);
            }
        }
        (self.hash, self.weight) = (hash, weight);
    }

    /// How often the flood has gone round.
    pub(super) fn rounds(&self) -> usize {
        (self.in_flood / self.distance.max(1)) as usize
    }

    /// How often `hash` has come before, and how many sentences ago.
    fn visit(&mut self, hash: u64) -> (u32, u32) {
        let (times, last) = self.seen.entry(hash as u32).or_insert((0, self.count));
        (std::mem::replace(times, *times + 1), self.count - std::mem::replace(last, self.count))
    }

    fn finish(&mut self, hash: u64, weight: u32, ends_line: bool, end: usize) {
        (self.count, self.last) = (self.count + 1, (self.last.1, end));
        if self.count % REMEMBERED == 1 {
            self.seen.retain(|_, (_, last)| self.count - *last <= REMEMBERED);
            self.seen.reserve(REMEMBERED as usize / 4);
        }
        let (times, distance) = self.visit(hash);
        self.distance = if times > 0 { distance } else { self.distance };

        // A line may be a new arrangement of known sentences.
        let is_arranged = ends_line && self.line != 0;
        self.line = mix(self.line, hash);
        let is_new_line = is_arranged && self.visit(self.line).0 == 0;
        self.line *= u64::from(!ends_line);
        self.unvaried = if times == 0 || is_new_line { 0 } else { self.unvaried.saturating_add(weight) };

        let weight = weight.min(HEAVIEST_SENTENCE);
        let up = u32::from(times >= FLOODS.0 && distance <= FLOODS.1);
        let down = u32::from(times == 0) * NEW_SENTENCE + u32::from(distance > 2 * FLOODS.1) * OLD_SENTENCE;
        self.flood.shift(up * weight, down * weight, self.last.0);
        self.in_flood = if self.flood.level > 0 { self.in_flood + 1 } else { 0 };
    }
}
