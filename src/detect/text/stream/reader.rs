//! Reduces each segment of a stream to the few figures that a verdict needs.

use std::collections::VecDeque;

use super::counters::Counters;
use super::form::{Form, Layout, Tally};
use super::known::Known;
use super::novelty::{Measure, WordMemory};
use super::passages::{Echoes, Passages};
use super::segments::{End, Segment, Segmenter, label_end};
use super::series::{Order, Series, is_entry};
use super::tokens::{Token, TokenKind, for_each_token};
use super::{Channel, Params};
use crate::detect::text::hash::mix;

/// How many segments with news are kept, to find where the sound text ends.
const LEAD_IN: usize = 64;
/// The least that a call weighs: its name and its wrapping are not in its arguments.
const CALL_LETTERS: u32 = 64;

/// One segment: a line, a sentence, or a piece of text that has neither.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// Where it starts in the channel.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
    /// Its length, with a Chinese character as three.
    pub letters: f32,
    /// The form of the text around it.
    pub form: Form,
    /// Its letters of news.
    pub news: f32,
    /// Whether it has a word that has not occurred lately, even if that only fills a slot.
    pub has_fresh_word: bool,
    /// Its letters in passages that have not occurred before.
    pub unseen: f32,
    /// Its letters in passages that have occurred twice before.
    pub repeated: f32,
    /// Whether most of those last occurred after the latest new word or new heading.
    pub is_stuck: bool,
    /// Whether it is a heading with a word that the text has not had before.
    pub opens_topic: bool,
    /// Whether it is in a series of lines that are new or have a number, such as the steps of a trace.
    pub is_case: bool,
    /// Whether it goes on in a line, has no number, and consists of worn phrases.
    pub is_recombined: bool,
    /// Whether it starts with the number of a list's item, which is left out when segments are compared.
    pub has_label: bool,
    /// Whether it runs on without punctuation, or has a counter and no irregular number near it.
    pub is_mechanical: bool,
    /// Whether it may be one of a finite series: it has a number, or is a line that is no sentence and no tag.
    pub is_entry: bool,
    /// How often it has occurred before. Unknown if there were too many short segments to remember.
    pub times: Option<u32>,
    /// How many characters ago it last occurred.
    pub distance: usize,
    /// How often what it repeats has occurred: itself, a part of itself, or its template. In a series of known
    /// words, how many have come since the last news.
    pub copies: u32,
    /// The length of the shortest text that it repeats within itself, if it does.
    pub period: Option<u16>,
}

/// A segment with news, and what to know it by if it comes back.
#[derive(Clone, Copy, Debug)]
struct Landmark {
    end: usize,
    key: u32,
    /// Its middle and its last phrase.
    phrases: [u64; 2],
}

/// Reads one channel. What it finds does not depend on how the text is chunked.
#[derive(Debug)]
pub struct Reader {
    segmenter: Segmenter,
    memory: Memory,
}

#[derive(Debug, Default)]
struct Memory {
    is_arguments: bool,
    novelty: WordMemory,
    known: Known,
    passages: Passages,
    counters: Counters,
    layout: Layout,
    /// The tokens since the last segment with news.
    stale_tokens: u32,
    series: Series,
    /// Whether the latest segment was a heading.
    is_heading: bool,
    order: Order,
    landmarks: VecDeque<Landmark>,
    end: usize,
}

/// What one pass over a segment's tokens gives.
struct Pass {
    measure: Measure,
    echoes: Echoes,
    tally: Tally,
    hash: u64,
    letters: u32,
    middle_phrase: u64,
    is_counting: bool,
}

impl Reader {
    /// A reader that has read nothing. It allocates its tables when it first needs them.
    pub fn new(channel: Channel) -> Self {
        let memory = Memory { is_arguments: channel == Channel::Arguments, ..Memory::default() };
        Self { segmenter: Segmenter::new(channel), memory }
    }

    /// Takes characters off `chunk` until a segment is complete.
    #[inline]
    pub fn next(&mut self, chunk: &mut &[u16], params: &Params) -> Option<Reading> {
        let (segment, end) = self.segmenter.next(chunk)?;
        Some(self.memory.read(&segment, end, params))
    }

    /// How many characters it has taken.
    pub fn offset(&self) -> usize {
        self.segmenter.offset
    }

    /// The end of the last segment up to `limit` that had news, and whose wording has not come back since.
    pub(super) fn sound_end(&self, limit: usize) -> usize {
        let Memory { landmarks, novelty, known, .. } = &self.memory;
        let is_sound = |mark: &&Landmark| {
            mark.end <= limit
                && !known.has_recurred(mark.key, mark.end as u32)
                && !mark.phrases.iter().any(|&phrase| novelty.is_worn(phrase))
        };
        let oldest =
            landmarks.front().filter(|_| landmarks.len() == LEAD_IN).map_or(0, |mark| mark.end.min(limit));
        landmarks.iter().rfind(is_sound).map_or(oldest, |mark| mark.end)
    }
}

impl Memory {
    fn read(&mut self, segment: &Segment, end: usize, params: &Params) -> Reading {
        let label = label_end(segment.units);
        let Pass { measure, echoes, tally, hash, letters, middle_phrase, is_counting } =
            self.pass(segment, label, params);
        let start = std::mem::replace(&mut self.end, end);
        let (has_label, has_number) = (label > 0, label > 0 || tally.digits > 0);

        let [key, key_in_trace] = self.order.keys(hash, has_number, segment.end);
        if key_in_trace != key {
            // These may be the first lines of a trace, which must be known if it comes round.
            self.known.visit(key_in_trace, end as u32);
        }
        let length = segment.units.len();
        let period = if segment.end == End::RunOn { segment.period() } else { length };
        let (times, distance) = match self.known.visit(key, end as u32) {
            Some(seen) if seen.times > 0 => (Some(seen.times), (end as u32).wrapping_sub(seen.end) as usize),
            Some(_) if period < length => (Some(1), period),
            seen => (seen.map(|_| 0), 0),
        };
        // A heading with nothing under it opened nothing.
        let follows_heading = std::mem::replace(&mut self.is_heading, segment.is_heading());
        let opens_section = times == Some(0) && self.is_heading && !follows_heading;
        if opens_section {
            self.passages.note_progress();
        }

        if times == Some(0) && (measure.news > 0 || measure.worn == 0) {
            self.landmarks.drain(..self.landmarks.len() / LEAD_IN);
            self.landmarks.push_back(Landmark { end, key, phrases: [middle_phrase, self.novelty.phrase()] });
        }
        self.stale_tokens =
            if measure.news > 0 { 0 } else { self.stale_tokens.saturating_add(measure.tokens) };
        let (form, letters) = match (self.is_arguments, segment.end) {
            (true, End::Call) => (Form::Calls, (end - start).max(CALL_LETTERS as usize) as f32),
            (true, _) => (Form::File, (end - start) as f32),
            // One endless word or number is no data.
            _ if period < length && measure.tokens == 1 => (Form::Symbols, letters as f32),
            _ => (self.layout.read(segment, &tally, has_label), letters as f32),
        };
        let share = |part: u32| letters * part as f32 / echoes.all.max(1) as f32;
        let is_entry = has_number || is_entry(segment, form, &tally, period);
        let is_case = if segment.starts_line() && (has_number || times == Some(0)) {
            self.series.add(is_entry, measure.has_fresh_word)
        } else {
            self.series.end()
        };
        Reading {
            start,
            end,
            letters,
            form: self.layout.prevailing(form, letters),
            // An escape is several characters of the stream and one of the text.
            news: measure.news as f32 * (end - start) as f32 / length as f32,
            has_fresh_word: measure.has_fresh_word,
            unseen: share(echoes.unseen),
            repeated: share(echoes.repeated),
            is_stuck: echoes.stuck * 2 > echoes.repeated,
            opens_topic: opens_section && echoes.has_new_word,
            is_case,
            is_recombined: measure.worn == measure.tokens && !has_number && !segment.starts_line(),
            has_label,
            is_mechanical: is_counting || segment.end == End::RunOn && tally.words == measure.tokens,
            is_entry,
            times,
            distance,
            copies: match times {
                Some(times @ 1..) => times.saturating_mul((length / period) as u32),
                _ => measure.copies().unwrap_or(self.stale_tokens),
            },
            period: (period < length).then(|| (period * (end - start) / length) as u16),
        }
    }

    #[inline]
    fn pass(&mut self, segment: &Segment, label_end: usize, params: &Params) -> Pass {
        let (units, novelty) = (segment.units, &mut self.novelty);
        // Near-copies are the ordinary content of files, so arguments are not searched for them.
        let mut passages = (!self.is_arguments).then_some(&mut self.passages);
        passages.iter_mut().for_each(|passages| passages.begin());
        let mut pass = Pass {
            measure: novelty.begin(),
            echoes: Echoes::default(),
            tally: Tally::default(),
            hash: 1,
            letters: units.len() as u32,
            middle_phrase: 0,
            is_counting: false,
        };
        for_each_token(units, |mut token| {
            // All labels are alike.
            if token.start < label_end && token.kind != TokenKind::Mark {
                (token.kind, token.hash) = (TokenKind::Number, 0);
            }
            novelty.add(&token, params, &mut pass.measure);
            if let Some(passages) = &mut passages {
                if token.kind == TokenKind::Number {
                    pass.is_counting |=
                        self.counters.follow(novelty.phrase(), &units[token.start..token.end]);
                }
                passages.add(&token, &mut pass.echoes);
            }
            pass.letters += token.letters - (token.end - token.start) as u32;
            if token.start <= units.len() * 2 / 3 {
                pass.middle_phrase = novelty.phrase();
            }
            if token.start >= label_end {
                pass.hash = mix(pass.hash, token.hash);
                pass.tally.add(&token, units);
            }
        });
        if segment.end == End::Line {
            let line_break =
                Token { kind: TokenKind::Mark, hash: mix(1, 0x0a), start: 0, end: 0, letters: 1 };
            novelty.add(&line_break, params, &mut pass.measure);
        }
        pass
    }
}
