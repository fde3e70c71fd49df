//! Recognises a series of cases, such as the steps of a trace, whose lines share most of their wording by nature.

use super::form::{Form, Tally};
use super::segments::{End, Segment};
use crate::detect::text::class::{Class, ascii};
use crate::detect::text::hash::mix;

/// Text that runs on and repeats itself at a shorter period is a flood, not a row of records.
const SHORTEST_RECORD: usize = 24;
/// So many lines make a series, and so many with a new word make it an open list.
const LINES: u32 = 8;

/// The latest run of whole lines that are new or have a number.
#[derive(Debug, Default)]
pub(super) struct Series {
    lines: u32,
    /// Those of them with a word that had not occurred lately.
    inventive: u32,
}

impl Series {
    /// Takes a segment that belongs to no series.
    pub(super) fn end(&mut self) -> bool {
        *self = Self::default();
        false
    }

    /// Takes one more line, and tells whether it is a case. Combinations of a few known words run out. A list
    /// that makes up its words as it goes does not, so its lines must be marked as entries.
    pub(super) fn add(&mut self, is_entry: bool, has_fresh_word: bool) -> bool {
        self.lines = self.lines.saturating_add(1);
        self.inventive = self.inventive.saturating_add(has_fresh_word.into());
        self.lines >= LINES && (is_entry || self.inventive < LINES)
    }
}

/// Known lines with numbers in a new order are a trace or a list of results, so their order is compared too.
#[derive(Debug, Default)]
pub(super) struct Order {
    /// The hashes of the two segments before, as far as they had numbers.
    before: [u64; 2],
    /// One bit for each of the latest segments, set if it had a number.
    numbered: u16,
}

impl Order {
    /// What to know the next segment by now, and what to know it by within a trace. Among lines of which few
    /// have a number, the first is its `hash` alone.
    pub(super) fn keys(&mut self, hash: u64, has_number: bool, end: End) -> [u32; 2] {
        let [older, old] = if has_number && end != End::RunOn { self.before } else { [0; 2] };
        self.before = [old, if has_number { hash } else { 0 }];
        self.numbered = self.numbered << 1 | u16::from(has_number);
        let is_trace = self.numbered.count_ones() > self.numbered.count_zeros();
        let key = |older, old| (mix(mix(hash, older), old) >> 32) as u32;
        [if is_trace { key(older, old) } else { key(0, 0) }, key(older, old)]
    }
}

/// Whether a segment without a number may be one of a finite series: a line that is no sentence and no tag.
pub(super) fn is_entry(segment: &Segment, form: Form, tally: &Tally, period: usize) -> bool {
    let text = segment.split_blanks().1;
    let ends_in_letter = text.last().is_some_and(|&unit| Class::of(unit).is_letter());
    match (text, form) {
        ([first, ..], _) if ascii(*first) == b'<' && tally.words <= 2 => false,
        ([0x2d | 0x2a, 0x20, ..], Form::Prose) => true,
        (_, Form::Prose) => segment.end == End::Line && ends_in_letter,
        _ => segment.end != End::RunOn || tally.words > 0 && period > SHORTEST_RECORD,
    }
}
