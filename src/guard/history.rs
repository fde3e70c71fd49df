//! What the guard knows of the history that the model still sees.

use super::{Earlier, Guard, Occasion, Reply, Verdict};
use crate::Policy;
use crate::detect::text::{Dense, HistoryLines, Wanted, dense_output};
use crate::incident::Kind;
use crate::notice::Finding;

#[derive(Debug, Default)]
pub(super) struct History {
    pub(super) occasion: Occasion,
    lines: HistoryLines,
    is_reported: bool,
    pub(super) is_read: bool,
}

impl Reply<'_> {
    /// How its text, or else its reasoning, repeats itself.
    pub fn dense(&self, policy: &Policy, wanted: &Wanted) -> Option<Dense> {
        let is_judged = |part: &&[u16]| part.len() >= policy.config.min_chars as usize;
        let judged = [self.text, self.reasoning].into_iter().filter(is_judged);
        let mut found = judged.filter_map(|part| dense_output(part, &policy.config));
        found.find(|dense| dense.count > wanted.occurrences() as usize)
    }
}

impl Guard {
    /// Adds a committed reply to the history, and tells how it repeats itself, unless its repetition `is_allowed`.
    pub(super) fn remember(&mut self, policy: &Policy, reply: &Reply, is_allowed: bool) -> Option<Dense> {
        let occasion = self.history.occasion.answered();
        if is_allowed {
            return None;
        }
        occasion.count(reply, &mut self.history.lines);
        reply.dense(policy, &occasion.wanted)
    }

    /// The pollution of the history, once.
    pub(super) fn pollution(&mut self, policy: &Policy) -> Option<Finding> {
        let found = self.history.lines.polluted(policy.config.context_line_repeat_threshold as usize)?;
        (!std::mem::replace(&mut self.history.is_reported, true)).then_some(Finding::Pollution(found))
    }

    /// Whether to call [`recall`](Self::recall) now: once at first, and once after each rewrite.
    pub fn asks_for_history(&mut self) -> bool {
        !std::mem::replace(&mut self.history.is_read, true)
    }

    /// Takes all that the model sees, but for the replies written under `/unloop off`. May raise `polluted-history`.
    pub fn recall<'a>(
        &mut self,
        policy: &Policy,
        history: impl IntoIterator<Item = Earlier<'a>>,
        now: u64,
    ) -> Option<Verdict> {
        self.now = now;
        self.history.lines = HistoryLines::default();
        let mut occasion = Occasion::default();
        // A resumed task may go on through a list that only its history holds.
        let is_resumed = self.counts.calls.detector.ledger.is_blank();
        for message in history {
            if let Some((reply, then)) = occasion.follow(self, message) {
                then.count(&reply, &mut self.history.lines);
            } else if let Earlier::Input(source, text) = message {
                self.history.is_reported |= Kind::PollutedHistory.detail_in(source).is_some();
                self.follow_language(source, &[text]);
                if is_resumed {
                    let origin = self.origin_of(source);
                    occasion.brief(&mut self.counts.calls.detector, origin, text);
                }
            } else if is_resumed && let Earlier::Result(text) = message {
                self.counts.calls.detector.ledger.read_items(text);
            }
        }
        if is_resumed {
            self.counts.restart();
        }
        // A compaction may have taken the request away, but it still holds.
        if self.history.occasion.wanted == Wanted::default() {
            self.history.occasion = occasion;
        }
        if self.is_off || self.notice.is_some() {
            return None;
        }
        let finding = self.pollution(policy)?;
        self.queue(policy, finding)
    }
}
