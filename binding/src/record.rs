//! One session's record: its verdicts and loops, on their way to the journal and to the shim.

use hashlink::LinkedHashMap;

use crate::engine::Engine;
use crate::objects::{Failure, Notice, Report};
use dsh_unloop::FAILURE_CODE;
use dsh_unloop::account::{Loop, Update};
use dsh_unloop::guard::Verdict;
use dsh_unloop::incident::{Action, Kind};
use dsh_unloop::journal::{Entry, Filed, VERSION};

/// In memory, for when no journal is kept.
const LOOPS_KEPT: usize = 32;
/// The host logs a stop a moment after the guard has decided on it.
const LOGGING_MS: u64 = 2000;

#[derive(Debug, Default)]
pub(super) struct SessionRecord {
    session: String,
    parent: Option<String>,
    loops: LinkedHashMap<u64, Loop>,
    /// The entry of the wait that is under way.
    pub(super) wait: Option<String>,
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
            session: self.session.clone(),
            incident: incident.clone(),
            wait_ms: verdict.wait_ms,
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
            // A fold is written at the next step.
            notice: (*acted && incident.action != Action::Fold).then(|| Notice::from(verdict)),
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

    pub(super) fn update(&mut self, engine: &Engine, update: Update) {
        self.loops.replace(update.0.id, update.0.clone());
        if self.loops.len() > LOOPS_KEPT {
            self.loops.pop_front();
        }
        let failure =
            engine.record(|journal| journal.append_update(&self.session, self.parent.as_deref(), update));
        self.warning = self.warning.take().or(failure);
    }

    /// The loops of the session and of its subagents, oldest first. A branch has also inherited loops, which the
    /// journal has under another session: `marks` are the loop ids in its notices, and the times of its stops.
    pub(super) fn loops(&self, engine: &Engine, current: Option<Loop>, marks: &[f64]) -> Vec<Filed> {
        let session = &self.session;
        let is_marked_by = |record: &Loop, mark: f64| {
            let delay = if record.kind == Kind::OverBudget { LOGGING_MS } else { 0 };
            (record.id..=record.id.saturating_add(delay)).contains(&(mark as u64))
        };
        let is_ours = |filed: &Filed| filed.session == *session || filed.parent.as_ref() == Some(session);
        let wanted = |filed: &Filed| is_ours(filed) || marks.iter().any(|&mark| is_marked_by(filed, mark));
        let journalled = engine.journal().and_then(|journal| journal.loops(wanted).ok());
        let (mut all, foreign): (Vec<_>, Vec<_>) = journalled.into_iter().flatten().partition(is_ours);
        let file = |record: &Loop| Filed { session: session.clone(), parent: None, record: record.clone() };
        for record in self.loops.values().chain(&current) {
            all.retain(|filed| filed.session != *session || filed.id != record.id);
            all.push(file(record));
        }
        for &mark in marks {
            if !all.iter().any(|filed| filed.session == *session && is_marked_by(filed, mark)) {
                all.extend(foreign.iter().rfind(|filed| is_marked_by(filed, mark)).map(|filed| file(filed)));
            }
        }
        all.sort_by_key(|filed| filed.id);
        all
    }

    /// Those of the session itself, as JSON.
    pub(super) fn own_loops(&self, engine: &Engine, current: Option<Loop>, marks: &[f64]) -> String {
        let own =
            self.loops(engine, current, marks).into_iter().filter(|filed| filed.session == self.session);
        serde_json::json!(own.map(|filed| filed.to_json()).collect::<Vec<_>>()).to_string()
    }

    pub(super) fn session(&self) -> &str {
        &self.session
    }
}
