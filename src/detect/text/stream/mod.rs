//! Watches a reply as it streams, for the point where it stops saying anything new.
//!
//! `tokens` reads the text, `meters` keeps six measures of it, and `limits` says how high each may go. `reply` gives
//! each channel and each call a detector of its own. docs/text-detectors.md explains the measures.

mod explain;
mod limits;
mod meters;
mod reply;
mod runs;
mod seen;
mod sentences;
mod tokens;

pub use explain::{Explanation, TraceStep, explain};
pub use limits::Leeway;
pub use reply::{Piece, ReplyDetector};

use std::cell::LazyCell;

use serde::Serialize;

use self::limits::{MEASURES, Measure};
use self::meters::Meters;
use crate::detect::overlap::PhraseSet;
use crate::quote::{floor_boundary, masked_part, sentences};

/// The characters before a verdict from which it quotes.
const KEPT: usize = 48_000;
/// Enough of a loop to know its wording again.
const WORDING: usize = 4000;

/// The part of a reply that a detector watches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    /// The model's thinking.
    Reasoning,
    /// What the user reads.
    Text,
    /// The raw JSON arguments of its calls, one after another.
    Arguments,
}

/// A verdict, in UTF-16 offsets within the channel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Runaway {
    /// Where the repetition began. The first copy lies before it.
    pub onset: usize,
    /// Where the verdict fell.
    pub offset: usize,
    /// Where the sound text ends: before the first copy, and before the near-copies that lead into the loop.
    pub sound_end: usize,
    /// One copy of the repeated text, with its secrets masked.
    pub sample: String,
    /// The end of the repetition.
    pub wording: Vec<u16>,
    /// What the repetition is made of, in a few words of English.
    pub finding: &'static str,
}

impl Runaway {
    /// Why the verdict fell, in one line of English that quotes nothing.
    pub fn reason(&self) -> String {
        format!("{} characters from offset {} are {}", self.offset - self.onset, self.onset, self.finding)
    }
}

/// Judges one text. The verdict does not depend on how the text is chunked.
#[derive(Debug)]
pub struct StreamDetector {
    leeway: Leeway,
    limits: [u32; 6],
    least_in_cycle: u32,
    /// Most replies and calls end before they weigh as much as a limit, and are never read.
    weight_to_go: u32,
    meters: LazyCell<Meters>,
    /// The end of the text, which starts at offset `dropped`.
    tail: Vec<u16>,
    dropped: usize,
    /// Where in `tail` the next step starts.
    read: usize,
}

impl StreamDetector {
    /// A detector that has read nothing.
    pub fn new(channel: Channel, leeway: Leeway) -> Self {
        let ((limits, least_in_cycle), meters) = (leeway.limits(channel), LazyCell::default());
        let weight_to_go = limits.into_iter().min().unwrap_or(0);
        Self { leeway, limits, least_in_cycle, weight_to_go, meters, tail: Vec::new(), dropped: 0, read: 0 }
    }

    /// Reads the next chunk. A detector that has given a verdict is spent.
    pub fn push(&mut self, chunk: &[u16]) -> Option<Runaway> {
        chunk.chunks(KEPT / 4).find_map(|block| self.read(block))
    }

    fn read(&mut self, block: &[u16]) -> Option<Runaway> {
        if self.read > KEPT + KEPT / 4 {
            let excess = self.read - KEPT;
            self.tail.drain(..excess);
            (self.dropped, self.read) = (self.dropped + excess, KEPT);
        }
        self.tail.extend_from_slice(block);
        let weighed = block.iter().take(self.weight_to_go.div_ceil(tokens::LETTER) as usize);
        self.weight_to_go = self.weight_to_go.saturating_sub(weighed.map(tokens::most_weight).sum());
        if self.weight_to_go == 0 { self.catch_up() } else { None }
    }

    fn catch_up(&mut self) -> Option<Runaway> {
        // At once, since the WebAssembly build copies a growing buffer a byte at a time.
        self.tail.reserve((KEPT + KEPT / 2).saturating_sub(self.tail.len()));
        while let Some(text) = self.tail[self.read..].first_chunk() {
            let start = self.dropped + self.read;
            self.read = self.meters.read(text, start, self.least_in_cycle) - self.dropped;
            for (at, meter) in self.meters.all().into_iter().enumerate() {
                if meter.level >= self.limits[at] && !self.is_excused(MEASURES[at].0) {
                    return Some(self.verdict(MEASURES[at].0, start + text.len()));
                }
            }
        }
        None
    }

    #[cold]
    fn is_excused(&self, measure: Measure) -> bool {
        let Self { meters, leeway, .. } = self;
        let keeps_differing = meters.sentences.unvaried < self.limits[Measure::Flood as usize];
        let characters = self.dropped + self.read - meters.all()[measure as usize].start;
        measure != Measure::Cycle && keeps_differing && meters.length < leeway.spared_length()
            || leeway.calls_for(measure, meters.copies(measure).0, characters)
    }

    /// The measure that is nearest to its limit: how near, in percent, and what it finds.
    fn evidence(&mut self) -> (u32, &'static str) {
        self.catch_up();
        let percent = |at: usize| (self.meters.all()[at].level / (self.limits[at] / 100), MEASURES[at].1);
        (0..MEASURES.len()).map(percent).max().unwrap_or_default()
    }

    /// It took the text up to `offset`, which is a little more than has been read.
    fn verdict(&self, measure: Measure, offset: usize) -> Runaway {
        let (onset, read) = (self.meters.all()[measure as usize].start, self.dropped + self.read);
        // However much more the tail holds, so that chunking makes no difference.
        let first = read.saturating_sub(KEPT);
        let text = &self.tail[first - self.dropped..self.read];
        let within = |at: usize| floor_boundary(text, at.saturating_sub(first));
        let period = self.meters.copies(measure).1;
        let first_copy = onset.saturating_sub(period.unwrap_or(0));
        let sound_end = first_copy.min(first) + sound_length(text, within(first_copy), within(onset));
        let (start, end) = match period {
            Some(period) => {
                let end = read - (read - sound_end.max(first_copy)) % period;
                (end.saturating_sub(period), end)
            }
            None if measure == Measure::Chain => (onset, read),
            None => self.meters.sentences.last,
        };
        let sample = masked_part(text, within(start)..within(end));
        let wording = text[within(onset.max(read.saturating_sub(WORDING)))..].to_vec();
        Runaway { onset, offset, sound_end, sample, wording, finding: MEASURES[measure as usize].1 }
    }
}

/// How much of `text` comes before a loop whose first copy lies from `start` to `onset`. The sentences that lead
/// into it with its wording belong to it. One that merely ends as the loop does is kept whole.
fn sound_length(text: &[u16], start: usize, onset: usize) -> usize {
    let (looping, whole) = (PhraseSet::of(&text[start..]), String::from_utf16_lossy(&text[..onset]));
    let mut ends = vec![0];
    for (_, sentence) in sentences(&whole) {
        let from = ends[ends.len() - 1];
        let end = from + sentence.encode_utf16().count();
        ends.extend((from < start).then_some(if end < onset { end } else { start }));
    }
    ends.windows(2).rfind(|it| !looping.covers(&text[it[0]..it[1]])).map_or(0, |it| it[1])
}
