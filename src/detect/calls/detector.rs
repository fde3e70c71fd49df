//! Decides when to speak, to pause and to stop.

use super::cycle::Trail;
use super::ledger::{Entry, Ledger};
use super::meter::{Meter, reaches};
use super::waiting::{Wait, pause_ms};
use super::{Answer, Call, CallLoop, CallRules, Judgement, Novelty};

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
        let is_new = self.ledger.report(text);
        if is_new {
            self.meter = Meter::default();
        }
        is_new
    }

    /// The repeat that `call` would prolong, if it has run too often to run again.
    /// `running` copies of it have started and not yet returned.
    pub fn spent(&self, rules: &CallRules, call: &Call, running: u32, now: u64) -> Option<CallLoop> {
        let record = self.ledger.without_reason(rules, call, running)?;
        let is_on_trial = running == 0 && now.saturating_sub(record.last_run_ms) >= TRIAL_AFTER_MS;
        let count = record.count + if record.moves { 0 } else { running };
        (count >= rules.deny_count && record.wait == Wait::No && !is_on_trial)
            .then(|| CallLoop::Repeat { call: call.label(), count: record.total() + running })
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
        let took_ms = now.saturating_sub(started);
        let entry = self.ledger.enter(rules, call, answer, took_ms, now);
        let Entry { novelty, record, .. } = entry;
        let patience = if record.wait >= Wait::Sleeps { rules.wait_factor } else { 1.0 };
        let is_in_vain = record.count > 1 || entry.is_rerun && novelty >= Novelty::Slight;
        // Masking is slow, so it waits until a call is named, unless the call is too long to keep.
        let spelling = match call.spelling.len() {
            _ if novelty.is_progress() => String::new(),
            ..=Call::LABEL_UNITS => call.spelling.clone(),
            _ => call.label(),
        };
        self.trail.push(entry.identity, spelling, is_in_vain);
        self.meter.add(&entry, patience, started);

        let mut ongoing = self.ongoing(rules, call, &entry, patience);
        // The first run of a call, or the first round of a cycle, costs nothing but belongs to the loop.
        let first_round = if let Some(CallLoop::Cycle { calls, .. }) = &ongoing { calls.len() } else { 1 };
        let limit = rules.stop_count() - first_round as f32 / patience;
        let is_out_of_chances = ongoing.is_some() && self.meter.is_spent(rules, limit, record.wait, now);
        // Progress between the runs of one call lowers the meter, so that call keeps a count of its own.
        let is_said = matches!(ongoing, Some(CallLoop::Repeat { .. }))
            && record.reported_at > 0
            && !reaches((record.count - record.reported_at) as f32, rules.warn_again_every as f32 * patience);
        let may_speak = !self.step_has_finding && !self.is_plainly_waiting(rules, record.wait, limit, now);
        let mut is_due = ongoing.is_some() && may_speak && !is_said && self.meter.is_due(rules);
        let is_unheeded = is_due && (self.meter.reported.is_some() || record.reported_at > 0);
        if is_due {
            self.meter.report();
            let is_repeat = reaches(record.count as f32, rules.warn_count as f32 * patience);
            self.ledger.reported(entry.identity, if is_repeat { record.count } else { 0 });
        } else if may_speak && ongoing.is_none() && self.meter.reported.is_none() && record.count == 1 {
            // What progress keeps interrupting is pointed out, but never leads to a stop.
            let count = record.failures;
            is_due = count.checked_sub(FRUITLESS_RUNS).is_some_and(|more| more % rules.warn_again_every == 0);
            ongoing = is_due.then(|| CallLoop::Fruitless { call: call.label(), count });
        }
        self.step_has_finding |= is_due;
        Judgement {
            novelty,
            adds_something: entry.adds_something,
            is_activity: entry.is_change || record.wait >= Wait::Sleeps || novelty < Novelty::Drifting,
            ongoing,
            is_due,
            is_unheeded,
            is_out_of_chances,
            pause: self.pause(rules, call, &entry, took_ms, now),
            runs: record.count,
            level: self.meter.level,
        }
    }

    /// The loop that the latest call belongs to.
    fn ongoing(&self, rules: &CallRules, call: &Call, entry: &Entry, patience: f32) -> Option<CallLoop> {
        let (Self { trail, meter, .. }, Entry { novelty, record, .. }) = (self, *entry);
        if let Some((length, rounds)) = trail.cycle(rules, patience) {
            return Some(CallLoop::Cycle { calls: trail.labels(length), rounds });
        }
        if reaches(record.count as f32, rules.warn_count as f32 * patience) && novelty != Novelty::Neutral {
            return Some(CallLoop::Repeat { call: call.label(), count: record.total() });
        }
        let is_stall = reaches(meter.level, rules.stall_calls as f32)
            && novelty > Novelty::Neutral
            && meter.calls >= CALLS_NAMED.min(rules.stall_calls)
            && !(record.count > 1 && trail.is_periodic(meter.calls));
        let (named, count) = (CALLS_NAMED.min(meter.calls), meter.earlier + meter.calls);
        is_stall.then(|| CallLoop::Stall {
            calls: trail.labels(named),
            count,
            is_failing: record.failures > 0,
        })
    }

    /// What is plainly waiting gets no notice for a while: the pause will do.
    fn is_plainly_waiting(&self, rules: &CallRules, wait: Wait, limit: f32, now: u64) -> bool {
        match wait {
            Wait::Polls => {
                self.meter.waited_ms(now)[1] < rules.max_wait_ms / 3
                    && !reaches(self.meter.level + 1.0, rules.warn_count as f32 * rules.wait_factor)
            }
            Wait::SleepsLong => !reaches(self.meter.level, limit - rules.warn_again_every as f32 * 0.6),
            _ => false,
        }
    }

    fn pause(
        &self,
        rules: &CallRules,
        call: &Call,
        entry: &Entry,
        took_ms: u64,
        now: u64,
    ) -> Option<(u64, CallLoop)> {
        let (meter, Entry { novelty, record, .. }) = (&self.meter, *entry);
        let runs = (meter.polls.max(meter.level) + 1.0).max(record.count as f32);
        if record.wait == Wait::No || novelty <= Novelty::Neutral || !reaches(runs, rules.warn_count as f32) {
            return None;
        }
        let [stalled_ms, unchanged_ms] = meter.waited_ms(now);
        // A result that still moves a little is slowed more gently.
        let waited_ms = if record.moves { (stalled_ms as f32 * novelty.cost()) as u64 } else { unchanged_ms };
        let (call, count, seconds) = (call.label(), meter.calls + 1, stalled_ms / 1000);
        Some((pause_ms(rules, waited_ms, took_ms)?, CallLoop::Waiting { call, count, seconds }))
    }
}
