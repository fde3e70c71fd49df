//! Cuts a stream into rows: lines, and the sentences within a line.

use crate::detect::text::class::{Class, ascii};

/// A row this wide is cut at the next gap between words. Chinese and its neighbours are twice as wide.
const SOFT_WIDTH: usize = 256;
/// A row this wide is cut wherever it stands.
const HARD_WIDTH: usize = 320;

/// What ended a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Line,
    Sentence,
    /// Nothing did: it ran on to the greatest width.
    RunOn,
}

/// A line or a sentence, with the blanks and empty lines before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row<'a> {
    pub(super) units: &'a [u16],
    pub(super) end: End,
    /// The last unit of the row before.
    pub(super) after: u16,
}

impl Row<'_> {
    /// The blanks before the row's text, and the text without the blanks after it.
    pub(super) fn split_blanks(&self) -> (&[u16], &[u16]) {
        let is_ink = |unit: &u16| Class::of(*unit) != Class::Blank;
        let end = self.units.iter().rposition(is_ink).map_or(0, |last| last + 1);
        self.units[..end].split_at(self.units[..end].iter().position(is_ink).unwrap_or(0))
    }

    /// Whether it starts as the item of a list does, with a dash, a star or a number.
    pub(super) fn has_bullet(&self) -> bool {
        let is_bullet =
            |&first: &u16| matches!(ascii(first), b'-' | b'*') || Class::of(first) == Class::Digit;
        self.split_blanks().1.first().is_some_and(is_bullet)
    }

    pub(super) fn starts_line(&self) -> bool {
        ascii(self.after) == b'\n' || self.split_blanks().0.contains(&b'\n'.into())
    }
}

/// Holds the row that is being written.
#[derive(Debug)]
pub(super) struct Rows {
    units: [u16; HARD_WIDTH],
    length: usize,
    width: usize,
    after: u16,
}

impl Default for Rows {
    fn default() -> Self {
        Self { units: [0; HARD_WIDTH], length: 0, width: 0, after: b'\n'.into() }
    }
}

impl Rows {
    /// Takes the units at the start of `chunk` that need no decision, and returns how many they are. This is the
    /// fast path: `push` would do the same with each.
    #[inline]
    pub(super) fn skim(&mut self, chunk: &[u16]) -> usize {
        if is_stop(final_mark(&self.units[..self.length])) {
            return 0;
        }
        let (mut taken, mut width) = (0, self.width);
        for (slot, &unit) in self.units[self.length..].iter_mut().zip(chunk) {
            if needs_decision(unit) || width + unit_width(unit) >= SOFT_WIDTH {
                break;
            }
            *slot = unit;
            width += unit_width(unit);
            taken += 1;
        }
        (self.length, self.width) = (self.length + taken, width);
        taken
    }

    /// Adds a unit, and returns the row if the unit ends it.
    #[inline]
    pub(super) fn push(&mut self, unit: u16) -> Option<Row<'_>> {
        self.units[self.length] = unit;
        self.length += 1;
        self.width += unit_width(unit);
        let units = &self.units[..self.length];
        let end = match unit {
            0x0a if units.iter().rev().any(|&unit| Class::of(unit) != Class::Blank) => End::Line,
            0x20 if ends_sentence(&units[..units.len() - 1]) => End::Sentence,
            _ if is_full_stop(unit) => End::Sentence,
            _ if self.width < SOFT_WIDTH => return None,
            _ if self.width < HARD_WIDTH && matches!(Class::of(unit), Class::Letter | Class::Digit) => {
                return None;
            }
            _ => End::RunOn,
        };
        (self.length, self.width) = (0, 0);
        Some(Row { units, end, after: std::mem::replace(&mut self.after, unit) })
    }
}

/// A bare `12.` is not a sentence but a list's label.
#[inline]
fn ends_sentence(units: &[u16]) -> bool {
    is_stop(final_mark(units)) && units.iter().rev().any(|&unit| Class::of(unit).is_letter())
}

/// The last character, inside any closing quotes, brackets or emphasis.
#[inline]
pub(super) fn final_mark(units: &[u16]) -> u8 {
    let is_closing = |unit: u16| matches!(ascii(unit), b'*' | b'"' | b')') || unit == 0x201d;
    units.iter().rev().take(4).find(|&&unit| !is_closing(unit)).map_or(0, |&unit| ascii(unit))
}

fn unit_width(unit: u16) -> usize {
    1 + usize::from(unit >= 0x3000)
}

const fn is_stop(mark: u8) -> bool {
    matches!(mark, b'.' | b'!' | b'?')
}

/// The Arabic, Urdu, Devanagari and Chinese stops, which need no blank after them.
fn is_full_stop(unit: u16) -> bool {
    matches!(unit, 0x061f | 0x06d4 | 0x0964 | 0x3002 | 0xff01 | 0xff1f)
}

/// Whether `unit` may end a row, or start a JSON escape.
#[inline]
fn needs_decision(unit: u16) -> bool {
    match unit {
        ..0x80 => DECISIVE[usize::from(unit)],
        _ => is_full_stop(unit),
    }
}

/// A table, because comparisons would branch on every blank.
const DECISIVE: [bool; 128] = {
    let mut table = [false; 128];
    let mut byte = 0;
    while byte < 128u8 {
        table[byte as usize] = is_stop(byte) || matches!(byte, b'\n' | b'\\');
        byte += 1;
    }
    table
};
