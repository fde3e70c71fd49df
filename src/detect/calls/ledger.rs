//! Keeps a record of each call: how often it has run in vain, and whether it may be waiting.

use hashlink::LruCache;

use super::answer::{Answer, Asked, Reader};
use super::call::{Call, Effect, ToolKind};
use super::figures::{Figures, Movement};
use super::waiting::{Wait, Waits};
use super::worth::{Evidence, Rerun, says_more};
use super::{CallRules, Novelty, Stall};
use crate::detect::text::requested_count;
use crate::detect::words::{hash, mix};

const CALLS_KEPT: usize = 220;
/// A larger number of runs is a figure of speech, or work for a script.
const MOST_RUNS: u32 = 1000;
const FAIR_REFUSALS: u32 = 4;
const FAIR_GUESSES: u32 = 200;

/// Counts of what has happened so far. A record keeps their values as of its last run.
#[derive(Clone, Copy, Debug, Default)]
struct Clocks {
    calls: u32,
    steps: u32,
    /// Actions that may have changed the world.
    changes: u32,
    /// Times that a call has shown something different.
    sightings: u32,
    /// Times that results have left the model's view.
    rewrites: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Record {
    /// Runs since its last progress, that run included.
    pub(super) count: u32,
    /// Runs before the counts were restarted, with no progress since.
    earlier: u32,
    /// The count at which it was last reported.
    pub(super) reported_at: u32,
    pub(super) wait: Wait,
    pub(super) last_run_ms: u64,
    /// Whether its last result was news, in which case a batch of it may well bring more.
    pub(super) moves: bool,
    /// Whether it is an action that succeeded, whose progress may only show in what other calls see.
    is_blind: bool,
    series: u64,
    spelling: u64,
    figures: Figures,
    clocks: Clocks,
}

impl Record {
    pub(super) fn total(&self) -> u32 {
        self.earlier + self.count
    }
}

/// One injected message that keeps answering one tool, with other work between: a hand-in that is sent back.
#[derive(Debug, Default)]
struct Refusal {
    tool: u64,
    wording: u64,
    count: u32,
    step: u32,
}

impl Refusal {
    fn times(&self, call: &Call) -> u32 {
        if self.tool == call.tool { self.count } else { 0 }
    }
}

/// A call as the ledger has entered it.
pub(super) struct Entry<'a> {
    pub(super) novelty: Novelty,
    pub(super) stall: Stall,
    pub(super) identity: u64,
    /// Whether the model would lose something with it.
    pub(super) adds_something: bool,
    /// Whether it may have changed the world.
    pub(super) is_change: bool,
    pub(super) is_rerun: bool,
    /// Whether the world may have changed since its last run.
    pub(super) has_reason: bool,
    /// Attempts in a row that failed the same way, whatever happened between.
    pub(super) failures: u32,
    pub(super) record: &'a mut Record,
}

#[derive(Debug)]
pub(super) struct Ledger {
    reader: Reader,
    records: LruCache<u64, Record>,
    clocks: Clocks,
    /// The runs of each call that the task asks for, and the runs so far of calls that differ only in numbers.
    requested: (u32, LruCache<u64, u32>),
    /// The wording, count and latest step of equal failures.
    failures: LruCache<u64, (u64, u32, u32)>,
    /// By the wording of their result.
    latest_figures: LruCache<u64, Figures>,
    refusal: Refusal,
    /// The tool of the latest call, if nothing is known of it.
    unknown_tool: Option<u64>,
    /// New calls in a row that neither the task nor a result accounts for.
    guesses: u32,
    waits: Waits,
    /// The file that the latest call wrote.
    written: Option<(u64, u64)>,
    /// Whether results have left the model's view since the last progress.
    has_forgotten: bool,
}

impl Default for Ledger {
    fn default() -> Self {
        let (reader, clocks, refusal, unknown_tool, guesses, waits, written, has_forgotten) =
            Default::default();
        let (records, failures) = (LruCache::new(CALLS_KEPT), LruCache::new(CALLS_KEPT / 4));
        let requested = (0, LruCache::new(CALLS_KEPT / 4));
        Self {
            reader,
            records,
            clocks,
            requested,
            failures,
            latest_figures: LruCache::new(8),
            refusal,
            unknown_tool,
            guesses,
            waits,
            written,
            has_forgotten,
        }
    }
}

impl Ledger {
    pub(super) fn read_task(&mut self, text: &str) {
        self.reader.task(text);
        let runs = requested_count(text).min(MOST_RUNS);
        // Models count badly.
        self.requested.0 = self.requested.0.max(runs + runs / 8);
    }

    pub(super) fn start_step(&mut self) {
        self.clocks.steps += 1;
    }

    pub(super) fn restart_counts(&mut self) {
        for (_, record) in &mut self.records {
            (record.count, record.reported_at, record.earlier) = (0, 0, record.total());
        }
        self.failures.clear();
    }

    /// Fetching each result once more is now fair. It is not fair again until that has led somewhere.
    pub(super) fn results_forgotten(&mut self) {
        self.clocks.rewrites += u32::from(!std::mem::replace(&mut self.has_forgotten, true));
    }

    pub(super) fn saw_progress(&mut self) {
        self.clocks.sightings += 1;
    }

    /// Takes the report of a job or an agent. If it is news, the world may have changed.
    pub(super) fn report(&mut self, text: &str) -> bool {
        let share = self.reader.report(text);
        let is_new = says_more(share) || share.figures > share.rephrased;
        self.clocks.changes += u32::from(is_new);
        is_new
    }

    /// Takes the `wording` of injected text. What comes after every step is a reminder, and no answer.
    pub(super) fn injected(&mut self, wording: u64) {
        let Some(tool) = self.unknown_tool.take() else { return };
        let Refusal { count, step, .. } = self.refusal;
        let is_again =
            (self.refusal.tool, self.refusal.wording) == (tool, wording) && self.clocks.steps > step + 1;
        self.refusal =
            Refusal { tool, wording, count: if is_again { count + 1 } else { 1 }, step: self.clocks.steps };
    }

    /// The record of `call`, unless there is a reason to run it again after the `running` copies.
    pub(super) fn without_reason(&self, rules: &CallRules, call: &Call, running: u32) -> Option<&Record> {
        let record = self.records.peek(&self.reader.identity(call))?;
        let is_requested =
            self.requested.1.peek(&record.series).is_some_and(|runs| runs + running < self.requested.0);
        let is_excused = rules.progress_aware && self.has_reason(record) || self.is_first_batch(call, record);
        (!is_requested && !is_excused).then_some(record)
    }

    pub(super) fn enter(
        &mut self,
        rules: &CallRules,
        call: &Call,
        answer: Answer,
        took_ms: u64,
        now: u64,
    ) -> Entry<'_> {
        let identity = self.reader.identity(call);
        let earlier = self.records.remove(&identity);
        let mut record = earlier.unwrap_or_default();
        let era = mix(self.clocks.changes.into(), self.clocks.rewrites.into());
        let overwrites = call.path.is_some() && call.path == self.written;
        let asked = earlier.is_none().then(|| Asked { overwrites, ..self.reader.arguments(call) });
        let mut told = self.reader.result(call, answer.text, era);
        let status = mix(answer.exit_code as u64, answer.failed.into());
        let memory = &mut self.reader.memory;
        let rerun = Rerun {
            is_new_result: memory.learn(identity, hash(answer.text) ^ status),
            is_new_wording: memory.learn(identity, told.wording ^ status),
            has_reason: self.has_reason(&record),
        };
        let last =
            earlier.map(|record| record.figures).or_else(|| self.latest_figures.get(&told.wording).copied());
        let movement = last.map_or(Movement::Still, |last| told.figures.follow(&last));
        self.latest_figures.insert(told.wording, told.figures);
        let sees_change = self.waits.sees_change(call);
        let evidence = Evidence { call, told: &told, failed: answer.failed, movement, sees_change };
        let mut novelty = match &asked {
            Some(asked) => {
                record.series = asked.series;
                self.doubt(call, asked, evidence.of_first_run(asked))
            }
            None => evidence.of_rerun(&rerun),
        };

        let is_requested = self.take_requested(record.series);
        let is_forgotten = record.clocks.rewrites != self.clocks.rewrites && call.effect == Effect::Reads;
        let has_shown = record.is_blind && record.clocks.sightings != self.clocks.sightings;
        let is_excused =
            earlier.is_some() && (is_forgotten || has_shown || self.is_first_batch(call, &record));
        if !novelty.is_progress() && (is_requested || is_excused && rules.progress_aware) {
            novelty = Novelty::Neutral;
        }
        let is_repeat = earlier.is_some()
            && !is_requested
            && (!rules.progress_aware || novelty.cost() >= Novelty::Similar.cost() && !rerun.has_reason);
        if is_repeat {
            record.count += 1;
            novelty = if rules.progress_aware { novelty } else { Novelty::Stale };
        } else if novelty != Novelty::Neutral || !is_forgotten {
            (record.count, record.reported_at, record.earlier) = (1, 0, 0);
        }
        if (!rerun.is_new_wording || movement == Movement::Counts) && novelty != Novelty::New {
            self.reader.dismiss(call, &told);
        }

        let acts = call.effect >= Effect::MayChange && !answer.failed;
        let is_edit = acts && earlier.is_none() && call.effect == Effect::Writes;
        let is_change = is_edit
            || acts
                && rerun.is_new_wording
                && novelty.cost() < Novelty::Drifting.cost()
                && (earlier.is_none() || novelty == Novelty::New && told.share.fresh > 0);
        let is_sighting = earlier.is_some() && matches!(novelty, Novelty::Creeping | Novelty::Drifting);
        self.clocks.calls += 1;
        self.clocks.changes += u32::from(is_change);
        self.clocks.sightings += u32::from(
            is_sighting || novelty == Novelty::New && !answer.failed && (earlier.is_some() || !acts),
        );
        self.has_forgotten &= !novelty.is_progress();
        self.written = call.path.filter(|_| call.effect == Effect::Writes);

        // A shell fails by command, and another tool as a whole, however its calls are worded.
        let attempt = if call.kind == ToolKind::Shell { identity } else { call.tool };
        let step = self.clocks.steps;
        let alike = self
            .failures
            .remove(&attempt)
            .filter(|&(wording, ..)| wording == told.wording && !novelty.is_progress());
        let failures = alike.map_or(1, |(_, count, last_step)| count + u32::from(last_step != step));
        let failures = if answer.failed && !is_requested { failures } else { 0 };
        if failures > 0 {
            self.failures.insert(attempt, (told.wording, failures, step));
        }
        self.unknown_tool = (call.kind == ToolKind::Other).then_some(call.tool);
        let is_verbatim = std::mem::replace(&mut record.spelling, hash(&call.spelling)) == record.spelling;
        record = Record {
            wait: self.waits.of(
                call,
                answer.failed,
                took_ms,
                earlier.map(|record| record.clocks.calls).filter(|_| is_verbatim),
                self.clocks.calls,
            ),
            last_run_ms: now,
            moves: earlier.is_some() && novelty.cost() < Novelty::Slight.cost() && rerun.is_new_result,
            is_blind: acts
                && call.effect == Effect::MayChange
                && evidence.is_brief()
                && call.kind != ToolKind::Delegate,
            figures: told.figures,
            clocks: self.clocks,
            ..record
        };
        self.records.insert(identity, record);
        Entry {
            novelty,
            stall: evidence.stall(earlier.is_some()),
            identity,
            adds_something: novelty.cost() < Novelty::Similar.cost()
                || is_edit
                || earlier.is_some() && rerun.has_reason
                || told.share.fresh > 2,
            is_change,
            has_reason: rerun.has_reason,
            failures: failures.max(self.refusal.times(call)),
            is_rerun: earlier.is_some(),
            record: self.records.get_mut(&identity).expect("just inserted"),
        }
    }

    /// An action counts on trust, since its result does not show what it is worth. The trust ends when
    /// the harness keeps refusing it, or after a long series in which only a name changes that came from nowhere.
    fn doubt(&mut self, call: &Call, asked: &Asked, novelty: Novelty) -> Novelty {
        let is_grounded = novelty == Novelty::New || asked.is_listed || asked.text.as_prose() >= 4.0;
        // Another word in a sentence is less likely to be another thing than another path or key is.
        let is_sentence = asked.has_other_text && matches!(call.kind, ToolKind::Other | ToolKind::Delegate);
        self.guesses = if is_grounded { 0 } else { self.guesses + if is_sentence { 5 } else { 1 } };
        match novelty {
            Novelty::Action | Novelty::Creeping if self.refusal.times(call) >= FAIR_REFUSALS => {
                Novelty::Stale
            }
            Novelty::Action | Novelty::Creeping if self.guesses > FAIR_GUESSES => Novelty::Slight,
            _ => novelty,
        }
    }

    /// Counts a run, and tells whether it is a repetition that the task asks for.
    fn take_requested(&mut self, series: u64) -> bool {
        let (allowed, runs) = &mut self.requested;
        if *allowed == 0 {
            return false;
        }
        let count = runs.remove(&series).unwrap_or(0) + 1;
        runs.insert(series, count);
        (2..=*allowed).contains(&count)
    }

    /// Whether the model has yet to see the first result of an action. Several workers or clicks may well be meant.
    fn is_first_batch(&self, call: &Call, record: &Record) -> bool {
        record.clocks.steps == self.clocks.steps && record.count == 1 && call.effect >= Effect::MayChange
    }

    fn has_reason(&self, record: &Record) -> bool {
        record.clocks.changes != self.clocks.changes
    }
}
