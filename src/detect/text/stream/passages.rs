//! Finds wording that comes back word for word, numbers included, whatever the lines and sentences around it.

use super::tokens::{Token, TokenKind};
use crate::detect::text::hash::mix;

/// The tokens in a passage.
const PASSAGE: u32 = 8;
const PASSAGE_BITS: u32 = 14;
const VOCABULARY_BITS: u32 = 17;

/// The letters of one segment, by how often the passage that ends in each had occurred.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Echoes {
    pub(super) all: u32,
    /// Never.
    pub(super) unseen: u32,
    /// Twice or more. A draft and its final copy are two.
    pub(super) repeated: u32,
    /// Twice or more, and with no progress since the last time.
    pub(super) stuck: u32,
    /// Whether it has a word that the text has not had before.
    pub(super) has_new_word: bool,
}

/// Its tables are empty until first used, and a newcomer takes the place of an older passage.
#[derive(Debug, Default)]
pub(super) struct Passages {
    /// A check of each passage's hash, how often it has occurred in the two bits below, and the latest `progress`.
    seen: Vec<(u16, u16)>,
    /// A part of the hash of each of the last tokens.
    passage: u64,
    /// One bit for each word so far.
    vocabulary: Vec<u64>,
    words: u32,
    /// The hash of the token before, if it was a Chinese character.
    previous: u64,
    /// Counts new words and new headings. It wraps, and is only compared for equality.
    progress: u16,
}

impl Passages {
    /// Starts on a segment.
    pub(super) fn begin(&mut self) {
        if self.seen.is_empty() {
            self.seen = vec![(0, 0); 1 << PASSAGE_BITS];
        }
        // In a fuller table too many new words would pass for known ones.
        if self.vocabulary.is_empty() || self.words > 1 << (VOCABULARY_BITS - 3) {
            (self.vocabulary, self.words) = (vec![0; (1 << VOCABULARY_BITS) / 64], 0);
        }
    }

    pub(super) fn note_progress(&mut self) {
        self.progress = self.progress.wrapping_add(1);
    }

    #[inline(always)]
    pub(super) fn add(&mut self, token: &Token, echoes: &mut Echoes) {
        let is_new = self.learn(token);
        echoes.has_new_word |= is_new;
        self.words += u32::from(is_new);
        self.progress = self.progress.wrapping_add(is_new.into());

        self.passage = self.passage << u64::BITS.div_ceil(PASSAGE) ^ token.hash >> 32;
        let hash = mix(self.passage >> 32, self.passage);
        let (entry, check) =
            (&mut self.seen[(hash >> (64 - PASSAGE_BITS)) as usize], (hash >> 32) as u16 & !3);
        let times = if entry.0 & !3 == check { entry.0 & 3 } else { 0 };
        let letters = token.letters + 1;
        echoes.all += letters;
        echoes.unseen += letters * u32::from(times == 0);
        echoes.repeated += letters * u32::from(times == 2);
        echoes.stuck += letters * u32::from((times == 2) & (entry.1 == self.progress));
        *entry = (check | (times + 1).min(2), self.progress);
    }

    /// Whether `token` is a word that the text has not had before.
    #[inline(always)]
    fn learn(&mut self, token: &Token) -> bool {
        // Most Chinese words have two characters, so a character is taken with the one before it.
        let is_han = token.kind == TokenKind::Word && token.letters as usize > token.end - token.start;
        let word = if is_han { mix(self.previous, token.hash) } else { token.hash };
        self.previous = if is_han { token.hash } else { 0 };
        let place = (word >> (64 - VOCABULARY_BITS)) as usize;
        let (bits, bit) =
            (&mut self.vocabulary[place / 64], u64::from(token.kind == TokenKind::Word) << (place % 64));
        let is_new = !*bits & bit != 0;
        *bits |= bit;
        is_new
    }
}
