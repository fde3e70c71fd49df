//! What the guard does about committed replies.

use super::{Guard, Verdict};
use crate::config::Policy;
use crate::detect::replies::{Recurrence, Replies};
use crate::notice::{Finding, LOOP_QUOTE_UNITS, RoundLoop};
use crate::quote::one_line_utf16;

/// A committed assistant message. Several blocks of one kind are joined by line breaks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reply<'a> {
    /// What it says.
    pub text: &'a [u16],
    /// What it thought.
    pub reasoning: &'a [u16],
    /// Whether it calls a tool.
    pub has_calls: bool,
}

impl Reply<'_> {
    /// How it begins.
    pub fn opening(&self) -> String {
        one_line_utf16(if self.text.is_empty() { self.reasoning } else { self.text }, LOOP_QUOTE_UNITS)
    }
}

#[derive(Debug, Default)]
pub(super) struct Turns {
    replies: Replies,
    /// Whether a person started the current turn, or it has made a call.
    is_busy: bool,
    /// Turns in a row that ended with nothing new, and the one before them, whose words they repeat.
    idle: u32,
}

impl Turns {
    pub(super) fn person_spoke(&mut self) {
        self.is_busy = true;
    }

    fn add(&mut self, reply: &Reply) -> Recurrence {
        let recurrence = self.replies.add(reply.text, reply.reasoning);
        let is_idle = !(self.is_busy || reply.has_calls || recurrence.new_text || recurrence.new_reasoning);
        self.idle = if is_idle { self.idle + 1 } else { 1 };
        self.is_busy = reply.has_calls;
        recurrence
    }
}

impl Guard {
    pub(super) fn judge_reply(&mut self, policy: &Policy, reply: &Reply) -> Option<Verdict> {
        let recurrence = self.counts.replies.add(reply);
        if recurrence.new_text {
            self.retries.refill();
        }
        let (config, idle) = (&policy.config, self.counts.replies.idle);
        self.note(policy, || {
            format!("reply of {} and {} units: {recurrence:?}", reply.text.len(), reply.reasoning.len())
        });

        let idle_turns = || Finding::Rounds(RoundLoop::IdleTurns { count: idle, text: reply.opening() });
        if config.cut_streams && idle >= config.cross_step_threshold.saturating_add(config.stop_after) {
            self.counts.stop = Some(idle_turns());
            return None;
        }
        let is_due = |count: u32| count.is_multiple_of(config.cross_step_threshold);
        let finding = if let Some(dense) = self.density(policy, reply) {
            dense
        } else if is_due(idle) {
            idle_turns()
        } else if recurrence.same_text > idle
            && is_due(recurrence.same_text)
            && reply.text.len() >= config.min_chars as usize
        {
            Finding::Rounds(RoundLoop::SameReply { count: recurrence.same_text, text: reply.opening() })
        } else {
            self.pollution(policy)?
        };
        self.queue(policy, finding)
    }
}
