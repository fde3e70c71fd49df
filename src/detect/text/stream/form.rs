//! Tells prose from structure, which repeats by nature.

use super::rows::{End, Row};
use super::tokens::Token;
use crate::detect::text::class::{Class, ascii, starts_table_row};

/// What a row is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// Sentences.
    Prose,
    /// A line of words that is not a sentence: a heading, a list item, a line of verse.
    Item,
    /// Running text that is thick with symbols: mathematics, a command, a log's line, a lone tag.
    Formula,
    /// Code and markup, and punctuation or blanks that run on.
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
    pub(super) has_number: bool,
    symbols: usize,
    /// Bars and tabs between cells.
    dividers: usize,
    /// Marks that prose does not use so: `=`, a time of day, quotes and tight commas in number.
    code_hints: usize,
    /// Whether the row has a fence mark, and if so whether that names a language.
    fence: Option<bool>,
}

/// The `code_hints` that make a row more than prose.
const ENOUGH_HINTS: usize = 4;
/// The most rows that one line of a table has. A line that goes on beyond them has left its table.
const TABLE_ROWS: u8 = 16;

impl Tally {
    #[inline]
    pub(super) fn add(&mut self, token: &Token, units: &[u16]) {
        let length = token.end - token.start;
        let before = token.start.checked_sub(1).map_or(b' ', |at| ascii(units[at]));
        self.dividers += usize::from(before == b'\t' && self.letters + self.glyphs + self.digits > 0);
        self.has_number |= token.number.is_some();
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
        let is_fenced = self.in_fence || tally.fence.is_some();
        if let Some(names_language) = tally.fence {
            // A named fence always opens, so one stray mark does not turn the rest of the reply inside out.
            self.in_fence = names_language || !self.in_fence;
        }
        self.table_rows = match row.starts_line() {
            true if starts_table_row(row.split_blanks().1) => TABLE_ROWS,
            true => 0,
            false => self.table_rows.saturating_sub(1),
        };
        form_of(row, tally, is_fenced, self.table_rows > 0)
    }
}

fn form_of(row: &Row, tally: &Tally, is_fenced: bool, is_table: bool) -> Form {
    let (indent, text) = row.split_blanks();
    let (first, last) = (text.first().copied().unwrap_or(0), text.last().copied().unwrap_or(0));
    let (is_line, runs_on, wording) = (row.end == End::Line, row.end == End::RunOn, tally.wording());
    let is_indented = matches!(indent, [.., 0x20, 0x20] | [.., 0x09]) && !row.has_bullet();
    let has_symbols = tally.code_hints >= ENOUGH_HINTS || tally.symbols * 12 > wording;
    match () {
        _ if runs_on && wording + tally.digits == 0 => Form::Code,
        _ if is_table || tally.dividers >= 2 || tally.digits >= wording.max(1) => Form::Data,
        _ if wording == 0 && !is_fenced => Form::Drawing,
        _ if wording == 0 || is_line && tally.is_grid() => Form::Data,
        // One endless word in a fence is an encoding.
        _ if is_fenced && runs_on && tally.words == 1 => Form::Data,
        _ if is_fenced || is_indented || is_line && ends_statement(text) => Form::Code,
        _ if has_symbols && ascii(first) == b'<' && tally.words > 2 => Form::Code,
        _ if has_symbols => Form::Formula,
        _ if is_line && (Class::of(last).is_letter() || matches!(last, 0x2c | 0xff0c)) => Form::Item,
        _ => Form::Prose,
    }
}

/// A semicolon or an opening brace ends the line, and not straight after a word as in a list.
fn ends_statement(text: &[u16]) -> bool {
    matches!(text, [.., before, last] if matches!(ascii(*last), b';' | b'{') && !Class::of(*before).is_letter())
}
