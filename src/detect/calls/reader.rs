//! Reads a call and its result for what is new in them.

use std::ops::RangeInclusive;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::call::{Answer, Call, Effect, ToolKind};
use super::figures::{Figures, Movement};
use crate::detect::class::Class;
use crate::detect::hash::{hash, mix};
use crate::detect::novelty::{Memory, Phrase, Reading, SHORTEST_LIST, Share};
use crate::detect::words::{Form, Word, words};
use crate::quote::start_of;

/// A result up to this length is read word by word. Of a longer one, only lines that have not been seen are.
const SHORT_BYTES: usize = 2048;
/// The most that is read word by word at either end of those lines.
const END_BYTES: usize = 8 * 1024;
/// The most of a message or a result in which items are known. The host shows the model less of a result.
const LIST_BYTES: usize = 64 * 1024;
const SHORT_MESSAGE_BYTES: usize = 200;
const BYTES_PER_WORD: usize = 6;
/// An argument with this many blanks or Chinese characters says something. Another names something.
const SENTENCE_GAPS: usize = 3;
const SENTENCE_IDEOGRAPHS: usize = 7;
/// A task's number up to this may count its items. A larger one may be the first of so many.
const MOST_ITEMS: f32 = 1000.0;
const RANGES_KEPT: usize = 64;

/// The parts of the memory. Each tool's arguments have one more.
const HEARD: u64 = 1;
const LINES: u64 = 2;
const HANDLES: u64 = 3;
const REPORTS: u64 = 4;
/// Words that came as the only news of a result or a report.
const CRUMBS: u64 = 5;
/// A task that names `web001` may mean `web002` as well.
const FAMILIES: u64 = 6;

/// What is new in a result.
#[derive(Debug, Default)]
pub(super) struct Told {
    pub(super) share: Share,
    pub(super) failed: bool,
    /// Whether enough of it is new to be progress.
    pub(super) is_news: bool,
    /// Whether this call has never returned it: to the letter, and whatever the order and the numbers.
    pub(super) is_new: bool,
    pub(super) is_new_wording: bool,
    /// Whether most of it has been seen since the last change, and whether most of its lines never have.
    pub(super) is_at_hand: bool,
    pub(super) is_unseen: bool,
    pub(super) figures: Figures,
    pub(super) movement: Movement,
    pub(super) wording: u64,
    /// Equal for results that are equal to the letter.
    pub(super) print: u64,
    /// Its ids, numbers and numbered names.
    handles: Vec<Word>,
}

impl Told {
    /// Whether it says no more than "done", "no" or "nothing there".
    pub(super) fn is_brief(&self) -> bool {
        self.share.total < 16
    }

    /// It is what its call returned last time, however much of that the memory has lost to other large results.
    pub(super) fn mark_as_known(&mut self) {
        self.share = Share { total: self.share.total, ..Share::default() };
        (self.is_news, self.is_new, self.is_new_wording) = (false, false, false);
    }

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
    /// Whether one of them has not been given before, to the letter.
    pub(super) has_other_text: bool,
    /// Whether a short argument, such as a path, names something for the first time.
    pub(super) has_new_name: bool,
    /// Whether it takes up, for the first time, a name or number from the task or a result.
    pub(super) is_listed: bool,
    /// Whether it has more than one new word or number, or takes up one that came among others.
    pub(super) is_ample: bool,
    /// Whether it takes up a handle that a repeated call has given, or that the call before it has passed on.
    pub(super) has_handle: bool,
    /// Whether it differs from an earlier call in its numbers alone.
    pub(super) is_renumbered: bool,
    /// Equal for such calls.
    pub(super) series: u64,
    pub(super) is_new_path: bool,
    pub(super) is_new_file_name: bool,
    /// Whether it replaces the file that the call before it wrote.
    pub(super) rewrites: bool,
}

impl Asked {
    pub(super) fn has_new_words(&self) -> bool {
        self.has_new_name || self.text.fresh > 0
    }
}

/// What bears on a call from the one before it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Last {
    pub(super) series: u64,
    pub(super) failed: bool,
    pub(super) written: Option<(u64, u64)>,
}

/// All that an agent has heard and asked.
#[derive(Debug, Default)]
pub(super) struct Reader {
    memory: Memory<14_336>,
    /// The numbers that the task's items may have: up to a count, or from a first one on.
    items: Vec<RangeInclusive<f32>>,
    /// The few new words of the latest result.
    passed_on: Vec<u64>,
}

impl Reader {
    /// To the next task all is new again, but it may take up a list that this one has heard.
    pub(super) fn for_next_task(mut self) -> Self {
        self.memory.turn_page();
        Self { passed_on: Vec::new(), ..self }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.memory.is_blank()
    }

    pub(super) fn overhear(&mut self, text: &str) {
        self.hear(text, HEARD);
    }

    pub(super) fn task(&mut self, text: &str) {
        self.overhear(text);
        let earlier = std::mem::take(&mut self.items);
        for word in words(start_of(text, 2 * END_BYTES)) {
            if let Form::Numbered(family) = word.form {
                self.memory.learn(FAMILIES, family.into());
            } else if let Some(number) = word.value().filter(|&number| !self.is_item(number)) {
                self.items.truncate(RANGES_KEPT);
                self.items.push(if number <= MOST_ITEMS {
                    0.0..=number
                } else {
                    number..=number + MOST_ITEMS
                });
            }
        }
        // "Go on" means the same items.
        if self.items.is_empty() {
            self.items = earlier;
        }
    }

    fn is_item(&self, number: f32) -> bool {
        self.items.iter().any(|range| range.contains(&number))
    }

    /// Reads what another agent or a job reports.
    pub(super) fn report(&mut self, text: &str) -> Share {
        // To say a short message back is not to work through a list.
        if text.len() > SHORT_MESSAGE_BYTES {
            self.overhear(text);
        }
        self.hear(text, REPORTS)
    }

    fn hear(&mut self, text: &str, space: u64) -> Share {
        let mut reading = Reading::new(space);
        for line in start_of(text, LIST_BYTES).lines() {
            let marked: Vec<_> =
                words(line).map(|word| (word, self.memory.knows(HANDLES, word.hash))).collect();
            reading.line(&mut self.memory, marked);
        }
        self.note_crumb(&reading);
        reading.share
    }

    fn note_crumb(&mut self, reading: &Reading) {
        if let [crumb] = reading.newcomers[..] {
            self.memory.learn(CRUMBS, crumb);
        }
    }

    /// Learns the names in a long result, any of which may be an item. Its phrases would crowd out too much.
    fn skim(&mut self, text: &str) {
        for line in start_of(text, LIST_BYTES).lines() {
            let (mut phrase, is_ascii) = (Phrase::default(), line.is_ascii());
            for word in words(line) {
                self.memory.learn(HEARD, word.hash);
                if !is_ascii {
                    self.memory.learn(HEARD, phrase.add(word));
                }
            }
        }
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
            Form::Id | Form::Numbered(_) if names > 2 => true,
            _ => call.effect > Effect::Reads && !call.values.is_empty() && told.handles.len() <= 3,
        };
        told.handles.iter().filter(is_made_up).for_each(|word| _ = self.memory.learn(HANDLES, word.hash));
    }

    /// Reads the arguments of a call that has not been made before.
    pub(super) fn arguments(&mut self, call: &Call, last: Last) -> Asked {
        let rewrites = call.saves && last.written == call.path;
        let mut asked = Asked { series: call.tool, rewrites, ..Asked::default() };
        let (mut text, mut names) = (Reading::new(call.tool), Reading::new(call.tool));
        let (mut line_words, mut listed, mut is_passed_on) = (Vec::new(), 0, false);
        for value in &call.values {
            let is_text = match call.kind {
                _ if call.path.is_some_and(|(path, _)| path == hash(value)) => false,
                ToolKind::Shell | ToolKind::Program | ToolKind::Editor => value.parse::<u32>().is_err(),
                _ => is_sentence(value),
            };
            asked.has_other_text |= is_text && self.memory.learn(call.tool, hash(value));
            for line in value.lines() {
                line_words.clear();
                line_words.extend(words(line));
                let mut phrase = Phrase::default();
                for &word in &line_words {
                    asked.series = mix(asked.series, if word.form == Form::Plain { word.hash } else { 0 });
                    let (knows, phrase) = (|space, hash| self.memory.knows(space, hash), phrase.add(word));
                    let recalls = |space, hash| self.memory.recalls(space, hash);
                    if knows(call.tool, word.hash) {
                        // A name may be made of parts that are all known, as `eu/billing` and most Chinese ones are.
                        listed += u32::from(!knows(call.tool, phrase) && recalls(HEARD, phrase));
                    } else if knows(HANDLES, word.hash) {
                        asked.has_handle = true;
                    } else {
                        asked.has_new_name |= !is_text && word.value().is_none() && word.form != Form::Clock;
                        let is_item = word.value().is_some_and(|number| self.is_item(number));
                        let is_heard = recalls(HEARD, word.hash);
                        let is_kin =
                            matches!(word.form, Form::Numbered(family) if recalls(FAMILIES, family.into()));
                        listed += u32::from(is_item || is_heard || is_kin);
                        asked.is_ample |= is_item || is_heard && !knows(CRUMBS, word.hash);
                        is_passed_on |= !is_item && self.passed_on.contains(&word.hash);
                    }
                }
                let reading = if is_text { &mut text } else { &mut names };
                reading.line(&mut self.memory, line_words.iter().map(|&word| (word, false)));
            }
        }
        // A list has an end. A chain, in which each call gets the next one's argument, may have none.
        let is_chained = is_passed_on && (last.failed || last.series == asked.series);
        asked.has_handle |= is_chained;
        // Another name makes new phrases with the two words on either side.
        asked.is_listed = listed > u32::from(is_chained) && text.share.rephrased <= listed + 4;
        asked.is_ample |= text.share.is_ample() || names.share.is_ample();
        if let Some((path, name)) = call.path {
            asked.is_new_path = self.memory.learn(call.tool, mix(path, 0));
            asked.is_new_file_name = self.memory.learn(!call.tool, name);
        }
        Asked { text: text.share, is_renumbered: !self.memory.learn(call.tool, asked.series), ..asked }
    }

    /// Reads the result of the call with this `identity`. `era` differs whenever an old one is worth having again.
    pub(super) fn result(&mut self, call: &Call, identity: u64, answer: Answer, era: u64) -> Told {
        let Answer { text, failed, exit_code } = answer;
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
        let mut quoted =
            FxHashSet::with_capacity_and_hasher(call.spelling.len() / BYTES_PER_WORD, FxBuildHasher);
        quoted.extend(words(&call.spelling).skip(1).map(|word| word.hash));
        for line in ends(&unread) {
            let marked = words(line).map(|word| (word, quoted.contains(&word.hash)));
            let noted = marked.inspect(|&(word, is_quoted)| told.note(word, is_quoted));
            reading.line(&mut self.memory, noted);
        }
        if unseen > 2 * END_BYTES {
            self.skim(&text);
        }
        self.note_crumb(&reading);
        self.passed_on = Some(reading.newcomers).filter(|it| it.len() < SHORTEST_LIST).unwrap_or_default();
        let (share, status) = (reading.share, mix(exit_code as u64, failed.into()));
        let is_news = match call.kind {
            ToolKind::Delegate => share.is_news_as_prose(),
            // A failure needs more than one word, which may be a name that it has made up.
            _ => share.is_news_as_data(0.15, if failed { 3.0 } else { 1.0 }),
        };
        let print = hash(&text) ^ status;
        let [is_new, is_new_wording] =
            [print, told.wording ^ status].map(|it| self.memory.learn(identity, it));
        Told { share, failed, is_news, is_new, is_new_wording, print, ..told }
    }
}

fn is_sentence(value: &str) -> bool {
    value.matches([' ', '\n']).nth(SENTENCE_GAPS - 1).is_some()
        || value.chars().filter(|&c| Class::of_char(c).is_unspaced()).nth(SENTENCE_IDEOGRAPHS - 1).is_some()
}

/// A line of a listing without its number or rank: `12: `, `3. `, or a padded number and a tab. `007.sql` is a name.
fn without_number(line: &str) -> &str {
    let number = line.trim_ascii_start();
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    match rest.as_bytes() {
        [b':' | b'.' | b'-', b'0'..=b'9', ..] => line,
        [b'.' | b'-', ..] if !number.contains(' ') && number.contains('.') => line,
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
