//! Takes a loop of calls out of the model's sight, and tells the model of a stop.

use super::Guard;
use crate::Policy;
use crate::fold::{self, Passage, Repeats};
use crate::incident::Action;
use crate::language::Language;
use crate::notice::{self, SessionNote};

/// A message for the session, and the events whose place it takes. With none, it goes at the end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// Those events, in order.
    pub seqs: Vec<u32>,
    /// The message.
    pub note: SessionNote,
    /// The loop on which it is an action.
    pub loop_id: Option<u64>,
}

impl Edit {
    /// Folds a loop that is over.
    pub fn folding(repeats: Repeats, language: Language) -> Self {
        Self { note: notice::folded(repeats.calls, language), seqs: repeats.seqs, loop_id: None }
    }
}

impl Guard {
    /// What to write into the session for a fold or a stop that is due, given all that the model sees.
    pub fn fold(&mut self, policy: &Policy, history: impl FnOnce() -> Vec<Passage>) -> Vec<Edit> {
        let Some(verdict) = self.folding.take() else { return Vec::new() };
        let language = self.language(policy);
        let mut note = match verdict.action {
            Action::Stop => notice::stopped(&verdict, language),
            _ => SessionNote { headline: verdict.headline(), message: verdict.message.clone() },
        };
        let history = if verdict.kind.spans_requests() && policy.stops() { history() } else { Vec::new() };
        let task = &history[history.iter().rposition(Passage::starts_task).unwrap_or(0)..];
        let mut found = fold::repeats(policy, task);
        let latest = found.pop_if(|repeats| repeats.is_latest);
        if let Some(latest) = &latest {
            note.message += &notice::what_was_folded(latest.calls, language);
        }
        let earlier = found.into_iter().map(|it| Edit::folding(it, language));
        let loop_id = verdict.loop_id.filter(|_| verdict.action == Action::Fold);
        earlier.chain([Edit { seqs: latest.map(|it| it.seqs).unwrap_or_default(), note, loop_id }]).collect()
    }
}
