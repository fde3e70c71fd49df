//! What the guard does about messages in the user's role.

use super::{Guard, Verdict, calls};
use crate::Policy;
use crate::detect::duplicates::Duplicates;
use crate::detect::hash::hash;
use crate::detect::replies::Replies;
use crate::detect::rounds::{Rounds, Yield};
use crate::host::{Origin, Source};
use crate::incident::Incident;
use crate::notice::{Finding, RoundLoop};

const IDS_KEPT: usize = 800;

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
    pub(super) replies: Replies,
    pub(super) rounds: Rounds,
    duplicates: Duplicates,
    /// Why the next request is to be stopped.
    pub(super) stop: Option<Finding>,
}

impl Counts {
    /// Starts a step or a retry, and returns why it is to be stopped.
    pub(super) fn start_step(&mut self, policy: &Policy) -> Option<Finding> {
        if self.rounds.take_answer_news() {
            self.calls.detector.answer_progressed();
        }
        self.calls.start_step();
        // The config may have changed since the stop was decided.
        self.stop.take().filter(|stop| match stop {
            Finding::Calls(_) => policy.stops(),
            _ => policy.config.cut_streams,
        })
    }

    /// A stop has been raised. In observe mode and in a replay the turn goes on, so all that has been seen is
    /// kept: the next repeat must not pass for progress.
    pub(super) fn stop_raised(&mut self) {
        self.calls.forgive();
        self.calls.detector.restart_counts();
        self.rounds.restart_counts();
        self.replies.restart_count();
    }

    pub(super) fn restart(&mut self) {
        let Self { calls, duplicates, .. } = std::mem::take(self);
        (self.calls.detector, self.duplicates) = (calls.detector.for_next_task(), duplicates);
        self.duplicates.restart();
    }
}

impl Guard {
    /// Takes a message in the user's role. May raise `duplicate-context` or `stopped-subagent`.
    pub fn input(&mut self, policy: &Policy, input: &Input<impl AsRef<str>>, now: u64) -> Option<Verdict> {
        self.now = now;
        self.queue.taken(input.id);
        let origin = self.origin_of(input.source);
        if origin == Origin::Snapshot || !input.id.is_empty() && !self.seen.insert(hash(input.id)) {
            return None;
        }
        if self.seen.len() > IDS_KEPT {
            self.seen.pop_front();
        }
        let text = input.blocks.iter().map(AsRef::as_ref).collect::<Vec<_>>().join("\n");
        let sender = input.source.name();
        input.blocks.iter().for_each(|block| self.context_grew(block.as_ref()));
        Incident::shown_by(input.source, false).inspect(|incident| self.saw(incident));
        self.history.occasion.hear(origin, &text);
        self.follow_language(input.source, input.blocks);
        self.pause.take_if(|_| origin.brings_news());
        match origin {
            Origin::Guard => return self.own_notice(policy, input.source),
            Origin::Person | Origin::Trigger => {
                self.start_task(&text);
                self.counts.rounds.credit(Yield::Progress);
                self.note(policy, || {
                    format!("a message from {sender} starts a task, and restarts the counts")
                });
                return None;
            }
            Origin::Job | Origin::Agent => {
                let is_new = self.take_news(&text);
                let worth = if is_new { "news" } else { "news like earlier news" };
                self.note(policy, || format!("a message from {sender}: {worth}"));
                return None;
            }
            Origin::Goal => self.is_goal_round = true,
            Origin::Compaction => self.results_forgotten(),
            Origin::Injected | Origin::Snapshot => {
                self.counts.calls.detector.ledger.injected(self.counts.rounds.injected(input.blocks));
            }
        }
        self.history.occasion.brief(&mut self.counts.calls.detector, origin, &text);
        let may_report = self.notice.is_none() && !self.is_off;
        let found = self.counts.duplicates.add(&policy.config, sender, input.blocks, now, may_report)?;
        self.note(policy, || format!("a message from {sender}: copy {} of one text", found.copies));
        self.queue(policy, Finding::Rounds(RoundLoop::Duplicate(found)))
    }

    /// To a subagent, its parent is the person.
    pub(super) fn origin_of(&self, source: &Source) -> Origin {
        let is_parent = self.parent.is_some() && source.sender_session_id == self.parent;
        if is_parent { Origin::Person } else { source.origin() }
    }

    /// Takes a message from a job or an agent, and tells whether it has anything new.
    fn take_news(&mut self, text: &str) -> bool {
        let Counts { calls, rounds, stop, .. } = &mut self.counts;
        let is_new = calls.detector.hear_report(text);
        rounds.heard_report(is_new);
        if is_new {
            calls.forgive();
            *stop = None;
        }
        is_new
    }
}
