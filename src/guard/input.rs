//! What the guard does about messages in the user's role.

use super::{Guard, Verdict, calls, replies};
use crate::config::Policy;
use crate::detect::duplicates::Duplicates;
use crate::host::{Origin, Source};
use crate::notice::{Finding, RoundLoop};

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

/// The evidence about calls, rounds and injected text. A new task starts it afresh.
#[derive(Debug, Default)]
pub(super) struct Counts {
    pub(super) calls: calls::Calls,
    pub(super) replies: replies::Turns,
    duplicates: Duplicates,
    /// Why the next request is to be stopped.
    pub(super) stop: Option<Finding>,
}

impl Counts {
    /// Starts a step or a retry, and returns why it is to be stopped.
    pub(super) fn start_step(&mut self, policy: &Policy) -> Option<Finding> {
        self.calls.start_step();
        // The config may have changed since the stop was decided.
        self.stop.take().filter(|stop| match stop {
            Finding::Calls(_) => policy.stops(),
            _ => policy.config.cut_streams,
        })
    }

    /// A stop has been raised, for whatever reason.
    pub(super) fn stopped(&mut self) {
        *self = Self::default();
    }
}

impl Guard {
    /// Takes a message in the user's role. May raise `duplicate-context` or `stopped-subagent`.
    pub fn input(&mut self, policy: &Policy, input: &Input<impl AsRef<str>>, now: u64) -> Option<Verdict> {
        self.now = now;
        let origin = input.source.origin();
        if origin == Origin::Snapshot || !self.seen.is_new(input.id) {
            return None;
        }
        if origin == Origin::Guard {
            return self.own_notice(policy, input.source);
        }
        self.is_goal_round |= input.source.kind == "goal";
        if origin == Origin::Person {
            self.follow_language(input.blocks);
            self.start_task(input.blocks);
            self.counts.replies.person_spoke();
            self.note(policy, || "a person's message restarts the counts".into());
            return None;
        }
        let (rule, may_report) = (policy.duplicate_rule(), self.notice.is_none() && !self.is_off);
        let found = self.counts.duplicates.add(&rule, input.source.name(), input.blocks, now, may_report)?;
        self.queue(policy, Finding::Rounds(RoundLoop::Duplicate(found)))
    }
}
