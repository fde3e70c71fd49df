//! What one replayed guard has come to: its incidents and loops, with as much detail as was asked for.

pub(super) mod context;

use std::collections::VecDeque;

use serde::Serialize;

use super::format::output::Position;
use super::{DetailedLoop, Found, Setup};
use crate::account::{Loop, join_echoes};
use crate::detect::calls::Call;
use crate::detect::text::Explanation;
use crate::guard::{Guard, Verdict};
use crate::incident::Incident;
pub use context::Context;
use context::RecentCalls;

/// A loop that has just ended may still get a notice, and a budget may have run out beside it.
const LOOPS_HELD: usize = 2;
const DECISIONS_KEPT: usize = 40;

/// The evidence for one incident.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Grounds {
    /// For a runaway reply, line by line.
    Reply(Explanation),
    /// For any other kind.
    Decisions {
        /// What the guard made of the latest calls and messages, the oldest first.
        decisions: Vec<String>,
    },
}

#[derive(Debug)]
pub(super) struct Findings {
    policy: usize,
    found: Vec<Found>,
    loops: Vec<DetailedLoop>,
    /// How many of them are of guards that are gone, whose ids may recur.
    sealed: usize,
    /// The call that returned last, to name a loop that only the live guard found.
    pub(super) last_call: Option<Call>,
    /// Present when loops are wanted in context.
    pub(super) recent_calls: Option<RecentCalls>,
    /// The end of the guard's `debug` trace, when incidents are to be explained.
    decisions: Option<VecDeque<String>>,
}

/// What only a runaway reply has.
#[derive(Debug)]
pub(super) struct ReplyDetails {
    pub(super) after_cut: usize,
    pub(super) grounds: Option<Grounds>,
}

impl Findings {
    pub(super) fn new(setup: &Setup, policy: usize) -> Self {
        Self {
            policy,
            found: Vec::new(),
            loops: Vec::new(),
            sealed: 0,
            last_call: None,
            recent_calls: (setup.studied == Some(policy)).then(RecentCalls::default),
            decisions: setup.explains.then(VecDeque::new),
        }
    }

    pub(super) fn explains(&self) -> bool {
        self.decisions.is_some()
    }

    /// Takes what `guard` has to tell of its loops and decisions.
    pub(super) fn follow(&mut self, guard: &mut Guard) {
        guard.take_loop_updates().into_iter().for_each(|(record, _)| self.put(record));
        if let Some(decisions) = &mut self.decisions {
            decisions.extend(guard.take_trace());
            decisions.drain(..decisions.len().saturating_sub(DECISIONS_KEPT));
        }
    }

    fn put(&mut self, mut record: Loop) {
        let known = self.loops[self.sealed..].iter_mut().rfind(|known| known.id == record.id);
        if record.excerpt.is_empty() && record.kind.is_about_calls() {
            let last_call = || self.last_call.as_ref().map(Call::label);
            record.excerpt =
                known.as_ref().map(|known| known.excerpt.clone()).or_else(last_call).unwrap_or_default();
        }
        match known {
            Some(known) => known.record = record,
            None => self.loops.push(DetailedLoop { policy: self.policy, ..record.into() }),
        }
    }

    /// Another guard takes over.
    pub(super) fn seal(&mut self) {
        self.sealed = self.loops.len();
    }

    /// Records the `verdict` that `guard` has just reached.
    pub(super) fn add(
        &mut self,
        guard: &mut Guard,
        verdict: Verdict,
        Position { seq, time }: Position,
        reply: Option<ReplyDetails>,
        context: impl FnOnce(&RecentCalls, &Incident) -> Context,
    ) {
        self.follow(guard);
        guard.current_loop().into_iter().for_each(|open| self.put(open));
        let (after_cut, grounds) = reply.map_or((None, None), |reply| (Some(reply.after_cut), reply.grounds));
        let decisions = || Some(Grounds::Decisions { decisions: self.decisions.clone()?.into() });
        let evidence = grounds.or_else(decisions).map(Box::new);
        let Verdict { incident, wait_ms, loop_id, .. } = verdict;
        let found = Found { policy: self.policy, seq, time, incident, after_cut, wait_ms, evidence };
        if let Some(record) = self.loops[self.sealed..].iter_mut().rfind(|known| Some(known.id) == loop_id) {
            let earlier = || record.firsts.iter().map(|first| &first.incident);
            if earlier().all(|first| first.action != found.incident.action) {
                let is_new_sort =
                    earlier().all(|first| first.span.is_some() != found.incident.span.is_some());
                let calls = self.recent_calls.as_ref().filter(|_| is_new_sort);
                record.contexts.extend(calls.map(|calls| context(calls, &found.incident)));
                record.firsts.push(found.clone());
            }
        }
        self.found.push(found);
    }

    pub(super) fn gathered(&self) -> usize {
        self.found.len() + self.loops.len().saturating_sub(LOOPS_HELD)
    }

    /// Hands on what will not change any more, which at the log's end `is_all`.
    pub(super) fn move_into(&mut self, found: &mut Vec<Found>, loops: &mut Vec<DetailedLoop>, is_all: bool) {
        found.append(&mut self.found);
        let open = self.loops.iter().position(|record| record.ending.is_none());
        let settled = open.unwrap_or(usize::MAX).min(self.loops.len().saturating_sub(LOOPS_HELD));
        let settled: Vec<_> = self.loops.drain(..if is_all { self.loops.len() } else { settled }).collect();
        self.sealed = self.sealed.saturating_sub(settled.len());
        loops.extend(join_echoes(settled, |_, _| true));
    }
}
