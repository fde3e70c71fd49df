//! What the guard does about a reply while it streams.

use super::Guard;
use super::tail::Tail;
use crate::config::Policy;
use crate::detect::text::{Channel, Runaway, StreamDetector};
use crate::incident::{Action, Incident, Span};
use crate::notice::Finding;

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

    fn watch(&mut self, policy: &Policy, channel: Channel) -> &mut Watch {
        let index = self.watches.iter().position(|watch| watch.channel == channel).unwrap_or_else(|| {
            let detector = StreamDetector::new(channel, policy.evidence());
            self.watches.push(Watch { channel, detector, tail: Tail::default() });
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
        let Watch { detector, tail, .. } = self.attempt.watch(policy, channel);
        let verdict = detector.push(units);
        // Stopping at the verdict makes the tail, and so the notice, the same under any chunking.
        let wanted = verdict.map_or(units.len(), |verdict| verdict.offset.saturating_sub(tail.end()));
        tail.push(&units[..wanted.min(units.len())], carry_over);
        let Runaway { onset, offset, .. } = verdict?;
        let (sample, before) = tail.quotations(onset, carry_over);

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
