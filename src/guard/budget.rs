//! What a task has spent, against `maxRequests`, `maxTokens` and `maxMinutes`.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::account::Cost;
use crate::config::Config;
use crate::notice::Limit;

const MINUTE_MS: f64 = 60_000.0;
/// The model is told to wrap up when this share of a budget is left, or this many requests at its pace so far.
const LAST_SHARE: f64 = 0.05;
const LAST_REQUESTS: u64 = 3;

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
    pub(super) context_tokens: u64,
    /// A stop that is not carried out must not be raised again at every request of the turn.
    is_reported: bool,
    /// The start of the task for which this agent has been told to wrap up.
    warned_for: Option<u64>,
}

/// Where a task stands against one budget, in that budget's unit.
struct Gauge {
    limit: Limit,
    left: f64,
    /// What one more request is likely to take.
    pace: f64,
    is_used_up: bool,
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
    pub(super) fn overrun(&mut self, config: &Config, now: u64) -> Option<Limit> {
        self.spent().since.get_or_insert(now);
        let gauge = self.gauges(config, now).find(|gauge| gauge.is_used_up)?;
        (!std::mem::replace(&mut self.is_reported, true)).then_some(gauge.limit)
    }

    /// The limit that is nearly reached, once a task.
    pub(super) fn near_its_end(&mut self, config: &Config, now: u64) -> Option<Limit> {
        let (spent, since) = self.spent_so_far();
        if since == self.warned_for || self.gauges(config, now).any(|gauge| gauge.is_used_up) {
            return None;
        }
        // A small budget is not near its end before as much has been spent as is left.
        let requests = spent.requests.min(LAST_REQUESTS) as f64;
        let gauge = self.gauges(config, now).find(|Gauge { limit, left, pace, .. }| {
            requests > 0.0 && (*left <= limit.most * LAST_SHARE || (left / pace).floor() <= requests)
        })?;
        self.warned_for = since;
        Some(gauge.limit)
    }

    fn gauges(&self, config: &Config, now: u64) -> impl Iterator<Item = Gauge> + use<> {
        let (spent, since) = self.spent_so_far();
        let minutes = now.saturating_sub(since.unwrap_or(now)) as f64 / MINUTE_MS;
        let (requests, next) = (spent.requests as f64, self.context_tokens as f64);
        let gauge = |key, most: f64, used: f64, pace, needed| {
            let left = most - used;
            Gauge { limit: Limit { key, most, spent }, left, pace, is_used_up: left <= 0.0 || left < needed }
        };
        [
            config.max_requests.map(|most| gauge("maxRequests", most.into(), requests, 1.0, 1.0)),
            config.max_tokens.map(|most| gauge("maxTokens", most as f64, spent.tokens as f64, next, next)),
            config.max_minutes.map(|most| gauge("maxMinutes", most, minutes, minutes / requests, 0.0)),
        ]
        .into_iter()
        .flatten()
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

    fn spent(&self) -> MutexGuard<'_, Spent> {
        self.spent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
