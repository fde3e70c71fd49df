//! What the guard does about a reply while it streams.

use super::tail::Tail;
use super::{Guard, Verdict};
use crate::config::Policy;
use crate::detect::text::{Channel, Leeway, Runaway, StreamDetector};
use crate::incident::{Action, Span};
use crate::notice::{Cut, Finding, LOOP_QUOTE_UNITS};
use crate::quote::one_line;

/// Enough of a loop to know its wording again.
const WORDING_UNITS: usize = 4000;

/// One channel of the reply. The arguments of all its calls form one, so that a flood of calls shows too.
#[derive(Debug)]
struct Watch {
    channel: Channel,
    detector: StreamDetector,
    tail: Tail,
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

    fn watch(&mut self, leeway: Leeway, channel: Channel) -> &mut Watch {
        let index = self.watches.iter().position(|watch| watch.channel == channel).unwrap_or_else(|| {
            let detector = StreamDetector::new(channel, leeway);
            self.watches.push(Watch { channel, detector, tail: Tail::default() });
            self.watches.len() - 1
        });
        &mut self.watches[index]
    }
}

impl Guard {
    /// How much repetition the next reply is allowed.
    pub fn leeway(&self, policy: &Policy) -> Leeway {
        Leeway {
            evidence: policy.evidence(),
            wanted: self.history.wanted,
            doubtful_cuts: self.retries.doubtful,
        }
    }

    /// Takes the next piece of the reply. Raises `runaway-stream` at most once a request: a cut, or a
    /// stop when the retries are used up.
    pub fn stream(&mut self, policy: &Policy, channel: Channel, units: &[u16], now: u64) -> Option<Verdict> {
        if self.is_off || !policy.config.cut_streams || self.attempt.has_verdict || units.is_empty() {
            return None;
        }
        let leeway = self.leeway(policy);
        let Watch { detector, tail, .. } = self.attempt.watch(leeway, channel);
        let runaway = detector.push(units);
        // Stopping at the verdict makes the tail, and so the notice, the same under any chunking.
        let read = runaway.map_or(units.len(), |runaway| runaway.offset.saturating_sub(tail.end()));
        tail.push(&units[..read.min(units.len())]);
        let runaway = runaway?;
        self.now = now;
        Some(self.cut(policy, channel, runaway))
    }

    fn cut(&mut self, policy: &Policy, channel: Channel, runaway: Runaway) -> Verdict {
        let Runaway { onset, offset, copy, is_doubtful, .. } = runaway;
        self.note(policy, || {
            format!("{channel:?} cut at {offset}, looping from {onset}: {}", runaway.reason())
        });
        let leeway = self.leeway(policy);
        let mut attempt =
            std::mem::replace(&mut self.attempt, Attempt { watches: Vec::new(), has_verdict: true });
        let has_output = attempt.watches.iter().any(|watch| watch.channel != Channel::Reasoning);
        let tail = &mut attempt.watch(leeway, channel).tail;
        let sample = one_line(&tail.masked(copy.0..copy.1), LOOP_QUOTE_UNITS);
        let wording = tail.part(onset.max(offset.saturating_sub(WORDING_UNITS))..offset);

        let is_relapse = self.retries.add(channel, &runaway, wording);
        let (attempts, is_overtaken) = (self.retries.runaways, self.queue.has_person());
        let span = Span { channel, onset, offset };
        let cut = Finding::Runaway(Cut {
            span,
            sample,
            attempts,
            has_output,
            is_doubtful,
            is_relapse,
            is_overtaken,
        });
        if attempts > policy.config.cut_retries && !is_overtaken {
            self.stop(policy, cut)
        } else {
            self.raise(policy, cut, Action::Cut)
        }
    }
}
