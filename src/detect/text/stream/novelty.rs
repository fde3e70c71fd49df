//! What a row brings that the text before it did not have.

use super::counters::{Counter, Counters};
use super::form::{Form, Layout, Tally};
use super::memory::{Memory, mix};
use super::rows::{End, Row, final_mark};
use super::tokens::{Token, for_each_token, numeral};
use crate::detect::text::class::Class;

/// Stands in a row's template for a counter.
const COUNTER: u64 = 3;
/// A numbered row with no more wording than this is an index and its value, not a template.
const TERSE: usize = 12;
/// The wording from which a sentence has phrases to compare.
const SENTENCE: usize = 32;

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
    /// Whether it is a sentence of some length, with no bullet and no counter.
    pub(super) is_plain_sentence: bool,
    /// Whether it runs on or stutters, so that it may repeat the rows before without equalling one.
    pub(super) is_shapeless: bool,
}

/// Remembers the words and numbers of a stream.
#[derive(Debug, Default)]
pub(super) struct Vocabulary {
    words: Memory<(), 4096>,
    counters: Counters,
    layout: Layout,
}

impl Vocabulary {
    /// Reads the row that ends at `offset`.
    pub(super) fn read(&mut self, row: &Row, offset: usize) -> Reading {
        let mut tally = Tally::default();
        let (mut text, mut template) = (1, 1);
        let (mut new_words, mut has_new_number, mut counter) = (0, false, None);
        for_each_token(row, |token| {
            let role = token.number.and_then(|value| self.counters.role(value, &token, row, &tally, offset));
            if !matches!(token.class, Class::Mark | Class::Symbol) {
                let is_new = !self.words.visit(word_hash(&token, row)).0;
                new_words += usize::from(is_new && role.is_none());
                has_new_number |= is_new && role.is_some();
            }
            counter = counter.or(role);
            text = mix(text, token.hash);
            template = mix(template, if role.is_some() { COUNTER } else { token.hash });
            tally.add(&token, row.units);
        });
        let form = self.layout.read(row, &tally);
        let is_whole_line = row.end == End::Line && row.starts_line();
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
            is_title: is_whole_line && !is_statement && counter.is_none() && !tally.stutters(),
            is_trifle: tally.wording() <= 2 && !tally.has_number,
            is_plain_sentence: form == Form::Prose
                && counter.is_none()
                && tally.wording() >= SENTENCE
                && !row.has_bullet(),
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
