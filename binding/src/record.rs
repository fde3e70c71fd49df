//! One session's record: its verdicts and loops, on their way to the journal and to the shim.

use hashlink::LinkedHashMap;

use crate::engine::Engine;
use crate::objects::{Failure, Notice, Report};
use dsh_unloop::FAILURE_CODE;
use dsh_unloop::guard::Verdict;
use dsh_unloop::incident::Action;
use dsh_unloop::journal::{Entry, OutcomeEntry, VERSION};
use dsh_unloop::loops::{Loop, LoopUpdate};

/// In memory, for when no journal is kept.
const LOOPS_KEPT: usize = 32;
const SETTLED_KEPT: usize = 128;

#[derive(Debug, Default)]
pub(super) struct SessionRecord {
    session: String,
    parent: Option<String>,
    loops: LinkedHashMap<u64, LoopUpdate>,
    /// Of a failed write, for the next report.
    warning: Option<String>,
}

impl SessionRecord {
    pub(super) fn new(session: String, parent: Option<String>) -> Self {
        Self { session, parent, ..Self::default() }
    }

    pub(super) fn report(&mut self, engine: &Engine, verdict: &Verdict) -> Report {
        let Verdict { incident, acted, time, loop_id, .. } = verdict;
        let entry = (!verdict.is_echo).then(|| Entry {
            version: VERSION,
            time: *time,
            session: &self.session,
            incident,
            acted: *acted,
            loop_id: *loop_id,
        });
        Report {
            warning: entry
                .as_ref()
                .and_then(|entry| engine.record(|journal| journal.append(entry)))
                .or(self.warning.take()),
            entry: entry.map(|entry| serde_json::json!(entry).to_string()),
            line: self.line(verdict),
            // The host prints the stop of a task itself, but not that of a subagent.
            is_news: *acted
                && match incident.action {
                    Action::Cut => true,
                    Action::Notice | Action::Wait | Action::Fold | Action::Deny => verdict.is_first,
                    Action::Stop => self.parent.is_some(),
                },
            action: incident.action.to_string(),
            wait_ms: verdict.wait_ms.filter(|_| *acted).map(|ms| ms as f64),
            notice: acted.then(|| Notice::from(verdict)),
            failure: verdict.failure().map(|message| Failure { code: FAILURE_CODE.into(), message }),
            retry: *acted && incident.action == Action::Cut,
        }
    }

    pub(super) fn line(&self, verdict: &Verdict) -> String {
        format!(
            "{} in {}: {}",
            if verdict.acted { "acted" } else { "observed" },
            self.session,
            verdict.incident
        )
    }

    pub(super) fn update(&mut self, engine: &Engine, update: LoopUpdate) {
        let known = self.loops.get(&update.state.id).cloned();
        let mut whole = update.clone().following(known);
        whole.settled.drain(..whole.settled.len().saturating_sub(SETTLED_KEPT));
        self.loops.replace(update.state.id, whole);
        if self.loops.len() > LOOPS_KEPT {
            self.loops.pop_front();
        }
        let entry = OutcomeEntry {
            version: VERSION,
            session: self.session.clone(),
            parent: self.parent.clone(),
            update,
        };
        self.warning = self.warning.take().or(engine.record(|journal| journal.append_outcome(&entry)));
    }

    /// The loops of the session and of its subagents, oldest first, each with the subagent's id.
    pub(super) fn loops(&self, engine: &Engine, current: Option<Loop>) -> Vec<(Option<String>, LoopUpdate)> {
        let mut remembered = self.loops.clone();
        if let Some(state) = current {
            let known = remembered.remove(&state.id);
            remembered.insert(state.id, LoopUpdate { state, settled: Vec::new() }.following(known));
        }
        let mut all = engine.journalled(&self.session);
        all.retain(|(subagent, update)| subagent.is_some() || !remembered.contains_key(&update.state.id));
        all.extend(remembered.into_iter().map(|(_, update)| (None, update)));
        all.sort_by_key(|(_, update)| update.state.id);
        all
    }
}
