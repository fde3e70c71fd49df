//! What the guard knows of the history that the model still sees.

use std::collections::VecDeque;

use xxhash_rust::xxh3::Xxh3;

use super::{Guard, Reply, Verdict};
use crate::config::Policy;
use crate::detect::text::{Dense, HistoryLines, Wanted, dense_output};
use crate::host::{Origin, Source, objective_in};
use crate::incident::Kind;
use crate::notice::Finding;

/// How many replies written under `/unloop off` are remembered.
const UNGUARDED: usize = 1024;

/// A message that was there before the guard looked. It is not new work, and is not judged again.
#[derive(Clone, Copy, Debug)]
pub enum Earlier<'a> {
    /// A message in the user's role, with its text.
    Input(&'a Source, &'a str),
    /// An assistant message.
    Reply(Reply<'a>),
    /// What a call returned.
    Result(&'a str),
}

#[derive(Debug, Default)]
pub(super) struct History {
    /// What the current task calls for.
    pub(super) wanted: Wanted,
    lines: HistoryLines,
    /// The hashes of the latest replies written under `/unloop off`.
    unguarded: VecDeque<u64>,
    /// Whether the next answer has an occasion, such as a schedule, news or a result, that may call for the same line.
    has_occasion: bool,
    is_reported: bool,
    is_asked_for: bool,
}

impl History {
    pub(super) fn rewritten(&mut self) {
        self.is_asked_for = false;
    }

    pub(super) fn heard(&mut self, origin: Origin) {
        self.has_occasion |= matches!(origin, Origin::Trigger | Origin::Job | Origin::Agent);
    }

    pub(super) fn read_result(&mut self, text: &str) {
        self.wanted.result(text);
        self.has_occasion = true;
    }

    fn add(&mut self, reply: &Reply) {
        let has_occasion = std::mem::take(&mut self.has_occasion) || reply.has_calls;
        self.lines.add_block(reply.reasoning, &self.wanted, has_occasion);
        self.lines.add_block(reply.text, &self.wanted, has_occasion);
    }

    /// Takes a reply written under `/unloop off`, which never counts, even when the history is read again.
    fn add_unguarded(&mut self, reply: &Reply) {
        self.unguarded.truncate(UNGUARDED - 1);
        self.unguarded.push_front(fingerprint(reply));
    }

    /// The pollution of the history, once.
    fn pollution(&mut self, policy: &Policy) -> Option<Finding> {
        if self.is_reported {
            return None;
        }
        let found = self.lines.polluted(policy.config.context_line_repeat_threshold as usize)?;
        self.is_reported = true;
        Some(Finding::Pollution(found))
    }
}

/// Whether a message of this plugin is the notice of a cut, so that the next reply is a retry.
pub fn announces_cut(source: &Source) -> bool {
    source.summary.as_deref().is_some_and(|headline| Kind::RunawayStream.detail_in(headline).is_some())
}

/// Leaves blanks out, since blocks are not joined alike on every path.
fn fingerprint(reply: &Reply) -> u64 {
    let mut hasher = Xxh3::new();
    let ink = reply.reasoning.iter().chain(reply.text).filter(|&&unit| unit > 0x20);
    ink.for_each(|unit| hasher.update(&unit.to_le_bytes()));
    hasher.digest()
}

impl Reply<'_> {
    /// How its text, or else its reasoning, repeats itself.
    pub fn dense(&self, policy: &Policy, wanted: &Wanted) -> Option<Dense> {
        let judged = [self.text, self.reasoning]
            .into_iter()
            .filter(|part| part.len() >= policy.config.min_chars as usize);
        judged.into_iter().find_map(|part| {
            dense_output(part, &policy.dense_rule()).filter(|dense| !dense.is_wanted(wanted))
        })
    }
}

impl Guard {
    /// Adds a committed reply to the history, where it never counts if its repetition `is_allowed`.
    pub(super) fn remember(&mut self, reply: &Reply, is_allowed: bool) {
        if is_allowed { self.history.add_unguarded(reply) } else { self.history.add(reply) }
    }

    pub(super) fn density(&self, policy: &Policy, reply: &Reply) -> Option<Finding> {
        reply.dense(policy, &self.history.wanted).filter(|_| !self.was_unguarded(reply)).map(Finding::Dense)
    }

    pub(super) fn pollution(&mut self, policy: &Policy) -> Option<Finding> {
        self.history.pollution(policy)
    }

    /// Whether `reply` was written under `/unloop off`, since this agent was started.
    pub fn was_unguarded(&self, reply: &Reply) -> bool {
        !self.history.unguarded.is_empty() && self.history.unguarded.contains(&fingerprint(reply))
    }

    /// Whether to call [`recall`](Self::recall) now: once at first, and once after each rewrite.
    pub fn asks_for_history(&mut self) -> bool {
        !std::mem::replace(&mut self.history.is_asked_for, true)
    }

    /// Takes all that the model sees. May raise `polluted-history`.
    pub fn recall<'a>(
        &mut self,
        policy: &Policy,
        history: impl IntoIterator<Item = Earlier<'a>>,
        now: u64,
    ) -> Option<Verdict> {
        self.now = now;
        self.history.lines = HistoryLines::default();
        let own_warning = Kind::PollutedHistory.to_string();
        // Each reply is read in the light of what was wanted when it was written.
        let current = std::mem::take(&mut self.history.wanted);
        let mut was_retried = false;
        for message in history {
            match message {
                Earlier::Reply(reply) if std::mem::take(&mut was_retried) || self.was_unguarded(&reply) => {}
                Earlier::Reply(reply) => self.history.add(&reply),
                Earlier::Result(text) => self.history.read_result(text),
                Earlier::Input(source, text) => match self.origin_of(source) {
                    Origin::Person => {
                        if source.origin() == Origin::Person {
                            self.follow_language(&[text]);
                        }
                        self.history.wanted.message(&[text]);
                    }
                    Origin::Goal => self.history.wanted.goal(&objective_in(text)),
                    Origin::Guard => {
                        was_retried |= announces_cut(source);
                        self.history.is_reported |=
                            source.summary.as_ref().is_some_and(|s| s.starts_with(&own_warning));
                    }
                    other => self.history.heard(other),
                },
            }
        }
        // A compaction may have taken the request away, but it still holds.
        if current != Wanted::default() {
            self.history.wanted = current;
        }
        if self.is_off || self.notice.is_some() {
            return None;
        }
        let finding = self.history.pollution(policy)?;
        self.queue(policy, finding)
    }
}
