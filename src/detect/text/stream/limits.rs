//! The measures, and how much room a reply gets on each.

use super::Channel;
use super::tokens::LETTER;
use crate::detect::text::Wanted;

/// One way to tell that a stream says nothing new. docs/text-detectors.md defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    Cycle,
    Counter,
    Flood,
    Rehash,
    Template,
    Chain,
}

/// In their order: what each finds, and the letters at which it cuts a reply and a call's arguments, which may hold any file.
pub(super) const MEASURES: [(Measure, &str, [u32; 2]); 6] = [
    (Measure::Cycle, "copies of one passage", [750, 6000]),
    (Measure::Counter, "copies of one passage with other numbers", [5000, 40_000]),
    (Measure::Flood, "the same few lines or sentences", [900, 7200]),
    (Measure::Rehash, "the same phrases", [700, 7200]),
    (Measure::Template, "the same phrases around a few new words", [45_000, 45_000]),
    (Measure::Chain, "words without punctuation", [2200, 6000]),
];

/// All that decides how much repetition one reply may hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leeway {
    /// What the preset multiplies the limits by.
    pub room: f32,
    /// What the task calls for.
    pub wanted: Wanted,
    /// How many attempts at this reply have been cut.
    pub cuts: u32,
    /// How many retries it may have.
    pub retries: u32,
}

/// The last retry has so many times the room of the first attempt.
const LAST_RETRY_ROOM: f32 = 5.0;
/// The characters that the last retry may have while its lines keep differing, with room for a call's other arguments.
const LAST_RETRY_LENGTH: f32 = 260_000.0;
/// The characters from which a cycle is cut, however little they weigh.
const LONGEST_CYCLE: u32 = 20_000;
/// The characters that one requested item accounts for, that one item of a list does, and that all together do.
const ASKED_ITEM: usize = 400;
const LISTED_ITEM: usize = 40;
const MOST_WANTED: usize = 1_000_000;
/// The characters that requested copies may take however few they are.
const ASKED_COPIES: usize = 40_000;

impl Leeway {
    /// From 0 on the first attempt to 1 on the last retry.
    fn progress(&self) -> f32 {
        (self.cuts as f32 / self.retries.max(1) as f32).min(1.0)
    }

    /// `first` is a limit of the balanced preset on the first attempt.
    pub(super) fn scaled(&self, first: usize) -> usize {
        (first as f32 * self.room * (1.0 + (LAST_RETRY_ROOM - 1.0) * self.progress())) as usize
    }

    /// The weight at which each measure cuts, and the least that a character of a cycle weighs.
    pub(super) fn limits(&self, channel: Channel) -> ([u32; 6], u32) {
        let first =
            MEASURES.map(|(.., letters)| letters[usize::from(channel == Channel::Arguments)] * LETTER);
        (
            first.map(|limit| self.scaled(limit as usize) as u32),
            first[Measure::Cycle as usize] / LONGEST_CYCLE,
        )
    }

    /// The characters up to which only exact repetition is cut.
    pub(super) fn spared_length(&self) -> usize {
        (LAST_RETRY_LENGTH * self.progress() * self.progress()) as usize
    }

    /// Whether the task calls for so many `copies`, which take so many `characters`.
    pub(super) fn calls_for(&self, measure: Measure, copies: usize, characters: usize) -> bool {
        let (asked, listed) = (self.wanted.asked() as usize, self.wanted.listed() as usize);
        let (items, room) = match measure {
            Measure::Cycle => (asked, (asked * ASKED_ITEM).max(ASKED_COPIES)),
            _ => (asked.max(listed), (asked * ASKED_ITEM).max(listed * LISTED_ITEM)),
        };
        copies <= items && characters <= room.min(MOST_WANTED)
    }
}
