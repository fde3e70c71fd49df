//! Tells prose from structure, which repeats by nature.

use super::rows::{End, Row};
use super::tokens::Token;
use crate::detect::text::class::{Class, ascii, digit};

/// What a row is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// Sentences.
    Prose,
    /// A line of words that is not a sentence: a heading, a list item, a line of verse.
    Item,
    /// Code, formulas and logs, and punctuation or blanks that run on.
    Code,
    /// A line of nothing but punctuation, outside a fence.
    Drawing,
    /// Tables, numbers and grids.
    Data,
}

impl Form {
    pub(super) fn is_structure(self) -> bool {
        !matches!(self, Self::Prose | Self::Item)
    }
}

/// The counts of one row that decide its form.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    letters: usize,
    pub(super) glyphs: usize,
    words: usize,
    /// One bit for each word, by its hash.
    word_bits: u64,
    digits: usize,
    symbols: usize,
    /// Bars and tabs between cells.
    dividers: usize,
    /// Marks that prose does not use so: `=`, a time of day, quotes and tight commas in number.
    code_hints: usize,
    /// Whether the row has a fence mark, and if so whether that names a language.
    fence: Option<bool>,
}

const ENOUGH_HINTS: usize = 4;

impl Tally {
    #[inline]
    pub(super) fn add(&mut self, token: &Token, units: &[u16]) {
        let length = token.end - token.start;
        let before = token.start.checked_sub(1).map_or(b' ', |at| ascii(units[at]));
        self.dividers += usize::from(before == b'\t' && self.letters + self.glyphs + self.digits > 0);
        match token.class {
            Class::Letter => {
                self.letters += length;
                self.words += 1;
                self.word_bits |= 1 << (token.hash >> 58);
            }
            Class::Glyph => self.glyphs += length,
            Class::Digit => self.digits += length,
            _ => self.add_mark(token, before, &units[token.start..]),
        }
    }

    fn add_mark(&mut self, token: &Token, before: u8, rest: &[u16]) {
        let ahead = |by: usize| rest.get(by).map_or(b' ', |&unit| ascii(unit));
        self.symbols += usize::from(token.class == Class::Symbol);
        match ahead(0) {
            b'|' if before == b' ' && ahead(1) == b' ' => self.dividers += 1,
            b'=' => self.code_hints += ENOUGH_HINTS,
            b':' if before.is_ascii_digit() && ahead(3) == b':' => self.code_hints += ENOUGH_HINTS,
            b',' if ahead(1).is_ascii_alphabetic()
                || before.is_ascii_alphabetic() && ahead(1).is_ascii_digit() =>
            {
                self.code_hints += ENOUGH_HINTS / 2;
            }
            b'"' => self.code_hints += 1,
            b'`' if ahead(1) == b'`' && ahead(2) == b'`' => self.fence = Some(ahead(3).is_ascii_alphabetic()),
            _ => {}
        }
    }

    /// How much wording the row has, in letters.
    pub(super) fn wording(&self) -> usize {
        self.letters + 2 * self.glyphs
    }

    pub(super) fn is_one_word(&self) -> bool {
        self.words + self.glyphs / 2 <= 1
    }

    /// Whether the row is the same few words over and over.
    pub(super) fn stutters(&self) -> bool {
        self.words >= 16 && self.word_bits.count_ones() as usize * 3 <= self.words
    }

    /// Whether the row is cells of one letter each, or many cells of two or three kinds.
    fn is_grid(&self) -> bool {
        let few_kinds = self.words >= 8 && self.word_bits.count_ones() <= 3;
        self.glyphs == 0 && (few_kinds || self.words >= 4 && self.letters == self.words)
    }
}

/// What earlier rows have opened.
#[derive(Debug, Default)]
pub(super) struct Layout {
    in_fence: bool,
    /// Rows for which the line still counts as a table's.
    table_rows: u8,
}

impl Layout {
    /// The form of the next row.
    pub(super) fn read(&mut self, row: &Row, tally: &Tally) -> Form {
        let (indent, text) = row.split_blanks();
        let (first, last) = (text.first().copied().unwrap_or(0), text.last().copied().unwrap_or(0));
        let fenced = self.in_fence || tally.fence.is_some();
        if let Some(names_language) = tally.fence {
            // A named fence always opens, so one stray mark does not turn the rest of the reply inside out.
            self.in_fence = names_language || !self.in_fence;
        }
        self.table_rows = match row.starts_line() {
            true if ascii(first) == b'|' || (0x2500..0x2580).contains(&first) => 16,
            true => 0,
            false => self.table_rows.saturating_sub(1),
        };
        let is_bullet = matches!(ascii(first), b'-' | b'*') || digit(first).is_some();
        let is_indented = (indent.ends_with(&[0x20; 2]) || indent.ends_with(&[0x09])) && !is_bullet;
        let ends_statement = row.end == End::Line && ends_statement(text);
        let wording = tally.wording();

        if row.end == End::RunOn && wording + tally.digits == 0 {
            Form::Code
        } else if self.table_rows > 0 || tally.dividers >= 2 || tally.digits >= wording.max(1) {
            Form::Data
        } else if wording == 0 {
            if fenced { Form::Data } else { Form::Drawing }
        } else if row.end == End::Line && tally.is_grid()
            || fenced && row.end == End::RunOn && tally.words == 1
        {
            Form::Data
        } else if fenced
            || is_indented
            || ends_statement
            || tally.code_hints >= ENOUGH_HINTS
            || tally.symbols * 12 > wording
        {
            Form::Code
        } else if row.end == End::Line
            && (Class::of(last).is_letter() || ascii(last) == b',' || last == 0xff0c)
        {
            Form::Item
        } else {
            Form::Prose
        }
    }
}

/// A semicolon or an opening brace ends the line, and not straight after a word as in a list.
fn ends_statement(text: &[u16]) -> bool {
    matches!(text, [.., before, last] if matches!(ascii(*last), b';' | b'{') && !Class::of(*before).is_letter())
}
