//! What the guard does about a reply while it streams.

use super::{Guard, Verdict};
use crate::Policy;
use crate::detect::text::{Channel, Leeway, Piece, ReplyDetector, Runaway};
use crate::incident::{Action, Span};
use crate::notice::{Cut, Finding, LOOP_QUOTE_UNITS};
use crate::quote::one_line;

/// The reply that is streaming.
#[derive(Debug, Default)]
pub(super) struct Attempt {
    detector: Option<ReplyDetector>,
    pub(super) has_verdict: bool,
}

impl Guard {
    /// How much repetition the next reply is allowed.
    pub fn leeway(&self, policy: &Policy) -> Leeway {
        Leeway {
            room: policy.config.room(),
            wanted: self.history.occasion.wanted,
            cuts: self.retries.runaways,
            retries: policy.config.cut_retries,
        }
    }

    /// [`stream_piece`](Self::stream_piece) for a reply that makes at most one call.
    pub fn stream(&mut self, policy: &Policy, channel: Channel, units: &[u16], now: u64) -> Option<Verdict> {
        self.stream_piece(policy, Piece { channel, call: 0, units, is_last: false }, now)
    }

    /// Takes the next piece of the reply. Raises `runaway-stream` at most once a request: a cut, or a
    /// stop when the retries are used up.
    pub fn stream_piece(&mut self, policy: &Policy, piece: Piece, now: u64) -> Option<Verdict> {
        if self.is_off || !policy.config.cut_streams || self.attempt.has_verdict {
            return None;
        }
        let leeway = self.leeway(policy);
        let detector = self.attempt.detector.get_or_insert_with(|| ReplyDetector::new(leeway));
        let (runaway, has_output) = (detector.push(piece)?, detector.has_output());
        (self.now, self.attempt) = (now, Attempt { detector: None, has_verdict: true });
        Some(self.cut(policy, piece.channel, &runaway, has_output))
    }

    fn cut(&mut self, policy: &Policy, channel: Channel, runaway: &Runaway, has_output: bool) -> Verdict {
        let Runaway { onset, offset, .. } = *runaway;
        self.note(policy, || {
            format!("{channel:?} cut at {offset}, looping from {onset}: {}", runaway.reason())
        });
        let is_relapse = self.retries.add(channel, runaway);
        let (attempts, is_overtaken) = (self.retries.runaways, self.queue.has_person());
        let (span, sample) = (Span { channel, onset, offset }, one_line(&runaway.sample, LOOP_QUOTE_UNITS));
        let cut = Finding::Runaway(Cut { span, sample, attempts, has_output, is_relapse, is_overtaken });
        if attempts > policy.config.cut_retries && !is_overtaken {
            self.stop(policy, cut)
        } else {
            self.raise(policy, cut, Action::Cut)
        }
    }
}
