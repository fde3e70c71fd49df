//! Watches a reply as it streams, for the point where it stops saying anything new.
//!
//! `segments` cuts the text, `reader` reduces each segment to a few figures, chiefly the `novelty` of its words,
//! and `score` weighs those by `params`. docs/text-detectors.md goes through an example.

mod arguments;
mod copy;
mod counters;
mod explain;
mod form;
mod known;
mod novelty;
mod params;
mod passages;
mod reader;
mod score;
mod segments;
mod series;
mod tokens;

pub use explain::{Explanation, TraceStep, explain};
pub use form::Form;
pub use params::Params;
pub use reader::{Reader, Reading};
pub use score::{Rule, Score};

use super::Wanted;

use serde::Serialize;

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

/// A verdict, in UTF-16 offsets within the channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Runaway {
    /// Where the repetition began. The first copy lies before it.
    pub onset: usize,
    /// Where the verdict fell.
    pub offset: usize,
    /// Where the sound text ends: before the first copy, and before the near-copies that lead into the loop.
    pub sound_end: usize,
    /// The start and end of one copy of the repeated text, shortly before `offset`.
    pub copy: (usize, usize),
    /// Whether it is a list, a counter or data, which might be finite and intended.
    pub is_doubtful: bool,
    /// The rule that gave it.
    pub rule: Rule,
    /// What the text was made of.
    pub form: Form,
}

impl Runaway {
    /// Why the verdict fell, in one line of English that quotes nothing.
    pub fn reason(&self) -> String {
        let form = match self.form {
            Form::Prose => "prose",
            Form::Symbols => "symbols",
            Form::Code => "code",
            Form::Data => "data",
            Form::File => "arguments",
            Form::Calls => "calls",
        };
        let finding = match self.rule {
            Rule::Cycle => "only repeat earlier lines or sentences",
            Rule::Rehash => "mostly repeat earlier wording",
            Rule::StaleProse | Rule::StaleOutput => "bring almost no new words",
        };
        let doubt = if self.is_doubtful { "; this might be a finite list or data" } else { "" };
        format!(
            "{} characters of {form} from offset {} {finding}{doubt}",
            self.offset - self.onset,
            self.onset
        )
    }
}

/// A cycle longer than this is a passage that keeps coming back, not an entry of a series.
const LONGEST_ENTRY: usize = 2000;

/// Judges one channel of one reply. The verdict does not depend on how the text is chunked.
#[derive(Debug)]
pub struct StreamDetector {
    reader: Reader,
    score: Score,
    /// How far back the segment before last occurred.
    distance: usize,
}

impl StreamDetector {
    /// A detector that has read nothing. It allocates its tables when it first needs them.
    pub fn new(channel: Channel, leeway: impl Into<Leeway>) -> Self {
        Self { reader: Reader::new(channel), score: Score::new(channel, &leeway.into()), distance: 0 }
    }

    /// Reads the next chunk. A detector that has given a verdict is spent.
    pub fn push(&mut self, chunk: &[u16]) -> Option<Runaway> {
        self.watch(chunk, |_, _| ())
    }

    /// Like `push`, and shows `observe` each segment with the score after it.
    #[inline]
    fn watch(&mut self, mut chunk: &[u16], mut observe: impl FnMut(&Reading, &Score)) -> Option<Runaway> {
        loop {
            let reading = self.reader.next(&mut chunk, &Params::DEFAULT)?;
            let rule = self.score.add(&reading, &Params::DEFAULT);
            observe(&reading, &self.score);
            if let Some(rule) = rule {
                return Some(self.verdict(rule, &reading));
            }
            self.distance = reading.distance;
        }
    }

    fn verdict(&self, rule: Rule, last: &Reading) -> Runaway {
        let stretch = self.score.stretch(rule);
        // Two segments in step are a cycle. Otherwise the order varies, and the last segment stands for the rest.
        let cycle = if last.distance == self.distance { last.distance } else { 0 };
        let length = last.period.map_or(cycle.max(last.end - last.start), usize::from);
        // A copy starts where the cycle does, not where the verdict happens to fall in it.
        let lag = if cycle > 0 && last.period.is_none() { (last.end - stretch.start) % length } else { 0 };
        let copy_end = (last.end - lag).max(length);
        Runaway {
            onset: stretch.start,
            offset: self.reader.offset(),
            sound_end: self.reader.sound_end(stretch.start.saturating_sub(if cycle > LONGEST_ENTRY {
                cycle
            } else {
                0
            })),
            copy: (copy_end - length, copy_end),
            is_doubtful: cycle <= LONGEST_ENTRY
                && last.form != Form::Calls
                && (stretch.entries > 0.0 || rule == Rule::StaleOutput),
            rule,
            form: last.form,
        }
    }
}
