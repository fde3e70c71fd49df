//! Decides which pattern a run of calls is in, and when that is worth saying again.

use super::cycle::{Step, Trail};
use super::ledger::{Ledger, mix};
use super::{Call, CallRules, Novelty, Outcome};

/// One command may fail the same way this often, with edits between, before that is pointed out.
const FRUITLESS_RUNS: u32 = 20;
const CALLS_NAMED: usize = 3;

/// Why a run of calls brought nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stall {
    /// Earlier calls or answers, in no fixed order.
    Repeats,
    /// Varied arguments with the same failure.
    SameFailure,
    /// Reading what was read.
    Rereading,
    /// Commands that do nothing.
    NoOps,
}

/// A loop among tool calls.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each field is a count or the label of a call")]
pub enum CallLoop {
    /// One call keeps returning the same result.
    Repeat { call: String, count: u32 },
    /// A sequence keeps going round.
    Cycle { calls: Vec<String>, rounds: u32 },
    /// A run of calls has brought nothing new; `calls` are the latest of them.
    Stall { calls: Vec<String>, count: u32, why: Stall },
    /// One call keeps failing the same way, despite changes between its runs.
    Fruitless { call: String, count: u32 },
}

impl CallLoop {
    /// A more exact description is news even straight after a vaguer one.
    fn exactness(&self) -> u8 {
        match self {
            Self::Stall { .. } | Self::Fruitless { .. } => 0,
            Self::Repeat { .. } => 1,
            Self::Cycle { .. } => 2,
        }
    }
}

/// What one finished call amounts to.
#[derive(Debug)]
pub struct Judgement {
    /// What it added.
    pub novelty: Novelty,
    /// Its runs since its last progress.
    pub count: u32,
    /// The loop to report now, if any.
    pub found: Option<CallLoop>,
    /// Whether `found` comes after another finding with no progress between, and no real waiting.
    pub unheeded: bool,
}

/// The calls since the last one that brought something new.
#[derive(Debug, Default)]
struct StaleRun {
    calls: u32,
    /// How many of the latest were calls made before.
    repeats: u32,
    /// As `calls`, with partial novelty and waiting counted in fractions.
    weight: f64,
    /// The exactness of the last finding in this run, and the run's weight at the time.
    reported: Option<(u8, f64)>,
}

/// One agent's calls.
#[derive(Debug, Default)]
pub struct CallDetector {
    ledger: Ledger,
    trail: Trail,
    run: StaleRun,
}

impl CallDetector {
    /// Notes that earlier results have left the model's view.
    pub fn results_forgotten(&mut self) {
        self.ledger.results_forgotten();
    }

    /// The repeat that `call` would prolong, if it has run too often to run again.
    /// `running` copies of it have started and not yet returned.
    pub fn spent(&self, rules: &CallRules, call: &Call, running: u32, now: u64) -> Option<CallLoop> {
        let count = self.ledger.spent(rules, call, running, now)?;
        Some(CallLoop::Repeat { call: call.label.clone(), count })
    }

    /// Takes a call that ran from `started` to `now`. With `may_report` off, a finding waits for a later call.
    pub fn add(
        &mut self,
        rules: &CallRules,
        call: &Call,
        outcome: &Outcome,
        (started, now): (u64, u64),
        may_report: bool,
    ) -> Judgement {
        let (novelty, record) = self.ledger.enter(rules, call, outcome, now.saturating_sub(started), now);
        let (count, waits) = (record.count, record.waits);
        let key = if rules.progress_aware { mix(call.identity, outcome.hash) } else { call.identity };
        self.trail.push(Step { key, label: call.label.clone(), waits });

        let cycle = self.trail.cycle(rules);
        let patience = rules.patience(cycle.as_ref().map_or(waits, |cycle| cycle.waits));
        self.run.add(if !rules.progress_aware && count > 1 { Novelty::Repeat } else { novelty }, patience);

        let again_every = rules.scaled(rules.warn_again_every, waits);
        let repeat_at = record
            .reported_at
            .map_or(rules.scaled(rules.warn_count, waits), |at| at.saturating_add(again_every));
        let extra_failures = record.same_failures.checked_sub(rules.scaled(FRUITLESS_RUNS, waits));
        let found = if let Some(cycle) = cycle {
            Some(CallLoop::Cycle { calls: self.trail.labels(cycle.length), rounds: cycle.rounds })
        } else if count >= repeat_at {
            Some(CallLoop::Repeat { call: call.label.clone(), count })
        } else if reaches(self.run.weight, rules.stall_calls)
            && !self.trail.is_periodic(self.run.calls, self.run.repeats)
        {
            let calls = self.trail.labels(CALLS_NAMED.min(self.run.calls as usize));
            Some(CallLoop::Stall { calls, count: self.run.calls, why: stall_of(novelty) })
        } else if novelty != Novelty::Repeat && extra_failures.is_some_and(|extra| extra % again_every == 0) {
            Some(CallLoop::Fruitless { call: call.label.clone(), count: record.same_failures })
        } else {
            None
        };

        let is_due = found.as_ref().is_some_and(|found| self.run.is_due(found, rules));
        let found = found.filter(|_| may_report && is_due);
        let unheeded = found.is_some() && self.run.reported.is_some() && !record.really_waited;
        match &found {
            None | Some(CallLoop::Fruitless { .. }) => {}
            Some(found) => {
                self.run.reported = Some((found.exactness(), self.run.weight));
                if matches!(found, CallLoop::Repeat { .. }) {
                    record.reported_at = Some(count);
                }
            }
        }
        Judgement { novelty, count, found, unheeded }
    }
}

impl StaleRun {
    fn add(&mut self, novelty: Novelty, patience: f64) {
        // Searching and probing are healthy for a while, so it takes several such calls to weigh as one.
        let share = match novelty {
            Novelty::New => return *self = Self::default(),
            Novelty::Slight => 1.0 / 6.0,
            Novelty::SimilarFailure => 1.0 / 2.0,
            Novelty::Repeat | Novelty::SameFailure | Novelty::Reread | Novelty::NoOp => 1.0,
        };
        self.calls += 1;
        self.repeats = if novelty == Novelty::Repeat { self.repeats + 1 } else { 0 };
        self.weight += share / patience;
    }

    fn is_due(&self, found: &CallLoop, rules: &CallRules) -> bool {
        self.reported.is_none_or(|(exactness, weight)| {
            found.exactness() > exactness || reaches(self.weight - weight, rules.warn_again_every)
        })
    }
}

/// Sums of fractions fall a hair short of the whole number that they stand for.
fn reaches(weight: f64, count: u32) -> bool {
    weight + 1e-6 >= f64::from(count)
}

fn stall_of(novelty: Novelty) -> Stall {
    match novelty {
        Novelty::SameFailure | Novelty::SimilarFailure => Stall::SameFailure,
        Novelty::Reread => Stall::Rereading,
        Novelty::NoOp => Stall::NoOps,
        Novelty::New | Novelty::Slight | Novelty::Repeat => Stall::Repeats,
    }
}
