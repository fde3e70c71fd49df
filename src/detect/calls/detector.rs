//! Decides when to speak, to pause and to stop.

use super::cycle::Trail;
use super::ledger::{Entry, Ledger};
use super::meter::{Meter, reaches};
use super::waiting::Wait;
use super::{Answer, Call, CallLoop, Judgement, Novelty};
use crate::config::Config;

/// A call may fail the same way this often despite edits before that is pointed out.
const FRUITLESS_RUNS: u32 = 20;
const CALLS_NAMED: u32 = 3;
/// A spent call may run once this long after its last run, so that nothing is locked out for good.
const TRIAL_AFTER_MS: u64 = 5 * 60 * 1000;

/// One agent's calls.
#[derive(Debug, Default)]
pub struct CallDetector {
    /// All that its calls have asked and heard.
    pub ledger: Ledger,
    trail: Trail,
    meter: Meter,
    step_has_finding: bool,
}

impl CallDetector {
    /// One that knows nothing but the names and numbers which the next task may take up.
    pub fn for_next_task(self) -> Self {
        Self { ledger: self.ledger.for_next_task(), ..Self::default() }
    }

    /// Counts afresh, but still knows every call and result.
    pub fn restart_counts(&mut self) {
        self.meter.restart();
        self.trail.restart_counts();
        self.ledger.restart_counts();
    }

    /// Notes that the calls which follow come from another reply.
    pub fn start_step(&mut self) {
        (self.step_has_finding, self.meter.step_cost) = (false, 0.0);
        self.ledger.clocks.steps += 1;
    }

    /// Notes that a round has brought something new in its answer.
    pub fn answer_progressed(&mut self) {
        self.ledger.clocks.sightings += 1;
        (self.trail, self.meter) = Default::default();
    }

    /// Takes a message from a job or another agent, and tells whether it is progress.
    pub fn hear_report(&mut self, text: &str) -> bool {
        let is_new = self.ledger.read_report(text);
        if is_new {
            self.meter = Meter::default();
        }
        is_new
    }

    /// The repeat that `call` would prolong, if it has run too often to run again.
    /// `running` copies of it have started and not yet returned.
    pub fn spent(&self, config: &Config, call: &Call, running: u32, now: u64) -> Option<CallLoop> {
        let record = self.ledger.without_reason(config, call, running)?;
        let is_on_trial = running == 0 && now.saturating_sub(record.last_run_ms) >= TRIAL_AFTER_MS;
        let count = record.count + if record.moves { 0 } else { running };
        (count >= config.call_deny_count && record.wait == Wait::No && !is_on_trial)
            .then(|| CallLoop::Repeat { call: call.label(), count: record.total + running })
    }

    /// Takes a call that ran from `started` to `now`. A step has one finding at most.
    pub fn add(&mut self, config: &Config, call: &Call, answer: Answer, started: u64, now: u64) -> Judgement {
        let took_ms = now.saturating_sub(started);
        let entry = self.ledger.enter(config, call, answer, took_ms, now);
        let Entry { novelty, record, .. } = entry;
        let patience = if record.wait >= Wait::Sleeps { config.wait_factor } else { 1.0 };
        self.trail.push(call, &entry);
        self.meter.add(&entry, patience, started);

        let mut ongoing = self.ongoing(config, call, &entry, patience);
        // The first run of a call, or the first round of a cycle, costs nothing but belongs to the loop.
        let first = if let Some(CallLoop::Cycle { calls, .. }) = &ongoing { calls.len() } else { 1 };
        let every = config.call_re_warn_every as f64;
        let limit =
            config.call_warn_count as f64 + every * config.stop_after as f64 - first as f64 / patience;
        let is_out_of_chances = ongoing.is_some() && self.meter.is_spent(config, limit, record.wait, now);
        // Progress between the runs of one call lowers the meter, so that call keeps a count of its own.
        let is_repeat = matches!(ongoing, Some(CallLoop::Repeat { .. }));
        let since_said = (record.count - record.reported_at) as f64;
        let is_said = is_repeat && record.reported_at > 0 && !reaches(since_said, every * patience);
        let may_speak = !self.step_has_finding && !self.is_plainly_waiting(config, record.wait, limit, now);
        let mut is_due = ongoing.is_some() && may_speak && !is_said && self.meter.is_due(config);
        let is_unheeded = is_due && (self.meter.reported.is_some() || record.reported_at > 0);
        if is_due {
            self.meter.report();
            self.ledger.reported(entry.identity, if is_repeat { record.count } else { 0 });
        } else if may_speak && ongoing.is_none() && self.meter.reported.is_none() && record.count == 1 {
            // What progress keeps interrupting is pointed out, but never leads to a stop.
            let (count, beyond) = (record.failures, record.failures.checked_sub(FRUITLESS_RUNS));
            is_due = beyond.is_some_and(|more| more % config.call_re_warn_every == 0);
            ongoing = is_due.then(|| CallLoop::Fruitless { call: call.label(), count });
        }
        self.step_has_finding |= is_due;
        let (count, seconds) = (self.meter.calls + 1, self.meter.waited_ms(now)[0] / 1000);
        let waiting = |ms| (ms, CallLoop::Waiting { call: call.label(), count, seconds });
        let pause = self.meter.pause_ms(config, &entry, took_ms, now).map(waiting);
        Judgement {
            novelty,
            adds_something: entry.adds_something,
            is_activity: record.wait >= Wait::Sleeps || novelty < Novelty::Drifting,
            ongoing,
            is_due,
            is_unheeded,
            is_out_of_chances,
            pause,
            runs: record.count,
            level: self.meter.level,
        }
    }

    /// The loop that the latest call belongs to.
    fn ongoing(&self, config: &Config, call: &Call, entry: &Entry, patience: f64) -> Option<CallLoop> {
        let (Self { trail, meter, .. }, Entry { novelty, record, .. }) = (self, *entry);
        if novelty <= Novelty::Neutral {
            return None;
        } else if let Some((length, rounds)) = trail.cycle(config, patience) {
            return Some(CallLoop::Cycle { calls: trail.labels(length), rounds });
        } else if reaches(record.count as f64, config.call_warn_count as f64 * patience) {
            return Some(CallLoop::Repeat { call: call.label(), count: record.total });
        }
        let is_stall = reaches(meter.level, config.stall_calls as f64)
            && meter.calls >= CALLS_NAMED.min(config.stall_calls)
            && !(record.count > 1 && trail.is_periodic(meter.calls));
        let calls = || trail.labels(CALLS_NAMED.min(meter.calls));
        let (count, is_failing) = (meter.earlier + meter.calls, record.failures > 0);
        is_stall.then(|| CallLoop::Stall { calls: calls(), count, is_failing })
    }

    /// What is plainly waiting gets no notice for a while: the pause will do.
    fn is_plainly_waiting(&self, config: &Config, wait: Wait, limit: f64, now: u64) -> bool {
        match wait {
            Wait::Polls => {
                self.meter.waited_ms(now)[1] < config.max_wait_ms() / 3
                    && !reaches(self.meter.level + 1.0, config.call_warn_count as f64 * config.wait_factor)
            }
            Wait::SleepsLong => !reaches(self.meter.level, limit - config.call_re_warn_every as f64 * 0.6),
            _ => false,
        }
    }
}
