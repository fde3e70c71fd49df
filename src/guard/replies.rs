//! What the guard does about committed replies.

use super::{Guard, Verdict};
use crate::Policy;
use crate::detect::rounds::{Round, Yield};
use crate::detect::text::Dense;
use crate::incident::Kind;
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

/// Rounds in new words are weaker evidence than equal ones, so their notices come this much later, and
/// their stop twice as much.
const REWORDED_GRACE: u32 = 2;

impl Guard {
    pub(super) fn judge_reply(
        &mut self,
        policy: &Policy,
        reply: &Reply,
        dense: Option<Dense>,
    ) -> Option<Verdict> {
        let config = &policy.config;
        let recurrence = self.counts.replies.add(reply.text, reply.reasoning);
        if recurrence.new_text {
            self.retries.refill();
        }
        let is_excused = self.counts.rounds.is_excused();
        let round = self.counts.rounds.replied(reply.text, reply.has_calls, recurrence);
        if let Some(round) = round {
            self.note(policy, || format!("answer \"{}\": {round}", reply.opening()));
        }

        let idle = round.filter(|round| round.brought == Yield::Nothing);
        let idle_turns =
            |round: Round| Finding::Rounds(RoundLoop::IdleTurns { count: round.idle, text: reply.opening() });
        if let Some(round) = idle.filter(|&round| is_out_of_chances(policy, round)) {
            self.counts.stop = Some(idle_turns(round));
            return None;
        }
        let is_due = |count: u32| count.is_multiple_of(config.cross_step_threshold);
        let same_text = recurrence.same_text;
        let finding = if let Some(dense) = dense {
            Finding::Dense(dense)
        } else if let Some(round) = idle.filter(|&round| is_due(evidence(round))) {
            idle_turns(round)
        } else if is_due(same_text)
            && idle.is_none_or(|round| same_text > round.idle)
            && !is_excused
            && reply.text.len() >= config.min_chars as usize
        {
            Finding::Rounds(RoundLoop::SameReply { count: same_text, text: reply.opening() })
        } else {
            let is_open = self.tracker.current().is_some_and(|open| open.kind == Kind::RepeatedOutput);
            if is_open && recurrence.new_text && round.is_some_and(|round| round.brought >= Yield::Little) {
                self.made_progress();
            }
            self.pollution(policy)?
        };
        self.queue(policy, finding)
    }
}

/// The count of idle rounds that the thresholds are held against.
fn evidence(round: Round) -> u32 {
    round.verbatim.max(round.idle.saturating_sub(REWORDED_GRACE)).max(1)
}

fn is_out_of_chances(policy: &Policy, round: Round) -> bool {
    let count =
        round.verbatim.max(if policy.stops() { round.idle.saturating_sub(2 * REWORDED_GRACE) } else { 0 });
    policy.config.cut_streams
        && count >= policy.config.cross_step_threshold.saturating_add(policy.config.stop_after)
}
