//! Watches a reply as it streams, for the point where it stops saying anything new.
//!
//! `rows` cuts the text, `novelty` reads each row, `laps` relates it to the rows before, and `score` weighs that.
//! `exact` works beside them on the raw units. docs/text-detectors.md gives the rules.

mod counters;
mod exact;
mod explain;
mod form;
mod laps;
mod memory;
mod novelty;
mod phrases;
mod rows;
mod score;
mod tokens;
mod unescape;

use serde::Serialize;

use super::Wanted;
use exact::ExactRepeat;
pub use explain::{Explanation, TraceStep, explain};
use form::Form;
use laps::{Laps, Step};
use novelty::{Reading, Vocabulary};
use rows::Rows;
use score::Score;
use unescape::Unescape;

/// The part of a reply that a detector watches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    /// The model's thinking.
    Reasoning,
    /// What the user reads.
    Text,
    /// The raw JSON arguments of one tool call.
    Arguments,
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
    /// How many earlier attempts at this reply ended in a [doubtful](Runaway::is_doubtful) cut.
    pub doubtful_cuts: u32,
}

impl From<Evidence> for Leeway {
    fn from(evidence: Evidence) -> Self {
        Self { evidence, wanted: Wanted::default(), doubtful_cuts: 0 }
    }
}

/// A verdict, in UTF-16 units within the channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Runaway {
    /// Where the loop began.
    pub onset: usize,
    /// Where the verdict fell.
    pub offset: usize,
    /// Where the sound text ends: before the first copy, and before the near-copies that lead into the loop.
    pub sound_end: usize,
    /// The start and end of one copy of the repeated text, shortly before `offset`.
    pub copy: (usize, usize),
    /// Whether it is a list, a counter or data, which might be finite and intended.
    pub is_doubtful: bool,
}

impl Runaway {
    fn between(onset: usize, offset: usize) -> Self {
        Self { onset, offset, sound_end: onset, copy: (onset, offset), is_doubtful: false }
    }

    /// Why the verdict fell, in one line of English that quotes nothing.
    pub fn reason(&self) -> String {
        format!("{} characters repeat earlier text", self.offset - self.onset)
    }
}

/// Judges one channel of one reply. The verdict does not depend on how the text is chunked.
#[derive(Debug)]
pub struct StreamDetector {
    /// Present for arguments.
    unescape: Option<Unescape>,
    rows: Rows,
    vocabulary: Vocabulary,
    laps: Laps,
    score: Score,
    exact: ExactRepeat,
    offset: usize,
    row_start: usize,
    /// The start of the first repeated row since the last progress.
    onset: Option<usize>,
}

impl StreamDetector {
    /// A detector that has read nothing. It allocates its tables when it first needs them.
    pub fn new(channel: Channel, leeway: impl Into<Leeway>) -> Self {
        Self {
            unescape: (channel == Channel::Arguments).then(Unescape::default),
            rows: Rows::default(),
            vocabulary: Vocabulary::default(),
            laps: Laps::default(),
            score: Score::new(leeway.into().evidence),
            exact: ExactRepeat::default(),
            offset: 0,
            row_start: 0,
            onset: None,
        }
    }

    /// Reads the next chunk. A detector that has given a verdict is spent.
    pub fn push(&mut self, chunk: &[u16]) -> Option<Runaway> {
        // The earlier verdict must win, wherever the chunk ends.
        let exact = self.exact.push(chunk);
        let length = exact.map_or(chunk.len(), |verdict| verdict.offset - self.offset);
        self.read(&chunk[..length]).or(exact)
    }

    fn read(&mut self, mut chunk: &[u16]) -> Option<Runaway> {
        loop {
            let is_escaped = self.unescape.is_some_and(|unescape| unescape != Unescape::Outside);
            let skimmed = if is_escaped { 0 } else { self.rows.skim(chunk) };
            self.offset += skimmed;
            let (&raw, rest) = chunk[skimmed..].split_first()?;
            (chunk, self.offset) = (rest, self.offset + 1);
            let unit = self.unescape.as_mut().map_or(Some(raw), |unescape| unescape.read(raw));
            let Some(row) = unit.and_then(|unit| self.rows.push(unit)) else { continue };
            let mut reading = self.vocabulary.read(&row, self.offset);
            if self.unescape.is_some() {
                // Arguments carry files, and a file may hold anything.
                (reading.form, reading.weight) = (Form::Data, self.offset - self.row_start);
            }
            let (step, is_counting) = self.laps.step(&row, &reading);
            if let Some(verdict) = self.judge(&reading, step, is_counting) {
                return Some(verdict);
            }
        }
    }

    fn judge(&mut self, reading: &Reading, step: Step, is_counting: bool) -> Option<Runaway> {
        let start = std::mem::replace(&mut self.row_start, self.offset);
        self.onset = match step {
            Step::Progress => None,
            Step::Rewording => self.onset.filter(|_| !reading.form.is_structure()),
            _ => self.onset.or(Some(start)),
        };
        let onset = self.onset.unwrap_or(start);
        self.score.add(reading, step, is_counting).then_some(Runaway::between(onset, self.offset))
    }
}
