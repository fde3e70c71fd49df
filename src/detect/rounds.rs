//! Finds turns that keep following one another, without a person and without bringing anything new.

use std::fmt;
use std::sync::LazyLock;

use regex::bytes::Regex;
use rustc_hash::FxHashSet;

use super::calls::{Call, ToolKind};
use super::hash::mix;
use super::novelty::{Memory, Reading};
use super::replies::Recurrence;
use super::words::{Form, words};

/// An injected message of this many bytes explains something. A shorter one only says "go on".
const REJECTION_BYTES: usize = 80;
const COMPARED_UNITS: usize = 8 * 1024;
/// An answer with this much that is new is a piece of work.
const PIECE_WORDS: u32 = 60;
/// A text in which one word in this many speaks of being stuck is about that.
const WORDS_PER_EXCUSE: u32 = 30;

/// Ways to say that nothing is happening. They never make a round idle: they only ask more new text of it.
/// Without them a run of well-varied excuses looks like a run of short answers, and lasts some ten rounds longer.
static EXCUSE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?xi-u) \b (?: a?wait\w* | block\w* | stuck | stalled | idle | paus\w+ | pending | hold(?:ing)? | stand(?:ing)? \ ? by
        | still | yet | until | remains? | unchanged | nothing | no \ (?: change | progress | new\w* | further | update | way )s?
        | cannot | can't | unable | without | unavailable | unreachable | offline | missing | proceed | once \ you ) \b
        | 等 | 待命 | 停在 | 障碍 | 搁置 | 照旧 | 同前 | 同上 | 不了 | 无事 | 仍 | 依然 | 依旧 | 还是 | 尚未 | 暂 | 无法 | 不能 | 没有 | 阻 | 卡 | 缺 | 不可用",
    )
    .expect("a valid pattern")
});

/// What a turn brought, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Yield {
    /// Nothing.
    #[default]
    Nothing,
    /// Nothing, but it was no idle round: it answered news, waited, or may have changed something.
    Excused,
    /// A short answer in mostly new words. It may be the next piece of the work, or a well-turned excuse.
    Little,
    /// A person started it, a call made progress, or its answer has a good deal of new text.
    Progress,
}

/// The turns of one agent.
#[derive(Debug, Default)]
pub struct Rounds {
    memory: Memory<2048>,
    /// What the current turn has brought so far.
    brought: Yield,
    has_calls: bool,
    /// Whether a call that is no poll has brought nothing.
    has_looked_in_vain: bool,
    /// The injected text that has started the current turn, and the one before.
    prompts: [Option<u64>; 2],
    /// Whether a job or an agent has started the turn with nothing new.
    has_old_report: bool,
    /// One bit for each of the last eight answers, set if it spoke of being stuck.
    excuses: u8,
    idle: u32,
    verbatim: u32,
    /// Whether the last answer brought something by itself, until that has been asked.
    is_new_by_text: bool,
    /// The answer of a turn that made progress anyway. If a person writes next, it is never needed.
    unread: Option<Answer>,
}

/// The last reply of a turn, and what is known against it.
#[derive(Debug)]
struct Answer {
    text: Vec<u16>,
    is_rejected: bool,
    has_looked_in_vain: bool,
    /// As in [`Rounds`].
    excuses: u8,
}

impl Answer {
    /// What it brings by itself.
    fn read(&mut self, memory: &mut Memory<2048>) -> Yield {
        let (mut reading, mut distinct) = (Reading::new(0), FxHashSet::default());
        let text = String::from_utf16_lossy(&self.text);
        for line in text.lines() {
            reading.line(
                memory,
                words(line).inspect(|word| _ = distinct.insert(word.hash)).map(|word| (word, false)),
            );
        }
        let share = reading.share;
        let has_words = |least, percent| {
            let news = share.fresh + share.figures;
            news >= least && news * 100 >= distinct.len() as u32 * percent
        };
        let has_phrases = |percent| {
            let news = share.total - share.known;
            news >= PIECE_WORDS && news * 100 >= share.total * percent
        };
        let is_excuse = EXCUSE.find_iter(text.as_bytes()).count() as u32 * WORDS_PER_EXCUSE >= share.total;
        self.excuses = self.excuses << 1 | u8::from(is_excuse);
        // Among excuses, an answer without their usual words is most likely one more.
        let is_doubtful = self.is_rejected || is_excuse || self.excuses.count_ones() >= 2;
        if has_phrases(if is_doubtful { 90 } else { 60 }) {
            Yield::Progress
        } else if !is_doubtful && !self.has_looked_in_vain && (has_words(1, 60) || has_words(8, 40)) {
            Yield::Little
        } else {
            Yield::Nothing
        }
    }
}

/// A turn that is over. Both counts include the turn before the first idle one, whose words they repeat.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    /// What it brought.
    pub brought: Yield,
    /// Turns that brought nothing, however they were worded.
    pub idle: u32,
    /// Turns in a row that made no call, and repeated earlier text and reasoning word for word.
    pub verbatim: u32,
}

impl fmt::Display for Round {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.brought {
            Yield::Nothing => write!(out, "round {} with nothing new", self.idle),
            Yield::Excused => out.write_str("nothing new, but its round answered news, waited or acted"),
            Yield::Little => out.write_str("short, but in new words"),
            Yield::Progress => out.write_str("its round was asked for, or made progress"),
        }
    }
}

impl Rounds {
    /// Notes that the current turn has brought at least this much.
    pub fn credit(&mut self, brought: Yield) {
        self.brought = self.brought.max(brought);
    }

    /// Counts idle rounds afresh.
    pub fn restart_counts(&mut self) {
        (self.idle, self.verbatim) = (0, 0);
    }

    /// Whether the current turn has a reason to say what the last one said.
    pub fn is_excused(&self) -> bool {
        self.brought == Yield::Excused
    }

    /// Takes injected text that is neither news nor a goal's prompt, and returns a hash of its wording.
    pub fn injected(&mut self, blocks: &[impl AsRef<str>]) -> u64 {
        let blocks = || blocks.iter().map(AsRef::as_ref);
        let plain = blocks().flat_map(words).filter(|word| word.form == Form::Plain);
        let wording = plain.fold(0, |all, word| mix(all, word.hash));
        if blocks().map(str::len).sum::<usize>() >= REJECTION_BYTES {
            self.prompts[0] = Some(mix(self.prompts[0].unwrap_or(0), wording));
        }
        wording
    }

    /// Notes that a job or an agent has reported. To hear it out is no idle round, even if it is no news.
    pub fn heard_report(&mut self, is_new: bool) {
        self.has_old_report = !is_new && self.brought == Yield::Nothing;
        self.credit(Yield::Excused);
    }

    /// Takes what a call has brought.
    pub fn call_returned(&mut self, brought: Yield, call: &Call) {
        // To answer nothing new with nothing new is how two agents keep each other going.
        if call.kind == ToolKind::Delegate && std::mem::take(&mut self.has_old_report) {
            self.brought = Yield::Nothing;
        }
        self.has_old_report &= brought == Yield::Nothing;
        self.credit(brought);
        self.has_calls = true;
        self.has_looked_in_vain |= brought == Yield::Nothing && !call.polls;
    }

    /// Takes a reply. One without calls ends its turn.
    pub fn replied(&mut self, text: &[u16], makes_calls: bool, recurrence: Recurrence) -> Option<Round> {
        self.has_calls |= makes_calls;
        (!makes_calls).then(|| self.end(&text[..text.len().min(COMPARED_UNITS)], recurrence))
    }

    /// Whether the last answer brought something by itself. It says so once.
    pub fn take_answer_news(&mut self) -> bool {
        let is_new =
            self.unread.take().is_some_and(|mut answer| answer.read(&mut self.memory) >= Yield::Little);
        is_new | std::mem::take(&mut self.is_new_by_text)
    }

    fn end(&mut self, text: &[u16], recurrence: Recurrence) -> Round {
        let (by_events, has_calls) = (std::mem::take(&mut self.brought), std::mem::take(&mut self.has_calls));
        let [prompt, last_prompt] = self.prompts;
        (self.prompts, self.has_old_report) = ([None, prompt], false);
        self.is_new_by_text = self.take_answer_news();
        let mut answer = Answer {
            text: text.into(),
            // When answer after answer gets the same long message back, none of them was accepted.
            is_rejected: !has_calls && prompt.is_some() && (prompt == last_prompt || self.idle <= 1),
            has_looked_in_vain: std::mem::take(&mut self.has_looked_in_vain),
            excuses: self.excuses,
        };
        let brought = if by_events == Yield::Progress {
            self.unread = Some(answer);
            by_events
        } else {
            let by_text = answer.read(&mut self.memory);
            self.is_new_by_text |= by_text >= Yield::Little;
            self.excuses = answer.excuses;
            by_events.max(by_text)
        };
        if brought == Yield::Progress {
            self.excuses = 0;
        }
        self.idle = match brought {
            Yield::Nothing => self.idle + 1,
            Yield::Excused => self.idle.max(1),
            Yield::Little => self.idle.saturating_sub(1).max(1),
            Yield::Progress => 1,
        };
        self.verbatim = match by_events {
            _ if has_calls || recurrence.new_text || recurrence.new_reasoning => 1,
            Yield::Nothing => self.verbatim + 1,
            Yield::Excused => self.verbatim.max(1),
            Yield::Little | Yield::Progress => 1,
        };
        Round { brought, idle: self.idle, verbatim: self.verbatim }
    }
}
