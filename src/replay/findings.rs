//! What one replayed guard has come to: its incidents and loops, with as much detail as was asked for.

use super::chronicle::Chronicle;
use super::evidence::{Decisions, Grounds};
use super::output::Position;
use super::recent_calls::RecentCalls;
use super::{Context, DetailedLoop, Found, Setup};
use crate::guard::{Guard, Verdict};
use crate::incident::Incident;

#[derive(Debug)]
pub(super) struct Findings {
    policy: usize,
    found: Vec<Found>,
    pub(super) loops: Chronicle,
    /// Present when loops are wanted in context.
    pub(super) recent_calls: Option<RecentCalls>,
    /// Present when incidents are to be explained.
    decisions: Option<Decisions>,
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
            loops: Chronicle::default(),
            recent_calls: (setup.studied == Some(policy)).then(RecentCalls::default),
            decisions: setup.explains.then(Decisions::default),
        }
    }

    pub(super) fn explains(&self) -> bool {
        self.decisions.is_some()
    }

    /// Takes what `guard` has to tell of its loops and decisions.
    pub(super) fn follow(&mut self, guard: &mut Guard) {
        guard.take_loop_updates().into_iter().for_each(|update| self.loops.follow(update.state));
        self.decisions.iter_mut().for_each(|decisions| decisions.add(guard.take_trace()));
    }

    /// As [`follow`](Self::follow), after an event that may have opened a loop of which there is no news yet.
    pub(super) fn follow_open_loop(&mut self, guard: &mut Guard) {
        self.follow(guard);
        guard.current_loop().into_iter().for_each(|open| self.loops.follow(open));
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
        self.follow_open_loop(guard);
        let (after_cut, grounds) = reply.map_or((None, None), |reply| (Some(reply.after_cut), reply.grounds));
        let evidence = grounds.or_else(|| self.decisions.as_ref().map(Decisions::grounds)).map(Box::new);
        let found = Found { policy: self.policy, seq, time, incident: verdict.incident, after_cut, evidence };
        if let Some(record) = self.loops.current().filter(|_| verdict.loop_id.is_some()) {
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
        self.found.len() + self.loops.finished.len()
    }

    pub(super) fn move_into(&mut self, found: &mut Vec<Found>, loops: &mut Vec<DetailedLoop>) {
        found.append(&mut self.found);
        loops.extend(
            self.loops.finished.drain(..).map(|record| DetailedLoop { policy: self.policy, ..record }),
        );
    }
}
