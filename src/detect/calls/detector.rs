//! Decides which pattern a run of calls is in, and when that is worth saying again.

use std::fmt;

use super::cycle::{Step, Trail};
use super::ledger::{Entered, Ledger};
use super::stale::StaleRun;
use super::{Answer, Call, CallRules, Novelty, Stall};

/// A command may fail the same way this often despite edits, or a text be saved this often despite other
/// work between, before that is pointed out.
const FRUITLESS_RUNS: u32 = 20;
const CALLS_NAMED: usize = 3;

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
    /// Whether it kept the agent busy even if it added little: it changed something, waited, or was asked for.
    pub is_activity: bool,
    /// Whether it is back at an earlier result, straight after one that looked like progress.
    pub has_relapsed: bool,
    /// Its runs since its last progress.
    pub count: u32,
    /// The weight of the calls since the last progress.
    pub weight: f64,
    /// What waiting multiplies its counts by.
    pub patience: f64,
    /// The loop to report now, if any.
    pub found: Option<CallLoop>,
    /// Whether `found` comes after another finding with no progress between, and no long wait.
    pub unheeded: bool,
}

impl fmt::Display for Judgement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.novelty.explanation())?;
        if self.count > 1 {
            write!(out, "; run {} with no progress", self.count)?;
        }
        if self.weight > 0.0 {
            write!(out, "; calls since the last progress weigh {:.1}", self.weight)?;
        }
        if self.patience > 1.0 {
            write!(out, "; waiting multiplies the counts by {:.1}", self.patience)?;
        }
        Ok(())
    }
}

/// One agent's calls.
#[derive(Debug, Default)]
pub struct CallDetector {
    ledger: Ledger,
    trail: Trail,
    run: StaleRun,
    step_has_finding: bool,
}

impl CallDetector {
    /// Reads a message that sets the task, for how many runs it asks for.
    pub fn read_task(&mut self, text: &str) {
        self.ledger.requested.read(text);
    }

    /// A fresh detector that still knows which jobs have ended.
    pub fn after_stop(&mut self) -> Self {
        let mut fresh = Self::default();
        fresh.ledger.ended_jobs = std::mem::take(&mut self.ledger.ended_jobs);
        fresh
    }

    /// Counts afresh, but still knows every call and result.
    pub fn restart_counts(&mut self) {
        (self.trail, self.run) = Default::default();
        self.ledger.restart_counts();
    }

    /// Notes that the calls which follow come from another reply.
    pub fn start_step(&mut self) {
        self.step_has_finding = false;
        self.ledger.start_step();
        self.run.start_step();
    }

    /// Notes that earlier results have left the model's view.
    pub fn results_forgotten(&mut self) {
        self.ledger.results_forgotten();
    }

    /// Notes that a round has brought something new in its answer.
    pub fn answer_progressed(&mut self) {
        self.ledger.saw_progress();
        (self.trail, self.run) = Default::default();
    }

    /// Takes the notice that a job has ended, and tells whether no job like it has ended before.
    pub fn job_ended(&mut self, notice: &str) -> bool {
        self.ledger.job_ended(notice)
    }

    /// Takes a message from another agent, and tells whether it is progress.
    pub fn agent_reported(&mut self, report: &str) -> bool {
        let is_new = self.ledger.agent_reported(report);
        if is_new {
            self.run = StaleRun::default();
        }
        is_new
    }

    /// The repeat that `call` would prolong, if it has run too often to run again.
    /// `running` copies of it have started and not yet returned.
    pub fn spent(&self, rules: &CallRules, call: &Call, running: u32, now: u64) -> Option<CallLoop> {
        let count = self.ledger.spent(rules, call, running, now)?;
        Some(CallLoop::Repeat { call: call.label.clone(), count })
    }

    /// Takes a call that ran from `started` to `now`. A step has one finding at most.
    pub fn add(
        &mut self,
        rules: &CallRules,
        call: &Call,
        answer: Answer,
        started: u64,
        now: u64,
    ) -> Judgement {
        let entry = self.ledger.enter(rules, call, answer, now.saturating_sub(started), now);
        let (novelty, count, wait) = (entry.novelty, entry.record.count, entry.record.wait);
        match novelty {
            Novelty::Requested => self.trail = Trail::default(),
            _ => self.trail.push(Step { key: entry.key, label: call.label.clone(), wait }),
        }
        let cycle = self.trail.cycle(rules);
        let patience = cycle.as_ref().map_or(wait, |cycle| cycle.wait).patience(rules.wait_factor);
        self.run.add(
            if !rules.progress_aware && count > 1 { Novelty::Repeat } else { novelty },
            count,
            patience,
        );

        let found = match cycle {
            _ if novelty == Novelty::Undecided && rules.progress_aware => None,
            Some(cycle) => {
                Some(CallLoop::Cycle { calls: self.trail.labels(cycle.length), rounds: cycle.rounds })
            }
            None => repeat(rules, call, &entry).or_else(|| stall(rules, &self.run, &self.trail, novelty)),
        };
        let is_due = |found: &CallLoop| self.run.is_due(found.exactness(), rules.warn_again_every);
        // What progress keeps interrupting is pointed out, but never leads to a stop.
        let is_hint = found.is_none();
        let found = found
            .or_else(|| hint(rules, call, &entry))
            .filter(|found| !self.step_has_finding && is_due(found));
        let unheeded = found.is_some() && !is_hint && self.run.is_reported() && !wait.is_long();
        if let Some(found) = found.as_ref().filter(|_| !is_hint) {
            self.run.report(found.exactness());
            if matches!(found, CallLoop::Repeat { .. }) {
                entry.record.reported_at = Some(count);
            }
        }
        self.step_has_finding |= found.is_some();
        let is_activity = entry.is_change || wait.is_real() || novelty == Novelty::Requested;
        let has_relapsed = entry.has_relapsed;
        Judgement {
            novelty,
            is_activity,
            has_relapsed,
            count,
            weight: self.run.weight,
            patience,
            found,
            unheeded,
        }
    }
}

fn repeat(rules: &CallRules, call: &Call, Entered { record, .. }: &Entered) -> Option<CallLoop> {
    let due_at = match record.reported_at {
        Some(count) => count.saturating_add(rules.scaled(rules.warn_again_every, record.wait)),
        None => rules.scaled(rules.warn_count, record.wait),
    };
    (record.count >= due_at).then(|| CallLoop::Repeat { call: call.label.clone(), count: record.count })
}

fn stall(rules: &CallRules, run: &StaleRun, trail: &Trail, novelty: Novelty) -> Option<CallLoop> {
    (run.weighs(rules.stall_calls) && !trail.is_periodic(run.calls, run.repeats)).then(|| CallLoop::Stall {
        calls: trail.labels(CALLS_NAMED.min(run.calls as usize)),
        count: run.calls,
        why: novelty.stall(),
    })
}

fn hint(
    rules: &CallRules,
    call: &Call,
    Entered { novelty, copies, record, .. }: &Entered,
) -> Option<CallLoop> {
    let is_due = |count: u32| {
        let extra = count.checked_sub(rules.scaled(FRUITLESS_RUNS, record.wait));
        extra.is_some_and(|extra| extra % rules.scaled(rules.warn_again_every, record.wait) == 0)
    };
    if *novelty == Novelty::Repeat {
        None
    } else if is_due(record.same_failures) {
        Some(CallLoop::Fruitless { call: call.label.clone(), count: record.same_failures })
    } else {
        is_due(*copies).then(|| CallLoop::Stall {
            calls: vec![call.label.clone()],
            count: *copies,
            why: Stall::Copies,
        })
    }
}
