//! Adds up what calls cost, and decides when to speak, to pause and to stop.

use std::fmt;

use super::cycle::Trail;
use super::ledger::{Ledger, Record};
use super::waiting::{Wait, pause_ms};
use super::{Answer, Call, CallRules, Novelty, Stall, ToolKind};

/// A command may fail the same way this often despite edits before that is pointed out.
const FRUITLESS_RUNS: u32 = 20;
const CALLS_NAMED: u32 = 3;
/// A spent call may run once this long after its last run, so that nothing is locked out for good.
const TRIAL_AFTER_MS: u64 = 5 * 60 * 1000;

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
    /// A call that may be waiting has seen no change for `seconds`.
    Waiting { call: String, count: u32, seconds: u64 },
}

/// What one finished call amounts to.
#[derive(Debug)]
pub struct Judgement {
    /// What it added.
    pub novelty: Novelty,
    /// Whether the model would lose something if the call and its result were taken from its view.
    pub adds_something: bool,
    /// Whether it kept the agent busy even if it added little: it changed something, slept, or was asked for.
    pub is_activity: bool,
    /// The loop that it belongs to, if any.
    pub ongoing: Option<CallLoop>,
    /// Whether to report that loop now.
    pub is_due: bool,
    /// Whether it has been reported before.
    pub is_unheeded: bool,
    /// Whether it is to be stopped.
    pub is_out_of_chances: bool,
    /// The milliseconds to pause before the next request, and why.
    pub pause: Option<(u64, CallLoop)>,
    count: u32,
    level: f32,
    wait: Wait,
}

impl fmt::Display for Judgement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { novelty, count, level, wait, .. } = self;
        write!(out, "{novelty:?}; run {count} with no progress; meter at {level:.1}; waiting: {wait:?}")
    }
}

/// Rises by what each call costs, and falls with progress.
#[derive(Debug, Default)]
struct Meter {
    level: f32,
    /// The part of `level` from calls that cannot be waiting for a change.
    certain: f32,
    /// The levels of the first and the latest finding.
    reported: Option<(f32, f32)>,
    /// What the current step has cost. A step that has made progress can cost nothing.
    step_cost: f32,
    /// The calls since the last progress, and how many of them could have been answered by a pause.
    calls: u32,
    polls: f32,
    /// Such calls before the counts were restarted.
    earlier: u32,
    /// When the call that made the last progress started.
    since_ms: Option<u64>,
    /// When a result last differed at all.
    changed_ms: u64,
}

impl Meter {
    /// Keeps a `share` of the level, less one, so that a loop with a fresh probe now and then still ends.
    fn fall(&mut self, share: f32) {
        let lower = |level: f32| (level * share - 1.0).max(0.0);
        let (level, drop) = (lower(self.level), self.level - lower(self.level));
        let reported =
            self.reported.filter(|_| level >= 1.0).map(|(first, last)| (first - drop, last - drop));
        *self = Self { level, certain: lower(self.certain), reported, step_cost: 1.0, ..Self::default() };
    }

    fn rise(&mut self, cost: f32, record: &Record) {
        // A parallel batch is one decision and costs as its dearest call, but for calls that have already
        // been repeated in vain.
        let added = if record.count > 2 { cost } else { (cost - self.step_cost).max(0.0) };
        self.step_cost = self.step_cost.max(cost);
        self.level += added;
        self.certain += if record.wait == Wait::No || record.moves { added } else { 0.0 };
        self.calls += 1;
    }
}

/// Sums of fractions fall a hair short of the whole number that they stand for.
fn reaches(level: f32, count: f32) -> bool {
    level + 1e-3 >= count
}

/// One agent's calls.
#[derive(Debug, Default)]
pub struct CallDetector {
    ledger: Ledger,
    trail: Trail,
    meter: Meter,
    step_has_finding: bool,
}

impl CallDetector {
    /// Reads a message that sets the task, for the items that it names and the runs that it asks for.
    pub fn read_task(&mut self, text: &str) {
        self.ledger.read_task(text);
    }

    /// Counts afresh, but still knows every call and result.
    pub fn restart_counts(&mut self) {
        self.meter = Meter { earlier: self.meter.earlier + self.meter.calls, ..Meter::default() };
        self.trail.restart_counts();
        self.ledger.restart_counts();
    }

    /// Notes that the calls which follow come from another reply.
    pub fn start_step(&mut self) {
        (self.step_has_finding, self.meter.step_cost) = (false, 0.0);
        self.ledger.start_step();
    }

    /// Notes that earlier results have left the model's view.
    pub fn results_forgotten(&mut self) {
        self.ledger.results_forgotten();
    }

    /// Notes that a round has brought something new in its answer.
    pub fn answer_progressed(&mut self) {
        self.ledger.saw_progress();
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

    /// Takes the `wording` of injected text that is neither news nor a goal's prompt.
    pub fn injected(&mut self, wording: u64) {
        self.ledger.injected(wording);
    }

    /// The repeat that `call` would prolong, if it has run too often to run again.
    /// `running` copies of it have started and not yet returned.
    pub fn spent(&self, rules: &CallRules, call: &Call, running: u32, now: u64) -> Option<CallLoop> {
        let record = self.ledger.without_reason(rules, call, running)?;
        let is_on_trial = running == 0 && now.saturating_sub(record.last_run_ms) >= TRIAL_AFTER_MS;
        let count = record.count + if record.moves { 0 } else { running };
        (count >= rules.deny_count && record.wait == Wait::No && !is_on_trial)
            .then(|| CallLoop::Repeat { call: call.label.clone(), count: record.total() + running })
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
        let (novelty, record, meter) = (entry.novelty, entry.record, &mut self.meter);
        let patience = if record.wait >= Wait::Sleeps { rules.wait_factor } else { 1.0 };
        self.trail.push(
            entry.identity,
            &call.label,
            record.count > 1 || entry.is_rerun && novelty.cost() >= Novelty::Slight.cost(),
        );
        match novelty {
            Novelty::New if record.moves && !entry.has_reason && !answer.failed => meter.fall(0.0),
            Novelty::New => meter.fall(0.75),
            Novelty::Action => meter.fall(0.9),
            Novelty::Neutral => {}
            _ => meter.rise(novelty.cost() / patience, record),
        }
        let since_ms = *meter.since_ms.get_or_insert(started);
        meter.changed_ms = if record.moves { started } else { meter.changed_ms.max(since_ms) };
        let (stalled_ms, waited_ms) = (now.saturating_sub(since_ms), now.saturating_sub(meter.changed_ms));

        let cycle = self.trail.cycle(rules, patience);
        let (warn_count, again) = (rules.warn_count as f32, rules.warn_again_every as f32);
        let repeat = || CallLoop::Repeat { call: call.label.clone(), count: record.total() };
        let is_repeat = reaches(record.count as f32, warn_count * patience);
        let is_stall = reaches(meter.level, rules.stall_calls as f32)
            && novelty.cost() > 0.0
            && meter.calls >= CALLS_NAMED.min(rules.stall_calls);
        let mut found = match cycle {
            Some((length, rounds)) => Some(CallLoop::Cycle { calls: self.trail.labels(length), rounds }),
            None if is_repeat && novelty != Novelty::Neutral => Some(repeat()),
            None => (is_stall && !(record.count > 1 && self.trail.is_periodic(meter.calls))).then(|| {
                CallLoop::Stall {
                    calls: self.trail.labels(CALLS_NAMED.min(meter.calls)),
                    count: meter.earlier + meter.calls,
                    why: entry.stall,
                }
            }),
        };

        // The first run of a call, or the first round of a cycle, costs nothing but belongs to the loop.
        let first_round = cycle.map_or(1, |(length, _)| length) as f32 / patience;
        let limit = warn_count + again * rules.stop_after as f32 - first_round;
        let has_had_chances = meter.reported.is_some_and(|(first, _)| {
            reaches(
                meter.level - first,
                again * (rules.stop_after as f32).min(if record.wait >= Wait::Polls { 0.5 } else { 1.5 }),
            )
        });
        let level = if waited_ms >= rules.max_wait_ms { meter.level } else { meter.certain };
        let is_out_of_chances = found.is_some() && has_had_chances && reaches(level, limit);

        // What is plainly waiting gets no notice for a while: the pause will do.
        let is_hushed = match record.wait {
            Wait::Polls => {
                waited_ms < rules.max_wait_ms / 3
                    && !reaches(meter.level + 1.0, warn_count * rules.wait_factor)
            }
            Wait::SleepsLong => !reaches(meter.level, limit - again * 0.6),
            _ => false,
        };
        let mut is_due = match found {
            None => false,
            _ if self.step_has_finding || is_hushed => false,
            Some(CallLoop::Repeat { .. }) if record.reported_at > 0 => {
                reaches((record.count - record.reported_at) as f32, again * patience)
                    && meter.reported.is_none_or(|(_, last)| reaches(meter.level - last, again))
            }
            _ => meter.reported.is_none_or(|(_, last)| reaches(meter.level - last, again)),
        };
        let fruitless = if call.kind == ToolKind::Shell { FRUITLESS_RUNS } else { FRUITLESS_RUNS / 2 };
        let is_unheeded = is_due && (meter.reported.is_some() || record.reported_at > 0);
        if is_due {
            meter.reported = Some((meter.reported.map_or(meter.level, |(first, _)| first), meter.level));
            record.reported_at = if is_repeat { record.count } else { 0 };
        } else if found.is_none()
            && !self.step_has_finding
            && entry.failures >= fruitless
            && meter.reported.is_none()
            && record.count == 1
        {
            // What progress keeps interrupting is pointed out, but never leads to a stop.
            is_due = (entry.failures - fruitless).is_multiple_of(rules.warn_again_every);
            found = is_due.then(|| CallLoop::Fruitless { call: call.label.clone(), count: entry.failures });
        }
        self.step_has_finding |= is_due;

        // A result that still moves a little is slowed later, and more gently.
        let is_poll = record.wait != Wait::No
            && novelty.cost() > 0.0
            && !(entry.is_rerun && entry.has_reason && novelty != Novelty::Drifting);
        meter.polls += if is_poll { (novelty.cost() / Novelty::Drifting.cost()).min(1.0) } else { 0.0 };
        let pause = (is_poll
            && reaches((meter.polls.max(meter.level) + 1.0).max(record.count as f32), warn_count))
        .then(|| {
            pause_ms(
                rules,
                if record.moves { (stalled_ms as f32 * novelty.cost()) as u64 } else { waited_ms },
                took_ms,
            )
        })
        .flatten()
        .map(|ms| {
            (
                ms,
                CallLoop::Waiting {
                    call: call.label.clone(),
                    count: meter.calls + 1,
                    seconds: stalled_ms / 1000,
                },
            )
        });
        Judgement {
            novelty,
            adds_something: entry.adds_something,
            is_activity: entry.is_change
                || record.wait >= Wait::Sleeps
                || novelty.cost() < Novelty::Drifting.cost(),
            ongoing: found,
            is_due,
            is_unheeded,
            is_out_of_chances,
            pause,
            count: record.count,
            level: meter.level,
            wait: record.wait,
        }
    }
}
