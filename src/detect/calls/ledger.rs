//! Keeps a record of each call: how often it has run in vain, and whether it had a reason to.

use hashlink::LruCache;

use super::call::{Answer, Call, Effect, ToolKind};
use super::figures::{Figures, Movement};
use super::reader::{Asked, Reader};
use super::trust::Trust;
use super::waiting::{Wait, Waits};
use super::worth::{Evidence, Rerun};
use super::{CallRules, Novelty};
use crate::detect::hash::{hash, mix};

const CALLS_KEPT: usize = 220;

/// Counts of what has happened so far. A record keeps their values as of its last run.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clocks {
    calls: u32,
    pub(super) steps: u32,
    /// Actions that may have changed the world.
    changes: u32,
    /// Times that a call has shown something different.
    pub(super) sightings: u32,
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
    /// Runs in a row that failed with no progress, whatever happened between.
    pub(super) failures: u32,
    pub(super) wait: Wait,
    pub(super) last_run_ms: u64,
    /// Whether its last result differed, in which case a batch of it may well bring more.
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

/// A call as the ledger has entered it.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) novelty: Novelty,
    pub(super) identity: u64,
    /// Whether the model would lose something with it.
    pub(super) adds_something: bool,
    /// Whether it may have changed the world.
    pub(super) is_change: bool,
    pub(super) is_rerun: bool,
    pub(super) record: Record,
}

/// What an agent's calls have asked and heard.
#[derive(Debug)]
pub struct Ledger {
    pub(super) clocks: Clocks,
    reader: Reader,
    trust: Trust,
    waits: Waits,
    records: LruCache<u64, Record>,
    /// By the wording of their result.
    latest_figures: LruCache<u64, Figures>,
    /// Whether results have left the model's view since the last progress.
    has_forgotten: bool,
}

impl Default for Ledger {
    fn default() -> Self {
        let (clocks, reader, trust, waits, has_forgotten) = Default::default();
        let (records, latest_figures) = (LruCache::new(CALLS_KEPT), LruCache::new(8));
        Self { clocks, reader, trust, waits, records, latest_figures, has_forgotten }
    }
}

impl Ledger {
    /// Reads a message that sets the task, for the items that it names. It asks for so many `runs`.
    pub fn read_task(&mut self, text: &str, runs: u32) {
        self.reader.task(text);
        self.trust.allow(runs);
    }

    /// Results have left the model's view, so it may fetch each once more. Not again until that has led somewhere.
    pub fn results_forgotten(&mut self) {
        self.clocks.rewrites += u32::from(!std::mem::replace(&mut self.has_forgotten, true));
    }

    /// Takes the `wording` of injected text that is neither news nor a goal's prompt.
    pub fn injected(&mut self, wording: u64) {
        self.trust.injected(wording, self.clocks.steps);
    }

    pub(super) fn restart_counts(&mut self) {
        for (_, record) in &mut self.records {
            *record = Record { count: 0, reported_at: 0, failures: 0, earlier: record.total(), ..*record };
        }
    }

    pub(super) fn reported(&mut self, identity: u64, count: u32) {
        self.records.peek_mut(&identity).into_iter().for_each(|record| record.reported_at = count);
    }

    /// Takes the report of a job or an agent. If it is news, the world may have changed.
    pub(super) fn report(&mut self, text: &str) -> bool {
        let share = self.reader.report(text);
        let is_new = share.news_as_prose() >= 1.0 || share.is_next_item() || share.figures > share.rephrased;
        self.clocks.changes += u32::from(is_new);
        is_new
    }

    /// The record of `call`, unless there is a reason to run it again after the `running` copies.
    pub(super) fn without_reason(&self, rules: &CallRules, call: &Call, running: u32) -> Option<&Record> {
        let record = self.records.peek(&self.reader.identity(call))?;
        let has_reason = rules.progress_aware && record.clocks.changes != self.clocks.changes;
        let is_excused =
            self.trust.has_runs_left(record.series, running) || self.is_first_batch(call, record);
        (!has_reason && !is_excused).then_some(record)
    }

    /// Whether the model has yet to see the first result of an action. Several workers or clicks may well be meant.
    fn is_first_batch(&self, call: &Call, record: &Record) -> bool {
        record.clocks.steps == self.clocks.steps && record.count == 1 && call.effect >= Effect::MayChange
    }

    pub(super) fn enter(
        &mut self,
        rules: &CallRules,
        call: &Call,
        answer: Answer,
        took_ms: u64,
        now: u64,
    ) -> Entry {
        let (identity, clocks) = (self.reader.identity(call), self.clocks);
        let earlier = self.records.remove(&identity);
        let (mut record, is_rerun) = (earlier.unwrap_or_default(), earlier.is_some());
        let last = self.records.iter().next_back().map(|(_, last)| (last.series, last.failures > 0));
        let asked = self.reader.arguments(call, is_rerun, last.unwrap_or_default());
        let mut told =
            self.reader.result(call, &answer.text, mix(clocks.changes.into(), clocks.rewrites.into()));
        let status = mix(answer.exit_code as u64, answer.failed.into());
        let rerun = Rerun {
            is_new_result: self.reader.memory.learn(identity, hash(&answer.text) ^ status),
            is_new_wording: self.reader.memory.learn(identity, told.wording ^ status),
            has_reason: record.clocks.changes != clocks.changes,
            sees_change: self.waits.sees_change(call),
        };
        let last = earlier.map(|it| it.figures).or_else(|| self.latest_figures.get(&told.wording).copied());
        let movement = last.map_or(Movement::Still, |last| told.figures.follow(&last));
        self.latest_figures.insert(told.wording, told.figures);
        let evidence = Evidence { call, told: &told, failed: answer.failed, movement };
        let novelty = match &asked {
            Some(asked) => self.trust.doubt(call, asked, evidence.of_first_run(asked)),
            None => evidence.of_rerun(&rerun),
        };
        record.series = asked.map_or(record.series, |Asked { series, .. }| series);
        let novelty = self.count(rules, call, &mut record, novelty, is_rerun.then_some(&rerun));
        if (!rerun.is_new_wording || movement == Movement::Counts) && novelty != Novelty::New {
            self.reader.dismiss(call, &told);
        }

        let acts = call.effect >= Effect::MayChange && !answer.failed;
        let is_edit = acts && !is_rerun && call.effect == Effect::Writes;
        let is_other_act = if is_rerun {
            novelty == Novelty::New && told.share.fresh > 0
        } else {
            novelty < Novelty::Drifting
        };
        let is_change = is_edit || acts && rerun.is_new_wording && is_other_act;
        let is_sighting = match novelty {
            Novelty::New => !answer.failed && (is_rerun || !acts),
            _ => is_rerun && matches!(novelty, Novelty::Creeping | Novelty::Drifting),
        };
        self.clocks.calls += 1;
        self.clocks.changes += u32::from(is_change);
        self.clocks.sightings += u32::from(is_sighting);
        self.has_forgotten &= !novelty.is_progress();

        let spelling = hash(&call.spelling);
        let last_run = (spelling == record.spelling).then_some(record.clocks.calls);
        let failed_before = if novelty > Novelty::Neutral { record.failures } else { 0 };
        record = Record {
            failures: if answer.failed { failed_before + 1 } else { 0 },
            wait: self.waits.of(call, answer.failed, took_ms, last_run, self.clocks.calls),
            last_run_ms: now,
            moves: is_rerun && novelty < Novelty::Slight && rerun.is_new_result,
            is_blind: acts
                && call.effect != Effect::Writes
                && call.kind != ToolKind::Delegate
                && evidence.is_brief(),
            spelling,
            figures: told.figures,
            clocks: self.clocks,
            ..record
        };
        self.records.insert(identity, record);
        let adds_something =
            novelty < Novelty::Similar || is_edit || is_rerun && rerun.has_reason || told.share.fresh > 2;
        Entry { novelty, identity, adds_something, is_change, is_rerun, record }
    }

    /// Counts a run that was in vain, and returns what it is worth once its excuses have been heard.
    fn count(
        &mut self,
        rules: &CallRules,
        call: &Call,
        record: &mut Record,
        novelty: Novelty,
        rerun: Option<&Rerun>,
    ) -> Novelty {
        let is_requested = self.trust.take_run(call, record.series);
        let is_forgotten = record.clocks.rewrites != self.clocks.rewrites && call.effect == Effect::Reads;
        let has_shown = record.is_blind && record.clocks.sightings != self.clocks.sightings;
        let is_excused = rerun.is_some() && (is_forgotten || has_shown || self.is_first_batch(call, record));
        let novelty = if is_requested || is_excused && rules.progress_aware {
            novelty.min(Novelty::Neutral)
        } else {
            novelty
        };
        let is_in_vain =
            |rerun: &Rerun| !rules.progress_aware || novelty >= Novelty::Similar && !rerun.has_reason;
        if !is_requested && rerun.is_some_and(is_in_vain) {
            record.count += 1;
            return if rules.progress_aware { novelty } else { Novelty::Stale };
        }
        if novelty != Novelty::Neutral || !is_forgotten {
            (record.count, record.reported_at, record.earlier) = (1, 0, 0);
        }
        novelty
    }
}
