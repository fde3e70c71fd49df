//! The one measure of how much is new.
//!
//! A phrase is four tokens with all numbers alike, and is worn once it has occurred twice. A word is news unless
//! it occurred lately, lies in a worn phrase, or fills a narrow slot between worn phrases. Nothing else is news.

use super::Params;
use super::tokens::{Token, TokenKind};
use crate::detect::text::hash::mix;

/// The tokens in a phrase.
const PHRASE: u32 = 4;
const PHRASE_BITS: u32 = 14;
const WORD_BITS: u32 = 12;
/// How often a phrase must have occurred to be worn. A draft and its final copy are two.
const WORN: u16 = 2;

/// What the tokens of one segment came to. A token is settled only once no phrase can cover it any more, so the
/// last three of a segment count with the next.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Measure {
    /// Letters of news.
    pub(super) news: u32,
    /// Whether it has a word that has not occurred lately, even if that only fills a slot.
    pub(super) has_fresh_word: bool,
    pub(super) tokens: u32,
    /// Tokens in worn phrases.
    pub(super) worn: u32,
    /// How often the least worn of its worn phrases has occurred, with the bits inverted, or 0 if none is worn.
    least_worn: u16,
}

impl Measure {
    /// How often its template has occurred before, if it has one.
    pub(super) fn copies(&self) -> Option<u32> {
        (self.least_worn != 0).then(|| (!self.least_worn).into())
    }
}

/// A token that a later phrase may still cover.
#[derive(Clone, Copy, Debug, Default)]
struct Pending {
    letters: u32,
    /// Its letters, if it is a word that has not occurred lately.
    fresh: u32,
}

/// Fixed tables in which a newcomer takes the place of an older entry. They are empty until first used.
#[derive(Debug, Default)]
pub(super) struct WordMemory {
    /// A check of each phrase's hash, and how often it has occurred.
    phrases: Vec<(u16, u16)>,
    /// When each word will be fresh again, on `clock`.
    words: Vec<u32>,
    /// The letters so far.
    clock: u32,
    /// A part of the hash of each of the last four tokens.
    phrase: u64,
    pending: [Pending; PHRASE as usize - 1],
    /// One bit for each of the last phrases, set if it was worn.
    worn: u32,
    /// The letters since the last worn phrase, and the news among them that may yet prove to be a slot.
    gap: Pending,
}

impl WordMemory {
    /// Starts on a segment.
    pub(super) fn begin(&mut self) -> Measure {
        if self.phrases.is_empty() {
            self.phrases = vec![(0, 0); 1 << PHRASE_BITS];
            self.words = vec![0; 1 << WORD_BITS];
        }
        Measure::default()
    }

    #[inline(always)]
    pub(super) fn add(&mut self, token: &Token, params: &Params, measure: &mut Measure) {
        let folded = if token.kind == TokenKind::Number { 1 } else { token.hash >> (64 - 64 / PHRASE) };
        self.phrase = self.phrase << (64 / PHRASE) | folded;
        let phrase = self.phrase();
        let times = self.count(phrase);
        self.worn = self.worn << 1 | u32::from(times >= WORN);
        measure.least_worn = measure.least_worn.max(if times >= WORN { !times } else { 0 });

        self.clock = self.clock.wrapping_add(token.letters + 1);
        let mut fresh = 0;
        if token.kind == TokenKind::Word {
            let (due, memory) =
                (&mut self.words[(token.hash >> (64 - WORD_BITS)) as usize], params.word_memory as u32);
            fresh = if due.wrapping_sub(self.clock) >= memory { token.letters } else { 0 };
            measure.has_fresh_word |= fresh > 0;
            *due = self.clock.wrapping_add(memory);
        }
        let [oldest, older, old] = self.pending;
        self.pending = [older, old, Pending { letters: token.letters, fresh }];
        self.settle(oldest, params.slot as u32, measure);
    }

    /// The hash of the last four tokens.
    #[inline]
    pub(super) fn phrase(&self) -> u64 {
        mix(self.phrase >> 32, self.phrase)
    }

    /// Whether `phrase` has come back often enough to be worn.
    pub(super) fn is_worn(&self, phrase: u64) -> bool {
        let (slot, check) = place(phrase);
        self.phrases.get(slot).is_some_and(|&(kept, times)| kept == check && times > WORN)
    }

    /// Counts a phrase, and returns how often it had occurred.
    #[inline]
    fn count(&mut self, phrase: u64) -> u16 {
        let (slot, check) = place(phrase);
        let entry = &mut self.phrases[slot];
        let times = if entry.0 == check { entry.1 } else { 0 };
        *entry = (check, times.saturating_add(1).min(u16::MAX - 1));
        times
    }

    #[inline]
    fn settle(&mut self, token: Pending, slot: u32, measure: &mut Measure) {
        let is_worn = self.worn & ((1 << PHRASE) - 1) != 0;
        measure.tokens += 1;
        measure.worn += u32::from(is_worn);
        // Two words always fit a slot, however long they are.
        let letters =
            if is_worn { 0 } else { (self.gap.letters + token.letters.min((slot / 2).max(1))).min(slot + 1) };
        let fresh = if is_worn { 0 } else { self.gap.fresh + token.fresh };
        let news = if letters > slot { fresh } else { 0 };
        measure.news += news;
        self.gap = Pending { letters, fresh: fresh - news };
    }
}

#[inline]
fn place(phrase: u64) -> (usize, u16) {
    ((phrase >> (64 - PHRASE_BITS)) as usize, (phrase >> 32) as u16)
}
