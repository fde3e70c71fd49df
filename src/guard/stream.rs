//! What the guard does about a reply while it streams.

use super::tail::Tail;
use super::{Guard, Verdict};
use crate::config::Policy;
use crate::detect::text::{Channel, Leeway, Runaway, StreamDetector};
use crate::incident::{Action, Span};
use crate::notice::{Cut, Finding};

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

/// The runaway replies since the last progress.
#[derive(Debug, Default)]
pub(super) struct Retries {
    runaways: u32,
    /// Those of them that might have been finite and meant.
    doubtful: u32,
}

impl Retries {
    pub(super) fn refill(&mut self) {
        *self = Self::default();
    }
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
        self.now = now;
        if self.is_off || !policy.config.cut_streams || self.attempt.has_verdict || units.is_empty() {
            return None;
        }
        let carry_over = policy.config.carry_over_chars as usize;
        let leeway = self.leeway(policy);
        let Watch { detector, tail, .. } = self.attempt.watch(leeway, channel);
        let verdict = detector.push(units);
        // Stopping at the verdict makes the tail, and so the notice, the same under any chunking.
        let wanted = verdict.map_or(units.len(), |verdict| verdict.offset.saturating_sub(tail.end()));
        tail.push(&units[..wanted.min(units.len())], carry_over);
        let Runaway { onset, offset, is_doubtful, .. } = verdict?;
        let (sample, before) = tail.quotations(onset, carry_over);

        self.attempt = Attempt { watches: Vec::new(), has_verdict: true };
        let tokens = self.budget.context_tokens() + offset as u64 / 4;
        let earlier = self.tracker.spent(tokens, true, now);
        self.budget.count_tokens(tokens, earlier);
        self.retries.runaways += 1;
        self.retries.doubtful += u32::from(is_doubtful);
        let attempts = self.retries.runaways;
        let finding = Finding::Runaway(Cut {
            span: Span { channel, onset, offset },
            sample,
            before,
            attempts,
            is_relapse: false,
        });
        Some(if attempts > policy.config.cut_retries {
            self.stop(policy, finding)
        } else {
            self.raise(policy, finding, Action::Cut)
        })
    }
}
