//! The measures, and how much room a reply gets on each.

use super::Channel;
use super::tokens::LETTER;
use crate::detect::text::Wanted;

/// One way to tell that a stream says nothing new. docs/text-detectors.md defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    /// One passage, copied exactly.
    Cycle,
    /// One passage, copied with other numbers.
    Counter,
    /// A few lines or sentences, in any order.
    Flood,
    /// Prose that has run out of new things to say.
    Rehash,
    /// The same phrases, around a few new words.
    Template,
    /// Words without punctuation.
    Chain,
}

impl Measure {
    pub(super) const ALL: [Self; 6] =
        [Self::Cycle, Self::Counter, Self::Flood, Self::Rehash, Self::Template, Self::Chain];

    /// The weight that cuts a reply, or a call's arguments, which may hold any file.
    fn weight(self, channel: Channel) -> u32 {
        let letters = match self {
            Self::Cycle => [750, 6000],
            Self::Counter => [5000, 40_000],
            Self::Flood => [900, 7200],
            Self::Rehash => [700, 7200],
            Self::Template => [45_000, 45_000],
            Self::Chain => [2200, 6000],
        };
        letters[usize::from(channel == Channel::Arguments)] * LETTER
    }

    pub(super) fn finding(self) -> &'static str {
        match self {
            Self::Cycle => "copies of one passage",
            Self::Counter => "copies of one passage with other numbers",
            Self::Flood => "the same few lines or sentences",
            Self::Rehash => "the same phrases",
            Self::Template => "the same phrases around a few new words",
            Self::Chain => "words without punctuation",
        }
    }
}

/// How much evidence a verdict takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// The aggressive preset.
    Less,
    /// The balanced preset.
    Normal,
    /// The conservative preset.
    More,
}

/// All that decides how much repetition one reply may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leeway {
    /// The preset.
    pub evidence: Evidence,
    /// What the task calls for.
    pub wanted: Wanted,
    /// How many attempts at this reply have been cut.
    pub cuts: u32,
    /// How many retries it may have.
    pub retries: u32,
}

impl From<Evidence> for Leeway {
    fn from(evidence: Evidence) -> Self {
        Self { evidence, wanted: Wanted::default(), cuts: 0, retries: 0 }
    }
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

/// The least that a character of a cycle weighs.
pub(super) fn least_in_cycle(channel: Channel) -> u32 {
    Measure::Cycle.weight(channel) / LONGEST_CYCLE
}

impl Leeway {
    /// From 0 on the first attempt to 1 on the last retry.
    fn progress(&self) -> f32 {
        (self.cuts as f32 / self.retries.max(1) as f32).min(1.0)
    }

    /// `first` is a limit of the balanced preset on the first attempt.
    pub(super) fn scaled(&self, first: usize) -> usize {
        let preset = match self.evidence {
            Evidence::Less => 0.7,
            Evidence::Normal => 1.0,
            Evidence::More => 2.0,
        };
        (first as f32 * preset * (1.0 + (LAST_RETRY_ROOM - 1.0) * self.progress())) as usize
    }

    /// The weight at which `measure` cuts.
    pub(super) fn limit(&self, measure: Measure, channel: Channel) -> u32 {
        self.scaled(measure.weight(channel) as usize) as u32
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
