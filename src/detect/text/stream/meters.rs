//! One meter for each measure. What is nothing new raises it, and what is new lowers it.

use std::hint::select_unpredictable as select;

use super::limits::Measure;
use super::runs::Run;
use super::seen::Seen;
use super::sentences::Sentences;
use super::tokens::{self, AHEAD, LETTER, OTHER, Token};
use crate::detect::class::Class;

/// The tokens in a phrase, and in a shape: a shorter phrase, in which all numbers are alike.
const PHRASE: u32 = 8;
const SHAPE: usize = 4;
/// How often each must have come to be worn.
const WORN_PHRASE: u32 = 6;
const WORN_SHAPE: u32 = 8;
/// What two tokens that have never stood side by side take off a rehash.
const NEW_PAIR: u32 = 60 * LETTER;
/// A template takes so long to reach its limit that a sample tells enough: one stretch of characters in so many.
const STRETCH: usize = 512;
const SAMPLED: u32 = 4;
/// The tokens that are kept whole.
const RECENT: usize = 192;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Meter {
    pub(super) level: u32,
    /// Where it last stood at 0.
    pub(super) start: usize,
}

impl Meter {
    /// Takes a stretch of text that begins at `start`.
    pub(super) fn shift(&mut self, up: u32, down: u32, start: usize) {
        self.start = select(self.level == 0, start, self.start);
        self.level = (self.level + up).saturating_sub(down);
    }
}

#[derive(Debug, Default)]
pub(super) struct Meters {
    /// The characters so far. An escape is one.
    pub(super) length: usize,
    pub(super) sentences: Sentences,
    recent: Vec<Token>,
    cycle: Run,
    counter: Run,
    rehash: Meter,
    phrases: Seen<PHRASE, 16_384>,
    pairs: Seen<2, 16_384>,
    template: Meter,
    shapes: Seen<{ SHAPE as u32 }, 4096>,
    /// A bit for each of the latest shapes that was worn.
    worn: u32,
    chain: Meter,
}

impl Meters {
    /// Reads one step of `text`, which begins at `start`, and tells where that ends.
    pub(super) fn read(&mut self, text: &[u16; AHEAD], start: usize, least_in_cycle: u32) -> usize {
        if !(RECENT..3 * RECENT).contains(&self.recent.len()) {
            self.recent.drain(..self.recent.len().saturating_sub(RECENT));
            self.recent.reserve(4 * RECENT - self.recent.len());
            self.recent.resize(RECENT, Token::default());
        }
        let old = self.recent.len();
        self.length += tokens::read(text, start, &mut self.recent);
        let (recent, step) = (&self.recent[..], &self.recent[old..]);

        let in_cycle = |token: &Token| u32::from(token.weight).max(u32::from(token.length) * least_in_cycle);
        self.cycle.read(recent, step.len(), |token| token.hash, in_cycle);
        let in_counter = |token: &Token| if token.class == Class::Half { 0 } else { token.weight.into() };
        self.counter.read(recent, step.len(), |token| token.shape, in_counter);
        self.sentences.read(step, |at| text.get(at - start) == Some(&0x20));

        let (mut worn, mut rare, mut new_pairs) = (0, 0, 0);
        for token in step {
            let times = self.phrases.count(token.hash);
            worn += select(times >= WORN_PHRASE, token.prose.into(), 0);
            rare += select(times <= 1, token.weight.into(), 0);
            new_pairs += u32::from(self.pairs.count(token.hash) == 0);
        }
        self.rehash.shift(worn, new_pairs * NEW_PAIR + rare / 3, start);

        if (start / STRETCH).is_multiple_of(SAMPLED as usize) {
            let (mut worn, mut all) = (0, 0);
            // A token is judged by all the shapes that it is in, so one new word costs only its own weight.
            for (judged, token) in recent[old + 1 - SHAPE..].iter().zip(step) {
                self.worn = self.worn << 1 | u32::from(self.shapes.count(token.shape) >= WORN_SHAPE);
                let weight = u32::from(judged.prose).max(u32::from(judged.length) * LETTER / 4);
                (worn, all) = (worn + select(self.worn.is_multiple_of(1 << SHAPE), 0, weight), all + weight);
            }
            self.template.shift(SAMPLED * worn, SAMPLED * (all - worn) / 2, start);
        }

        // In "Ann to Bob to Cy", the word that keeps coming between the others is their punctuation.
        let is_between = |three: &&[Token]| three[0].hash == three[2].hash && three[0].hash != three[1].hash;
        if step.iter().any(|token| token.class > Class::Half)
            || step.windows(3).filter(is_between).count() * 4 > step.len()
        {
            self.chain.level = 0;
        } else {
            let link = |token: &Token| {
                if token.class == Class::Half { u32::from(token.length) * OTHER } else { token.weight.into() }
            };
            self.chain.shift(step.iter().map(link).sum(), 0, start);
        }
        recent[recent.len() - 1].end
    }

    /// In the order of [`Measure`].
    pub(super) fn all(&self) -> [Meter; 6] {
        [self.cycle.meter, self.counter.meter, self.sentences.flood, self.rehash, self.template, self.chain]
    }

    /// How many copies `measure` has seen, if it can tell, and the length of one, if they are in step.
    pub(super) fn copies(&self, measure: Measure) -> (usize, Option<usize>) {
        match measure {
            Measure::Cycle => self.cycle.copies(),
            Measure::Counter => self.counter.copies(),
            Measure::Flood => (self.sentences.rounds(), None),
            _ => (0, None),
        }
    }
}
