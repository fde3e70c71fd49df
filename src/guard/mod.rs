//! One agent's state machine: which finding becomes a notice, a refusal, a cut or a stop.
//!
//! A step reaches a [`Guard`] in this order: [`input`](Guard::input) for each new message,
//! [`before_step`](Guard::before_step), [`take_notice`](Guard::take_notice), [`request`](Guard::request),
//! [`stream`](Guard::stream) for each piece of the reply, [`usage`](Guard::usage) and [`reply`](Guard::reply) once it is committed, then
//! [`before_call`](Guard::before_call) and [`after_call`](Guard::after_call) for each call. After the
//! last step comes [`turn_ended`](Guard::turn_ended). Every method returns the verdict that it reaches.
//! Times are milliseconds since 1970.

mod account;
mod budget;
mod calls;
mod carry_over;
mod folding;
mod history;
mod input;
mod occasion;
mod queue;
mod replies;
mod retry;
mod stream;
mod subagents;
mod turns;
mod usage;
mod verdict;

pub use calls::Caller;
pub use carry_over::ContextUse;
pub use folding::Edit;
pub use input::Input;
pub use occasion::Earlier;
pub(crate) use occasion::Occasion;
pub use queue::Splice;
pub use replies::Reply;
pub use retry::Escalation;
pub use turns::TurnEnd;
pub use verdict::Verdict;

use crate::Policy;
use crate::account::{Loop, Tracker};
use crate::detect::calls::CallLoop;
use crate::host::usage::Usage;
use crate::host::{Origin, Source};
use crate::language::Language;
use crate::notice::Reader;

/// The guard of one agent. Its state is bounded, whatever the model emits.
#[derive(Debug, Default)]
pub struct Guard {
    counts: input::Counts,
    history: history::History,
    attempt: stream::Attempt,
    retries: retry::Retries,
    subagents: subagents::Subagents,
    budget: budget::Budget,
    tracker: Tracker,
    /// The record of a budget that this turn has used up.
    overrun: Option<Loop>,
    /// Whether it reads a log, in which its verdicts changed nothing.
    is_replay: bool,
    queue: queue::Queue,
    /// The hashes of the ids of the latest messages. The host shows one before its step, and again in the log.
    seen: hashlink::LinkedHashSet<u64>,
    last_usage: Usage,
    /// The session of the agent that this one works for.
    parent: Option<String>,
    /// How many milliseconds to put off the next step, and over which calls.
    pause: Option<(u64, CallLoop)>,
    /// The latest stop, until a person speaks or a reply is committed.
    last_stop: Option<Verdict>,
    /// Whether that stop has ended a turn, and so ends those that follow.
    is_stopped: bool,
    /// The fold or stop that is still to be written into the session.
    folding: Option<Verdict>,
    reader: Reader,
    is_in_turn: bool,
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
    /// The guard of an agent that works for the session `parent`, if for any.
    pub fn new(parent: Option<String>) -> Self {
        Self { parent, ..Self::default() }
    }

    /// As [`new`](Self::new), for the replay of a log.
    pub fn replaying(parent: Option<String>) -> Self {
        Self { is_replay: true, ..Self::new(parent) }
    }

    /// The session of the agent that this one works for.
    pub fn parent(&self) -> Option<&str> {
        self.parent.as_deref()
    }

    /// Words every stop for this `reader`.
    pub fn report_to(&mut self, reader: Reader) {
        self.reader = reader;
    }

    /// Whether a stop has ended a turn, and still holds.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// Switches the guard off or on. Either way the counts restart.
    pub fn set_off(&mut self, is_off: bool) {
        (self.is_off, self.notice, self.folding) = (is_off, None, None);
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

    /// Takes the language of a message that has words and is a person's own: the host opens a parent's in English.
    pub(crate) fn follow_language(&mut self, source: &Source, blocks: &[impl AsRef<str>]) {
        if source.origin() == Origin::Person {
            self.language =
                blocks.iter().find_map(|text| Language::of(text.as_ref())).unwrap_or(self.language);
        }
    }

    fn note(&mut self, policy: &Policy, decision: impl FnOnce() -> String) {
        const UNREAD_KEPT: usize = 64;
        if policy.config.debug && self.trace.len() < UNREAD_KEPT {
            self.trace.push(decision());
        }
    }
}
