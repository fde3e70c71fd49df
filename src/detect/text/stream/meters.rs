//! One meter for each measure. A token that is nothing new raises it, and one that is new lowers it.

use std::hint::select_unpredictable;

use super::limits::Measure::{self, Chain, Counter, Cycle, Flood, Rehash, Template};
use super::seen::{Known, OFTEN, Seen};
use super::tokens::{Kind, LETTER, OTHER, Token};
use crate::detect::hash::mix;

/// The tokens in a phrase, and in a shape: a shorter phrase, in which all numbers are alike.
const PHRASE: usize = 8;
const SHAPE: usize = 4;
/// The most tokens in one copy of a cycle.
const LONGEST_PERIOD: usize = 1 << 15;
/// A phrase is worn once it has come so often.
const WORN: u32 = 6;
/// What two tokens that have never stood side by side take off a rehash.
const NEW_PAIR: u32 = 60 * LETTER;
/// A sentence floods once it has come so often, if it last came within so many sentences.
const FLOODS: (u32, usize) = (4, 32);
/// A sentence takes off so many times its weight if it is new, or has not come for twice as long as that.
const NEW_SENTENCE: u32 = 16;
const OLD_SENTENCE: u32 = 4;
/// A flood is of short sentences, so a long one weighs no more than this.
const HEAVIEST_SENTENCE: u32 = 20 * LETTER;
/// Words without punctuation are looked at more closely from this weight on.
const LONGEST_CLAUSE: u32 = 300 * LETTER;
/// Text without stops is taken in sentences of so many characters.
const LONGEST_SENTENCE: usize = 1000;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Meter {
    pub(super) level: u32,
    /// Where it last stood at 0, or where the second copy of a cycle starts.
    pub(super) start: usize,
}

impl Meter {
    /// Takes a stretch of text that begins at `start`.
    #[inline(always)]
    fn shift(&mut self, up: u32, down: u32, start: usize) {
        self.start = select_unpredictable(self.level == 0, start, self.start);
        self.level = (self.level + up).saturating_sub(down);
    }
}

/// A stretch in which each token equals the one `distance` tokens before it.
#[derive(Clone, Copy, Debug, Default)]
struct Run {
    distance: usize,
    tokens: usize,
    /// Where its first whole copy ends.
    copy_end: usize,
}

#[derive(Debug, Default)]
pub(super) struct Meters {
    pub(super) by_measure: [Meter; 6],
    /// The characters so far. An escape is one.
    pub(super) length: usize,
    tokens: usize,
    /// The hashes of the latest tokens. Of fewer, where each ends and what it weighs in a template.
    hashes: Vec<u32>,
    recent: [(usize, u32); 2 * PHRASE],
    previous: u32,
    follows_word: bool,
    passage: u64,
    phrase: u64,
    shape: u64,
    phrases: Seen<16_384>,
    shapes: Seen<4096>,
    pairs: Known<16_384>,
    /// For `Cycle` and `Counter`.
    runs: [Run; 2],
    /// The token at which the latest worn shape ended.
    worn_at: usize,
    /// What the token before added to a chain.
    last_link: u32,
    pub(super) sentences: Sentences,
}

/// `weight`, or 0. A branch on it could not be predicted.
#[inline(always)]
fn when(holds: bool, weight: u32) -> u32 {
    weight * u32::from(holds)
}

/// The same for all data, which the lowest bit of a hash marks.
#[inline(always)]
fn shape_of(hash: u32) -> u32 {
    select_unpredictable(hash & 1 == 1, 0x2545_f491, hash)
}

impl Meters {
    #[inline(always)]
    fn back(&self, distance: usize) -> u32 {
        self.hashes.get(self.tokens.wrapping_sub(distance) % LONGEST_PERIOD).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn recent(&self, distance: usize) -> (usize, u32) {
        self.recent[self.tokens.wrapping_sub(distance) % (2 * PHRASE)]
    }

    /// Takes a token that ends at `end`, and tells whether a meter may be near its limit. Most of a sound text
    /// leaves the meters at 0, so that is the case which has to be quick.
    #[inline(always)]
    pub(super) fn add(&mut self, token: &Token, end: usize, least_in_cycle: u32) -> bool {
        let Token { kind, weight, length, .. } = *token;
        let (is_word, is_encoding) = (kind == Kind::Word, kind == Kind::Encoding);
        let hash = token.hash & !1 | u32::from(is_encoding | (kind == Kind::Number));
        // Only prose puts word after word: code, tables and lists put marks between.
        let prose = when(is_word & self.follows_word, weight);
        let start = self.recent(1).0;
        self.recent[self.tokens % (2 * PHRASE)] = (end, prose.max(length * LETTER / 4));

        self.phrase = (self.phrase << (64 / PHRASE)).wrapping_add(hash.into());
        let (times, distance) = self.phrases.visit(self.phrase, self.tokens, LONGEST_PERIOD - 1);
        let mut is_moving = false;
        if self.runs[0].distance | distance > 0 {
            let fits = self.back(self.runs[0].distance) == hash;
            is_moving |= self.run(Cycle, fits, weight.max(length * least_in_cycle), distance, end);
        }
        self.follow_passage(hash, end);

        let is_new_pair = self.pairs.learn(self.previous.rotate_left(13) ^ hash);
        if times >= WORN || self.by_measure[Rehash as usize].level > 0 {
            let relief = when(is_new_pair, NEW_PAIR) + when(times <= 1, weight / 3);
            self.by_measure[Rehash as usize].shift(when(times >= WORN, prose), relief, start);
            is_moving = true;
        }

        self.shape = (self.shape << (64 / SHAPE)).wrapping_add(shape_of(hash).into());
        let (times, distance) = self.shapes.visit(self.shape, self.tokens, LONGEST_PERIOD - 1);
        let distance = if times > 1 { distance } else { 0 };
        if self.runs[1].distance | distance > 0 {
            let fits = shape_of(self.back(self.runs[1].distance)) == shape_of(hash);
            is_moving |= self.run(Counter, fits, when(!is_encoding, weight), distance, end);
        }

        // A token is judged by all the shapes that it is in, so one new word costs only its own weight.
        if times == OFTEN || self.by_measure[Template as usize].level > 0 {
            self.worn_at = select_unpredictable(times == OFTEN, self.tokens, self.worn_at);
            let judged = self.recent(SHAPE - 1).1;
            let up = when(self.tokens - self.worn_at < SHAPE, judged);
            self.by_measure[Template as usize].shift(up, (judged - up) / 2, start);
            is_moving = true;
        }

        let (mut link, mut down) = (weight, when(kind >= Kind::Mark, u32::MAX));
        if self.by_measure[Chain as usize].level > LONGEST_CLAUSE {
            // In "Ann to Bob to Cy", the word that keeps coming between the others is their punctuation.
            let is_between = is_word & (self.back(2) == hash) & (self.previous != hash);
            link = when(!is_between, if is_encoding { length * OTHER } else { weight });
            down |= when(is_between, std::mem::replace(&mut self.last_link, link));
            is_moving = true;
        }
        self.by_measure[Chain as usize].shift(link, down, start);

        if let Some((up, down)) = self.sentences.add(token, end) {
            self.by_measure[Flood as usize].shift(up, down, self.sentences.last.0);
            self.sentences.in_flood *= usize::from(self.by_measure[Flood as usize].level > 0);
            is_moving = true;
        }
        match self.hashes.get_mut(self.tokens % LONGEST_PERIOD) {
            Some(oldest) => *oldest = hash,
            None => self.hashes.push(hash),
        }
        (self.tokens, self.length) = (self.tokens + 1, self.length + length as usize);
        (self.previous, self.follows_word) = (hash, is_word);
        is_moving
    }

    /// Goes on with the run of `measure` if the token `fits` it, and tells whether that counts. Otherwise the
    /// next run is tried at the `distance` from which the latest tokens last came.
    #[inline(always)]
    fn run(&mut self, measure: Measure, fits: bool, weight: u32, distance: usize, end: usize) -> bool {
        let (at, matched) = (measure as usize, if measure == Cycle { PHRASE } else { SHAPE });
        if self.runs[at].distance > 0 && fits {
            let run = &mut self.runs[at];
            run.tokens += 1;
            // The second copy is free, since a draft and its final version are two.
            if run.tokens > run.distance {
                self.by_measure[at].level += weight;
                return true;
            }
            run.copy_end = end;
        } else {
            let copy_end = self.recent(matched.saturating_sub(distance)).0;
            self.runs[at] = Run { distance, tokens: matched, copy_end };
            self.by_measure[at] = Meter { level: 0, start: self.recent(matched).0 };
        }
        false
    }

    /// In data every phrase may recur within one copy, and lead the run astray. A passage of 64 tokens does
    /// not. One in sixteen of them is enough.
    #[inline(always)]
    fn follow_passage(&mut self, hash: u32, end: usize) {
        self.passage = (self.passage << 1).wrapping_add(hash.into());
        if self.passage.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 60 == 0 {
            let (_, distance) = self.phrases.visit(self.passage, self.tokens, LONGEST_PERIOD - 1);
            if distance > 0 && distance != self.runs[0].distance && self.runs[0].tokens < 64 {
                self.run(Cycle, false, 0, distance, end);
            }
        }
    }

    /// How many copies `measure` has seen, if it can tell, and the length of one, if they are in step.
    pub(super) fn copies(&self, measure: Measure) -> (usize, Option<usize>) {
        match (self.runs.get(measure as usize), measure) {
            (Some(run), _) => {
                let period = run.copy_end.saturating_sub(self.by_measure[measure as usize].start);
                (1 + run.tokens / run.distance.max(1), Some(period.max(1)))
            }
            (_, Flood) => (self.sentences.in_flood / self.sentences.distance.max(1), None),
            _ => (0, None),
        }
    }
}

/// The sentences of a text. The end of a line ends one too.
#[derive(Debug, Default)]
pub(super) struct Sentences {
    /// Where the latest whole one starts and ends.
    pub(super) last: (usize, usize),
    /// The weight since the last line or sentence that was new.
    pub(super) unvaried: u32,
    seen: [Seen<4096>; 2],
    count: usize,
    hash: u64,
    weight: u32,
    line: u64,
    /// The sentences in the flood, and how many sentences apart the latest repeat came.
    in_flood: usize,
    distance: usize,
}

impl Sentences {
    /// If `token` ends a sentence, what that adds to a flood and what it takes off.
    #[inline(always)]
    fn add(&mut self, token: &Token, end: usize) -> Option<(u32, u32)> {
        (self.hash, self.weight) = (mix(self.hash, token.hash.into()), self.weight + token.weight);
        (token.kind >= Kind::Stop || end - self.last.1 >= LONGEST_SENTENCE)
            .then(|| self.finish(token.kind == Kind::Break, end))
    }

    /// Each has two slots: two lines of a flood that shared their only one would always look new.
    fn visit(&mut self, hash: u64) -> (u32, usize) {
        let [one, other] = &mut self.seen;
        one.visit(hash, self.count, usize::MAX).max(other.visit(mix(hash, 1), self.count, usize::MAX))
    }

    fn finish(&mut self, ends_line: bool, end: usize) -> (u32, u32) {
        let (hash, weight) = (std::mem::take(&mut self.hash), std::mem::take(&mut self.weight));
        (self.count, self.in_flood, self.last) = (self.count + 1, self.in_flood + 1, (self.last.1, end));
        let (times, distance) = self.visit(hash);
        self.distance = if times > 0 { distance } else { self.distance };

        // A line may be a new arrangement of known sentences.
        let is_arranged = ends_line && self.line != 0;
        self.line = mix(self.line, hash);
        let is_new_line = is_arranged && self.visit(self.line).0 == 0;
        self.line *= u64::from(!ends_line);
        self.unvaried = when(times > 0 && !is_new_line, self.unvaried.saturating_add(weight));

        let weight = weight.min(HEAVIEST_SENTENCE);
        let relief = when(times == 0, NEW_SENTENCE) + when(distance > 2 * FLOODS.1, OLD_SENTENCE);
        (when(times >= FLOODS.0 && distance <= FLOODS.1, weight), weight * relief)
    }
}
