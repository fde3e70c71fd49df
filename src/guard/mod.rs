//! One agent's state machine: which finding becomes a notice, a refusal, a cut or a stop.
//!
//! A step reaches a [`Guard`] in this order: [`input`](Guard::input) for each new message,
//! [`take_notice`](Guard::take_notice), [`request`](Guard::request), [`stream`](Guard::stream) for each
//! piece of the reply, [`usage`](Guard::usage) and [`reply`](Guard::reply) once it is committed, then
//! [`before_call`](Guard::before_call) and [`after_call`](Guard::after_call) for each call. After the
//! last step comes [`turn_ended`](Guard::turn_ended). Every method returns the verdict that it reaches.
//! Times are milliseconds since 1970.

mod budget;
mod calls;
mod carry_over;
mod history;
mod input;
mod replies;
mod retry;
mod stream;
mod subagents;
mod tail;
mod tracker;
mod turns;
mod verdict;

pub use calls::Caller;
pub use carry_over::{ContextUse, output_tokens};
pub use history::Earlier;
pub use input::Input;
pub use replies::Reply;
pub use retry::Escalation;
pub use turns::TurnEnd;
pub use verdict::Verdict;

use crate::config::Policy;
use crate::detect::duplicates::SeenMessages;
use crate::language::Language;

/// The guard of one agent. Its state is bounded, whatever the model emits.
#[derive(Debug, Default)]
pub struct Guard {
    counts: input::Counts,
    history: history::History,
    attempt: stream::Attempt,
    retries: retry::Retries,
    subagents: subagents::Subagents,
    budget: budget::Budget,
    tracker: tracker::Tracker,
    seen: SeenMessages,
    language: Language,
    /// The one notice about text that the next step will carry.
    notice: Option<Verdict>,
    /// The time of the latest event.
    now: u64,
    /// Whether the last reply made calls, so that a request follows even without new input.
    mid_turn: bool,
    /// Whether a goal started the current turn, so that another may follow without a person.
    is_goal_round: bool,
    is_off: bool,
    trace: Vec<String>,
}

impl Guard {
    /// Switches the guard off or on. Either way the counts restart.
    pub fn set_off(&mut self, is_off: bool) {
        (self.is_off, self.notice) = (is_off, None);
        self.restart_counts();
    }

    /// Whether the guard has been switched off.
    pub fn is_off(&self) -> bool {
        self.is_off
    }

    /// The language of notices.
    pub fn language(&self, policy: &Policy) -> Language {
        policy.config.language.or(self.language)
    }

    /// The decisions since the last call of this method, when `debug` is on.
    pub fn take_trace(&mut self) -> Vec<String> {
        std::mem::take(&mut self.trace)
    }

    /// Takes the language of a person's message, if it has words.
    pub fn follow_language(&mut self, blocks: &[impl AsRef<str>]) {
        self.language = blocks.iter().find_map(|text| Language::of(text.as_ref())).unwrap_or(self.language);
    }

    fn note(&mut self, policy: &Policy, decision: impl FnOnce() -> String) {
        const UNREAD_KEPT: usize = 64;
        if policy.config.debug && self.trace.len() < UNREAD_KEPT {
            self.trace.push(decision());
        }
    }
}
