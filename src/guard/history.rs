//! What the guard knows of the history that the model still sees.

use super::{Guard, Reply};
use crate::config::Policy;
use crate::detect::text::HistoryLines;
use crate::host::{Origin, Source};
use crate::incident::{Incident, Kind};
use crate::notice::Finding;

/// A message that was there before the guard looked. It is not new work, and is not judged again.
#[derive(Clone, Copy, Debug)]
pub enum Earlier<'a> {
    /// A message in the user's role, with its text.
    Input(&'a Source, &'a str),
    /// An assistant message.
    Reply(Reply<'a>),
}

#[derive(Debug, Default)]
pub(super) struct History {
    lines: HistoryLines,
    is_reported: bool,
    is_asked_for: bool,
}

impl History {
    pub(super) fn add(&mut self, reply: &Reply) {
        self.lines.add(reply.reasoning);
        self.lines.add(reply.text);
    }

    /// The pollution of the history, once.
    pub(super) fn pollution(&mut self, policy: &Policy) -> Option<Finding> {
        if self.is_reported {
            return None;
        }
        let found = self.lines.polluted(policy.config.context_line_repeat_threshold as usize)?;
        self.is_reported = true;
        Some(Finding::Pollution(found))
    }
}

impl Guard {
    /// Whether to call [`recall`](Self::recall) now: once at first, and once after each rewrite.
    pub fn asks_for_history(&mut self) -> bool {
        !std::mem::replace(&mut self.history.is_asked_for, true)
    }

    /// A message has taken the place of others, as in a compaction.
    pub fn history_rewritten(&mut self) {
        self.history.is_asked_for = false;
    }

    /// Takes all that the model sees. May raise `polluted-history`.
    pub fn recall<'a>(
        &mut self,
        policy: &Policy,
        history: impl IntoIterator<Item = Earlier<'a>>,
    ) -> Option<Incident> {
        self.results_forgotten();
        self.history.lines = HistoryLines::default();
        let own_warning = Kind::PollutedHistory.to_string();
        for message in history {
            match message {
                Earlier::Reply(reply) => self.history.add(&reply),
                Earlier::Input(source, text) => match source.origin() {
                    Origin::Person => self.follow_language(&[text]),
                    Origin::Guard => {
                        self.history.is_reported |=
                            source.summary.as_ref().is_some_and(|s| s.starts_with(&own_warning));
                    }
                    Origin::Snapshot | Origin::Injected => {}
                },
            }
        }
        if self.is_off || self.notice.is_some() {
            return None;
        }
        let finding = self.history.pollution(policy)?;
        self.queue(policy, finding)
    }

    /// Tool results have been pruned from the model's view, so reading them again is no loop.
    pub fn results_forgotten(&mut self) {
        self.counts.calls.detector.results_forgotten();
    }
}
