//! What a row brings that the text before it did not have.

use super::form::{Form, Layout, Tally};
use super::memory::{Memory, mix};
use super::numbers::{Numbers, numeral};
use super::rows::{End, Row, final_mark};
use super::tokens::{Token, for_each_token};
use crate::detect::text::class::{Class, ascii, digit};

/// Stands in a row's template for a counter.
const COUNTER: u64 = 3;
/// A numbered row with no more wording than this is an index and its value, not a template.
const TERSE: usize = 12;

/// One row, reduced to what a verdict needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    pub(super) form: Form,
    pub(super) length: usize,
    /// Its length in letters: a Chinese character says as much as three.
    pub(super) weight: usize,
    /// The hash of its tokens.
    pub(super) text: u64,
    /// The hash of its tokens with the counters left out.
    pub(super) template: u64,
    pub(super) counter: Option<Counter>,
    /// Words and values that were not seen before.
    pub(super) new_words: usize,
    /// Whether its counter has reached a number that was not seen before.
    pub(super) has_new_number: bool,
    /// Whether it is a whole line that is not a statement, as headings and list items are.
    pub(super) is_title: bool,
    /// Whether it has at most a letter or two, like the label `b.` of a list.
    pub(super) is_trifle: bool,
    /// Whether it runs on or stutters, so that it may repeat the rows before without equalling one.
    pub(super) is_shapeless: bool,
}

/// The part that a rising number plays in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Counter {
    /// It numbers the row, as in `12.` or `Step 12:`.
    Label,
    /// It is part of what the row says.
    Subject,
    /// The row is little else.
    Index,
}

/// Remembers the words, numbers and phrases of a stream.
#[derive(Debug, Default)]
pub(super) struct Vocabulary {
    words: Memory<(), 4096>,
    numbers: Numbers,
    layout: Layout,
}

impl Vocabulary {
    /// Reads the row that ends at `offset`.
    pub(super) fn read(&mut self, row: &Row, offset: usize) -> Reading {
        let mut has_new_number = false;
        let mut tally = Tally::default();
        let (mut text, mut template) = (1, 1);
        let (mut new_words, mut has_number, mut counter) = (0, false, None);
        for_each_token(row, |token| {
            let mut counts = false;
            if let Some(number) = token.number {
                let role = (!has_number).then(|| first_number_role(&token, row.units, &tally)).flatten();
                let rises = self.numbers.is_counter(number, offset, !has_number)
                    && !ends_name(&row.units[..token.start]);
                counts = rises || role == Some(Place::ListLabel);
                if counts {
                    counter =
                        counter.or(Some(if role.is_some() { Counter::Label } else { Counter::Subject }));
                }
                has_number = true;
            }
            if !matches!(token.class, Class::Mark | Class::Symbol) {
                let is_new = !self.words.visit(word_hash(&token, row)).0;
                new_words += usize::from(is_new && !counts);
                has_new_number |= is_new && counts;
            }
            text = mix(text, token.hash);
            template = mix(template, if counts { COUNTER } else { token.hash });
            tally.add(&token, row.units);
        });
        let form = self.layout.read(row, &tally);
        let is_statement = final_mark(row.split_blanks().1) == b'.';
        Reading {
            form,
            length: row.units.len(),
            weight: row.units.len() + if form == Form::Data { 0 } else { 2 * tally.glyphs },
            text,
            template,
            counter: counter.map(|role| if tally.wording() <= TERSE { Counter::Index } else { role }),
            new_words,
            has_new_number,
            is_title: row.end == End::Line
                && row.starts_line()
                && !is_statement
                && counter.is_none()
                && !tally.stutters(),
            is_trifle: tally.wording() <= 2 && !has_number,
            is_shapeless: row.end == End::RunOn || tally.stutters(),
        }
    }
}

/// In a script without blanks, a letter and the one before it stand for a word.
#[inline]
fn word_hash(token: &Token, row: &Row) -> u64 {
    if token.class != Class::Glyph || token.number.is_some() {
        return token.hash;
    }
    let before = token.start.checked_sub(1).map_or(row.after, |at| row.units[at]);
    let is_paired = Class::of(before) == Class::Glyph && numeral(before).is_none();
    mix(token.hash, if is_paired { before.into() } else { 0 })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// `12.` or `12)` at the start of a row: a label even when the list starts again.
    ListLabel,
    /// `Step 12:` or `第12条`.
    Heading,
}

fn first_number_role(token: &Token, units: &[u16], before: &Tally) -> Option<Place> {
    let next = *units.get(token.end)?;
    let is_decimal = units.get(token.end + 1).is_some_and(|&unit| digit(unit).is_some());
    if matches!(ascii(next), b'.' | b')')
        && !is_decimal
        && before.wording() == 0
        && token.end - token.start < 4
    {
        return Some(Place::ListLabel);
    }
    let closes = matches!(ascii(next), b'.' | b')' | b':') || matches!(next, 0x3001 | 0xff09 | 0xff1a);
    ((closes || Class::of(next) == Class::Glyph) && before.is_one_word()).then_some(Place::Heading)
}

/// Whether a number after `before` is part of a name, as in `node7` or `worker-7`.
fn ends_name(before: &[u16]) -> bool {
    let stem = match before {
        [stem @ .., joint] if matches!(ascii(*joint), b'-' | b'_') => stem,
        _ => before,
    };
    stem.last().is_some_and(|&unit| ascii(unit).is_ascii_alphabetic())
}
