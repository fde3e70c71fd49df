//! What the guard does about a reply while it streams.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Guard;
use crate::config::Policy;
use crate::detect::text::{Channel, Runaway, StreamDetector};
use crate::incident::{Action, Incident, Span};
use crate::notice::{Finding, LOOP_QUOTE_UNITS};
use crate::quote::{block_quote, one_line_utf16};

/// A verdict falls within this many units of its onset, so this much is kept besides the carry-over.
const LONGEST_LOOP: usize = 32_000;

/// One channel of the reply. The arguments of all its calls form one, so that a flood of calls shows too.
#[derive(Debug)]
struct Watch {
    channel: Channel,
    detector: StreamDetector,
    tail: VecDeque<u16>,
    /// Units that have left `tail`.
    dropped: usize,
}

impl Watch {
    fn push(&mut self, units: &[u16], kept: usize) -> Option<Runaway> {
        let verdict = self.detector.push(units);
        // Stopping at the verdict makes the tail, and so the notice, the same under any chunking.
        let wanted = verdict
            .as_ref()
            .map_or(usize::MAX, |at| at.offset.saturating_sub(self.dropped + self.tail.len()));
        let units = &units[..units.len().min(wanted)];
        let skipped = units.len().saturating_sub(kept);
        let excess = (self.tail.len() + units.len() - skipped).saturating_sub(kept);
        self.tail.drain(..excess);
        self.tail.extend(&units[skipped..]);
        self.dropped += excess + skipped;
        verdict
    }

    /// Where the wording of the loop first stands. The onset is its first repeat, and handing the lap
    /// before that back to the model would start the loop again.
    fn first_lap(&mut self, onset: usize) -> usize {
        const PHRASE: usize = 8;
        let kept = self.tail.make_contiguous();
        let onset = onset.saturating_sub(self.dropped).min(kept.len());
        let mut recurs = FxHashMap::default();
        for phrase in kept.windows(PHRASE) {
            recurs.entry(phrase).and_modify(|recurs| *recurs = true).or_insert(false);
        }
        let last_unique = kept.windows(PHRASE).take(onset).rposition(|phrase| !recurs[phrase]);
        self.dropped + last_unique.map_or(0, |at| at + 1)
    }

    /// What was streamed from `start` to `end`, as far as it is kept, in whole characters.
    fn text(&self, start: usize, end: usize) -> Vec<u16> {
        let index = |position: usize| {
            let index = position.saturating_sub(self.dropped).min(self.tail.len());
            let splits_pair = index > 0 && (0xd800..0xdc00).contains(&self.tail[index - 1]);
            index - usize::from(splits_pair)
        };
        self.tail.range(index(start)..index(end)).copied().collect()
    }
}

/// The reply that is streaming.
#[derive(Debug, Default)]
pub(super) struct Attempt {
    watches: Vec<Watch>,
    has_verdict: bool,
}

impl Attempt {
    pub(super) fn has_verdict(&self) -> bool {
        self.has_verdict
    }

    fn watch(&mut self, policy: &Policy, channel: Channel) -> &mut Watch {
        let index = self.watches.iter().position(|watch| watch.channel == channel).unwrap_or_else(|| {
            let detector = StreamDetector::new(channel, policy.evidence());
            self.watches.push(Watch { channel, detector, tail: VecDeque::new(), dropped: 0 });
            self.watches.len() - 1
        });
        &mut self.watches[index]
    }
}

impl Guard {
    /// Takes the next piece of the reply. Raises `runaway-stream` at most once a request: a cut, or a
    /// stop when the retries are used up.
    pub fn stream(&mut self, policy: &Policy, channel: Channel, units: &[u16]) -> Option<Incident> {
        if self.is_off || !policy.config.cut_streams || self.attempt.has_verdict || units.is_empty() {
            return None;
        }
        let carry_over = policy.config.carry_over_chars as usize;
        let watch = self.attempt.watch(policy, channel);
        let Runaway { onset, offset } = watch.push(units, LONGEST_LOOP + carry_over)?;
        let sample_start = onset.max(watch.dropped);
        let sample =
            one_line_utf16(&watch.text(sample_start, offset.min(sample_start + 1000)), LOOP_QUOTE_UNITS);
        let first_lap = watch.first_lap(onset);
        let before = block_quote(&watch.text(first_lap.saturating_sub(carry_over), first_lap), carry_over);

        self.attempt = Attempt { watches: Vec::new(), has_verdict: true };
        self.counts.runaways += 1;
        let attempts = self.counts.runaways;
        let finding = Finding::Runaway { span: Span { channel, onset, offset }, sample, before, attempts };
        Some(if attempts > policy.config.cut_retries {
            self.stop(policy, finding)
        } else {
            self.raise(policy, finding, Action::Cut)
        })
    }
}
