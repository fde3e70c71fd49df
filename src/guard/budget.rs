//! What a task has spent, against `maxRequests`, `maxTokens` and `maxMinutes`.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::account::Cost;
use crate::config::Config;
use crate::notice::Overrun;

const MINUTE_MS: f64 = 60_000.0;

#[derive(Debug, Default)]
struct Spent {
    cost: Cost,
    /// When the task's first request was due.
    since: Option<u64>,
}

#[derive(Debug, Default)]
pub(super) struct Budget {
    /// Shared by an agent and all its subagents.
    spent: Arc<Mutex<Spent>>,
    is_borrowed: bool,
    /// The tokens of this agent's last request and reply, all of which its next request sends again.
    context_tokens: u64,
    /// A stop that is not carried out must not be raised again at every request of the turn.
    is_reported: bool,
}

impl Budget {
    pub(super) fn share(&mut self, parent: &Self) {
        (self.spent, self.is_borrowed) = (Arc::clone(&parent.spent), true);
    }

    /// A subagent's prompt is part of its parent's task.
    pub(super) fn start_task(&mut self) {
        self.is_reported = false;
        if !self.is_borrowed {
            *self.spent() = Spent::default();
        }
    }

    pub(super) fn turn_ended(&mut self) {
        self.is_reported = false;
    }

    /// The limit that one more request would pass.
    pub(super) fn overrun(&mut self, config: &Config, now: u64) -> Option<Overrun> {
        let overrun = {
            let mut spent = self.spent();
            let elapsed_ms = now.saturating_sub(*spent.since.get_or_insert(now));
            let requests = config.max_requests.filter(|&most| spent.cost.requests >= most.into());
            let tokens = config
                .max_tokens
                .filter(|&most| spent.cost.tokens.saturating_add(self.context_tokens) > most);
            let minutes = config.max_minutes.filter(|&most| elapsed_ms as f64 >= most * MINUTE_MS);
            (requests.map(Overrun::Requests))
                .or(tokens.map(|most| Overrun::Tokens { most, spent: spent.cost.tokens }))
                .or(minutes.map(Overrun::Minutes))?
        };
        (!std::mem::replace(&mut self.is_reported, true)).then_some(overrun)
    }

    /// Counts the `cost` of a request, in place of the `earlier` figure for the same request.
    pub(super) fn count(&mut self, cost: Cost, earlier: Cost) {
        let mut spent = self.spent();
        spent.cost = spent.cost.less(earlier);
        spent.cost += cost;
    }

    /// What the task has spent, and since when.
    pub(super) fn spent_so_far(&self) -> (Cost, Option<u64>) {
        let spent = self.spent();
        (spent.cost, spent.since)
    }

    pub(super) fn context_tokens(&self) -> u64 {
        self.context_tokens
    }

    pub(super) fn set_context_tokens(&mut self, tokens: u64) {
        self.context_tokens = tokens;
    }

    fn spent(&self) -> MutexGuard<'_, Spent> {
        self.spent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
