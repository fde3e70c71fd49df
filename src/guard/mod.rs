//! One agent's state machine: which finding becomes a notice, a refusal, a cut or a stop.
//!
//! A step reaches a [`Guard`] in this order: [`input`](Guard::input) for each new message,
//! [`take_notice`](Guard::take_notice), [`request`](Guard::request), [`stream`](Guard::stream) for each
//! piece of the reply, [`reply`](Guard::reply) once it is committed, then
//! [`before_call`](Guard::before_call) and [`after_call`](Guard::after_call) for each call.
//! Every method returns the incident that it raises. Whether to act on one is [`Policy::acts`].

mod calls;
mod history;
mod replies;
mod stream;
mod tail;

pub use history::Earlier;
pub use replies::Reply;

use crate::config::{Mode, Policy};
use crate::detect::duplicates::{Duplicates, SeenMessages};
use crate::host::{Origin, Source};
use crate::incident::{Action, Incident};
use crate::notice::{Finding, Language};

/// A message in the user's role.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a, Text> {
    /// The message's id. One id is read once.
    pub id: &'a str,
    /// Who sent it.
    pub source: &'a Source,
    /// Its text blocks.
    pub blocks: &'a [Text],
}

/// All that a person's message, or a stop, starts afresh.
#[derive(Debug, Default)]
struct Counts {
    calls: calls::Calls,
    replies: replies::Turns,
    duplicates: Duplicates,
    /// Runaway replies since the last progress.
    runaways: u32,
    /// Why the next request is to be stopped.
    stop: Option<Finding>,
}

/// The guard of one agent. Its state is bounded, whatever the model emits.
#[derive(Debug, Default)]
pub struct Guard {
    counts: Counts,
    history: history::History,
    attempt: stream::Attempt,
    seen: SeenMessages,
    language: Language,
    /// The one notice about text that the next step will carry.
    notice: Option<Incident>,
    /// Whether the last reply made calls, so that a request follows even without new input.
    mid_turn: bool,
    is_off: bool,
    trace: Vec<String>,
}

impl Guard {
    /// Takes a message in the user's role. May raise `duplicate-context`.
    pub fn input(&mut self, policy: &Policy, input: &Input<impl AsRef<str>>, now: u64) -> Option<Incident> {
        let origin = input.source.origin();
        if matches!(origin, Origin::Guard | Origin::Snapshot) || !self.seen.is_new(input.id) {
            return None;
        }
        if origin == Origin::Person {
            self.follow_language(input.blocks);
            self.counts = Counts::default();
            self.counts.replies.person_spoke();
            self.note(policy, || "a person's message restarts the counts".into());
            return None;
        }
        let (rule, may_report) = (policy.duplicate_rule(), self.notice.is_none() && !self.is_off);
        let found = self.counts.duplicates.add(&rule, input.source.name(), input.blocks, now, may_report)?;
        self.queue(policy, Finding::Duplicate(found))
    }

    /// The notice about text for the step that is starting. A step with no input and no calls behind it
    /// makes no request, and a notice must not cause one.
    pub fn take_notice(&mut self, policy: &Policy, has_input: bool) -> Option<Incident> {
        self.notice.take_if(|_| has_input || self.mid_turn).filter(|_| policy.acts())
    }

    /// A request is about to go out, a retry included. Returns the stop that ends the turn instead.
    pub fn request(&mut self, policy: &Policy) -> Option<Incident> {
        self.attempt = stream::Attempt::default();
        self.counts.calls.start_step();
        // The config may have changed since the stop was decided.
        let is_allowed = |stop: &Finding| match stop {
            Finding::Calls(_) => policy.config.mode == Mode::Deny,
            _ => policy.config.cut_streams,
        };
        let stop = self.counts.stop.take().filter(is_allowed)?;
        Some(self.stop(policy, stop))
    }

    /// Switches the guard off or on. Either way the counts restart.
    pub fn set_off(&mut self, is_off: bool) {
        self.is_off = is_off;
        self.counts = Counts::default();
        self.notice = None;
    }

    /// Whether the guard has been switched off.
    pub fn is_off(&self) -> bool {
        self.is_off
    }

    /// The language of notices.
    pub fn language(&self, policy: &Policy) -> Language {
        self.language.unless(policy.config.language)
    }

    /// The decisions since the last call of this method, when `debug` is on.
    pub fn take_trace(&mut self) -> Vec<String> {
        std::mem::take(&mut self.trace)
    }

    fn follow_language(&mut self, blocks: &[impl AsRef<str>]) {
        self.language = blocks.iter().find_map(|text| Language::of(text.as_ref())).unwrap_or(self.language);
    }

    fn note(&mut self, policy: &Policy, decision: impl FnOnce() -> String) {
        const UNREAD_KEPT: usize = 64;
        if policy.config.debug && self.trace.len() < UNREAD_KEPT {
            self.trace.push(decision());
        }
    }

    fn raise(&self, policy: &Policy, finding: Finding, action: Action) -> Incident {
        finding.into_incident(action, self.language(policy))
    }

    fn queue(&mut self, policy: &Policy, finding: Finding) -> Option<Incident> {
        self.notice = Some(self.raise(policy, finding, Action::Notice));
        self.notice.clone()
    }

    fn stop(&mut self, policy: &Policy, finding: Finding) -> Incident {
        self.counts = Counts::default();
        self.raise(policy, finding, Action::Stop)
    }
}
