//! What each request has cost, for the budgets and for the account of a loop.

use super::Guard;
use crate::account::Cost;
use crate::host::usage::{Usage, tokens_in, tokens_in_utf8};
use crate::notice::ByChannel;

impl Guard {
    /// The host reckons that the latest request holds this many `tokens`.
    pub fn expect_prompt(&mut self, tokens: u64) {
        self.budget.context_tokens = tokens;
    }

    /// A reply has been committed with this `usage`. Where that says nothing, its `output` is estimated.
    pub fn usage(&mut self, usage: Usage, output: ByChannel<&[u16]>, now: u64) {
        self.last_usage = usage;
        let tokens = usage.total().unwrap_or_else(|| self.budget.context_tokens + output_tokens(output));
        self.spend(Cost { requests: 1, tokens, estimated_tokens: usage.total().map_or(tokens, |_| 0) }, now);
        self.budget.context_tokens = tokens;
    }

    /// The usage of the reply that has just been cut after this `output`. No provider got to report on it.
    pub fn cut_usage(&mut self, output: ByChannel<&[u16]>) -> Usage {
        let usage = self.last_usage.followed_by(self.budget.context_tokens, output_tokens(output));
        let tokens = usage.total_tokens.into();
        self.spend(Cost { requests: 1, tokens, estimated_tokens: tokens }, self.now);
        usage
    }

    /// Counts the `cost` of the latest request, in place of any earlier figure for it.
    pub fn spend(&mut self, cost: Cost, now: u64) {
        let earlier = self.tracker.set_cost(cost, now);
        self.budget.count(cost, earlier);
    }

    /// What the latest request has cost.
    pub fn latest_cost(&self) -> Cost {
        self.tracker.cost()
    }

    /// A message or a result has joined what the next request sends.
    pub fn context_grew(&mut self, text: &str) {
        self.budget.context_tokens = self.budget.context_tokens.saturating_add(tokens_in_utf8(text));
    }
}

fn output_tokens(output: ByChannel<&[u16]>) -> u64 {
    output.into_iter().map(tokens_in).sum()
}
