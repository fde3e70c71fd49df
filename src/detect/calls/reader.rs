//! Reads a call and its result for what is new in them.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::call::{Call, Effect, ToolKind};
use super::figures::Figures;
use crate::detect::class::Class;
use crate::detect::hash::{hash, mix};
use crate::detect::novelty::{Memory, Phrase, Reading, SHORTEST_LIST, Share};
use crate::detect::words::{Form, Word, words};
use crate::quote::start_of;

/// A result up to this length is read word by word. Of a longer one, only lines that have not been seen are.
const SHORT_BYTES: usize = 2048;
/// The most that is read word by word at either end of those lines.
const END_BYTES: usize = 8 * 1024;
const SHORT_MESSAGE_BYTES: usize = 200;
const BYTES_PER_WORD: usize = 6;
/// An argument with this many blanks or Chinese characters, or a full stop, says something. Another names something.
const SENTENCE_GAPS: usize = 3;
const SENTENCE_IDEOGRAPHS: usize = 7;
/// A task's numbers that lie further apart than this are no range of items.
const MOST_ITEMS: f32 = 1000.0;
const RANGES_KEPT: usize = 64;

/// The parts of the memory. Each tool's arguments have one more.
const HEARD: u64 = 1;
const LINES: u64 = 2;
const HANDLES: u64 = 3;
const REPORTS: u64 = 4;

/// What is new in a result.
#[derive(Debug, Default)]
pub(super) struct Told {
    pub(super) share: Share,
    pub(super) figures: Figures,
    /// Equal for results with the same words, whatever their order and their numbers.
    pub(super) wording: u64,
    /// Whether most of it has been seen since the last change.
    pub(super) is_at_hand: bool,
    /// Whether most of its lines have never been seen, to the letter.
    pub(super) is_unseen: bool,
    /// Its ids, numbers and numbered names.
    handles: Vec<Word>,
}

impl Told {
    fn note(&mut self, word: Word, is_quoted: bool) {
        match word.form {
            _ if is_quoted => return,
            Form::Plain => self.wording = self.wording.wrapping_add(mix(word.hash, 0)),
            Form::Clock => {}
            _ => self.handles.push(word),
        }
        self.figures.add(word);
    }
}

/// What is new in a call's arguments.
#[derive(Debug, Default)]
pub(super) struct Asked {
    /// Of the arguments that are sentences or code.
    pub(super) text: Share,
    pub(super) has_text: bool,
    /// Whether one of them has not been given before, to the letter.
    pub(super) has_other_text: bool,
    /// Whether a short argument, such as a path, names something for the first time.
    pub(super) has_new_name: bool,
    /// Whether it takes up, for the first time, a name or number from the task or a result.
    pub(super) is_listed: bool,
    /// Whether it takes up a handle that a repeated call has given, or that the call before it has passed on.
    pub(super) has_handle: bool,
    /// Whether it differs from an earlier call in its numbers alone.
    pub(super) is_renumbered: bool,
    /// Equal for such calls.
    pub(super) series: u64,
    pub(super) is_new_path: bool,
    pub(super) is_new_file_name: bool,
    /// Whether the call before it wrote the same file.
    pub(super) overwrites: bool,
}

impl Asked {
    pub(super) fn has_new_words(&self) -> bool {
        self.has_new_name || self.text.fresh > 0
    }
}

/// All that an agent has heard and asked.
#[derive(Debug, Default)]
pub(super) struct Reader {
    pub(super) memory: Memory<14_336>,
    /// The numbers that the task's items may have: up to a count, or from one number to the next.
    items: Vec<RangeInclusive<f32>>,
    /// The few new words of the latest result.
    passed_on: Vec<u64>,
    /// The file that the latest call wrote.
    written: Option<(u64, u64)>,
}

impl Reader {
    pub(super) fn task(&mut self, text: &str) {
        self.hear(text, HEARD);
        let mut before = 0.0;
        for number in words(start_of(text, 2 * END_BYTES)).filter_map(Word::value) {
            let first = if number <= MOST_ITEMS { 0.0 } else { std::mem::replace(&mut before, number) };
            if (0.0..=MOST_ITEMS).contains(&(number - first)) && !self.is_item(number) {
                self.items.retain(|range| *range.start() != first);
                self.items.truncate(RANGES_KEPT);
                self.items.push(first..=number);
            }
        }
    }

    fn is_item(&self, number: f32) -> bool {
        self.items.iter().any(|range| range.contains(&number))
    }

    /// Reads what another agent or a job reports.
    pub(super) fn report(&mut self, text: &str) -> Share {
        let share = self.hear(text, REPORTS);
        // To say a short message back is not to work through a list.
        if text.len() > SHORT_MESSAGE_BYTES {
            self.hear(text, HEARD);
        }
        share
    }

    fn hear(&mut self, text: &str, space: u64) -> Share {
        let mut reading = Reading::new(space);
        for line in start_of(text, 2 * END_BYTES).lines() {
            reading.line(&mut self.memory, words(line).map(|word| (word, false)));
        }
        reading.share
    }

    /// The identity of `call`, but equal for calls that differ only in the ids which repeated calls have given.
    pub(super) fn identity(&self, call: &Call) -> u64 {
        let is_handle = |word: &Word| word.form == Form::Id && self.memory.knows(HANDLES, word.hash);
        let all = || call.values.iter().flat_map(|value| words(value));
        if call.spelling.len() > SHORT_BYTES / 4 || !all().any(|word| is_handle(&word)) {
            return call.identity;
        }
        all().filter(|word| !is_handle(word)).fold(call.tool, |all, word| mix(all, word.hash))
    }

    /// `call` has said the same again, so the ids that it made are noise wherever they come back. So are the
    /// names of a page that numbers its parts afresh. One name that a look finds may be the next thing to do.
    pub(super) fn dismiss(&mut self, call: &Call, told: &Told) {
        let names = told.handles.iter().filter(|word| word.value().is_none()).count();
        let is_made_up = |word: &&Word| match word.form {
            Form::Id | Form::Numbered if names > 2 => true,
            _ => call.effect > Effect::Reads && !call.values.is_empty() && told.handles.len() <= 3,
        };
        told.handles.iter().filter(is_made_up).for_each(|word| _ = self.memory.learn(HANDLES, word.hash));
    }

    /// Those of a call that `is_rerun` hold nothing new. `last` is the series of the call before, and whether it failed.
    pub(super) fn arguments(&mut self, call: &Call, is_rerun: bool, last: (u64, bool)) -> Option<Asked> {
        let written =
            std::mem::replace(&mut self.written, call.path.filter(|_| call.effect == Effect::Writes));
        if is_rerun {
            return None;
        }
        let overwrites = written.is_some() && written == call.path;
        let mut asked = Asked { series: call.tool, overwrites, ..Asked::default() };
        let (mut text, mut names) = (Reading::new(call.tool), Reading::new(call.tool));
        let (mut line_words, mut listed, mut is_passed_on) = (Vec::new(), 0, false);
        for value in &call.values {
            let is_text = match call.kind {
                _ if call.path.is_some_and(|(path, _)| path == hash(value)) => false,
                ToolKind::Shell | ToolKind::Program | ToolKind::Editor => value.parse::<u32>().is_err(),
                _ => is_sentence(value),
            };
            asked.has_text |= is_text;
            asked.has_other_text |= is_text && self.memory.learn(call.tool, hash(value));
            for line in value.lines() {
                line_words.clear();
                line_words.extend(words(line));
                let mut phrase = Phrase::default();
                for &word in &line_words {
                    asked.series = mix(asked.series, if word.form == Form::Plain { word.hash } else { 0 });
                    let (knows, phrase) = (|space, hash| self.memory.knows(space, hash), phrase.add(word));
                    if knows(call.tool, word.hash) {
                        // A Chinese name is made of characters that are all known.
                        listed +=
                            u32::from(!knows(call.tool, phrase) && knows(HEARD, phrase) && !line.is_ascii());
                    } else if knows(HANDLES, word.hash) {
                        asked.has_handle = true;
                    } else {
                        asked.has_new_name |= !is_text && word.value().is_none() && word.form != Form::Clock;
                        let is_item = word.value().is_some_and(|number| self.is_item(number));
                        listed += u32::from(is_item || knows(HEARD, word.hash));
                        is_passed_on |= !is_item && self.passed_on.contains(&word.hash);
                    }
                }
                let reading = if is_text { &mut text } else { &mut names };
                reading.line(&mut self.memory, line_words.iter().map(|&word| (word, false)));
            }
        }
        // A list has an end. A chain, in which each call gets the next one's argument, may have none.
        let is_chained = is_passed_on && (last.1 || last.0 == asked.series);
        asked.has_handle |= is_chained;
        // Another name makes new phrases with the two words on either side.
        asked.is_listed = listed > u32::from(is_chained) && text.share.rephrased <= listed + 4;
        if let Some((path, name)) = call.path {
            asked.is_new_path = self.memory.learn(call.tool, path);
            asked.is_new_file_name = self.memory.learn(!call.tool, name);
        }
        Some(Asked { text: text.share, is_renumbered: !self.memory.learn(call.tool, asked.series), ..asked })
    }

    /// Reads a result. `era` differs whenever an old one is worth having again.
    pub(super) fn result(&mut self, call: &Call, text: &str, era: u64) -> Told {
        let (mut told, mut reading) = (Told::default(), Reading::new(HEARD));
        let (mut unread, mut at_hand, mut unseen, mut all) = (Vec::new(), 0, 0, 0);
        let is_listing = text.matches('\n').nth(1).is_some();
        for line in text.split('\n').map(|line| if is_listing { without_number(line) } else { line }) {
            let print = hash(line.trim_ascii());
            let is_at_hand = !self.memory.learn(LINES, mix(era, print));
            (at_hand, all) = (at_hand + if is_at_hand { line.len() } else { 0 }, all + line.len());
            let is_unseen = !is_at_hand && self.memory.learn(LINES, print);
            unseen += if is_unseen { line.len() } else { 0 };
            if is_unseen || text.len() <= SHORT_BYTES {
                unread.push(line);
            } else {
                told.wording = told.wording.wrapping_add(print);
                reading.share.total += (line.len() / BYTES_PER_WORD) as u32;
            }
        }
        (told.is_at_hand, told.is_unseen) = (at_hand * 2 >= all, unseen * 2 > all);
        let quoted: FxHashSet<u64> = match unread.is_empty() {
            true => FxHashSet::default(),
            false => words(&call.spelling).skip(1).map(|word| word.hash).collect(),
        };
        for line in ends(&unread) {
            let marked = words(line).map(|word| (word, quoted.contains(&word.hash)));
            let noted = marked.inspect(|&(word, is_quoted)| told.note(word, is_quoted));
            reading.line(&mut self.memory, noted);
        }
        self.passed_on = Some(reading.newcomers).filter(|it| it.len() < SHORTEST_LIST).unwrap_or_default();
        Told { share: reading.share, ..told }
    }
}

fn is_sentence(value: &str) -> bool {
    value.matches([' ', '\n']).nth(SENTENCE_GAPS - 1).is_some()
        || value.ends_with(['.', '!', '?', '。', '！', '？']) && value.len() > 2
        || value.chars().filter(|&c| Class::of_char(c).is_unspaced()).nth(SENTENCE_IDEOGRAPHS - 1).is_some()
}

/// A line of a listing without its number or rank: `12: `, `3. `, or a padded number and a tab.
fn without_number(line: &str) -> &str {
    let number = line.trim_ascii_start();
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    match rest.as_bytes() {
        _ if rest.len() == number.len() => line,
        [b':' | b'.' | b'-', b'0'..=b'9', ..] => line,
        [b':' | b'.' | b'-', ..] => &rest[1..],
        [b'\t', ..] if number.len() < line.len() => rest,
        _ => line,
    }
}

/// As much of the first and the last of `lines` as is read word by word.
fn ends<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    if lines.iter().map(|line| line.len()).sum::<usize>() <= 2 * END_BYTES {
        return lines.into();
    }
    let fit = |room: &mut usize, length: usize| {
        (*room > 0).then(|| std::mem::replace(room, room.saturating_sub(length + 1)))
    };
    let first = lines.iter().scan(END_BYTES, |room, line| Some(start_of(line, fit(room, line.len())?)));
    let last = lines.iter().rev().scan(END_BYTES, |room, line| {
        Some(&line[start_of(line, line.len().saturating_sub(fit(room, line.len())?)).len()..])
    });
    first.chain(last).collect()
}
