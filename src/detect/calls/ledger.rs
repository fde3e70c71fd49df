//! Keeps a record of each call: how often it has run in vain, and whether it had a reason to.

use hashlink::LruCache;

use super::call::{Answer, Call, Effect};
use super::figures::{Figures, Movement};
use super::reader::{Last, Reader, Told};
use super::trust::Trust;
use super::waiting::{Wait, Waits};
use super::worth::{self, Novelty};
use crate::config::Config;
use crate::detect::hash::{hash, mix};

const CALLS_KEPT: usize = 220;

/// Counts of what has happened so far. A record keeps their values as of its last run.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clocks {
    calls: u32,
    pub(super) steps: u32,
    /// Actions that may have changed the world.
    pub(super) changes: u32,
    /// Times that a call has shown something different.
    pub(super) sightings: u32,
    /// Times that results have left the model's view.
    rewrites: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Record {
    /// Runs since its last progress, that run included.
    pub(super) count: u32,
    /// The same, but over any restart of the counts.
    pub(super) total: u32,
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
    result: u64,
    figures: Figures,
    clocks: Clocks,
}

impl Record {
    /// Whether the agent may have changed something since this call last ran.
    fn has_reason(&self, now: Clocks) -> bool {
        self.clocks.changes != now.changes
    }

    /// Whether the model has yet to see the first result of an action. Several workers or clicks may well be meant.
    fn is_first_batch(&self, call: &Call, now: Clocks) -> bool {
        self.clocks.steps == now.steps && self.count == 1 && call.effect >= Effect::MayChange
    }

    /// Whether other calls have seen something change since this action last ran.
    fn has_shown(&self, now: Clocks) -> bool {
        self.is_blind && self.clocks.sightings != now.sightings
    }
}

/// A call as the ledger has entered it.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) novelty: Novelty,
    pub(super) identity: u64,
    /// Whether the model would lose something with it.
    pub(super) adds_something: bool,
    pub(super) record: Record,
}

/// What an agent's calls have asked and heard.
#[derive(Debug)]
pub struct Ledger {
    pub(super) clocks: Clocks,
    reader: Reader,
    trust: Trust,
    waits: Waits,
    last: Last,
    records: LruCache<u64, Record>,
    /// By the wording of their result.
    latest_figures: LruCache<u64, Figures>,
    /// Whether results have left the model's view since the last progress.
    has_forgotten: bool,
}

impl Default for Ledger {
    fn default() -> Self {
        let (clocks, reader, trust, waits, last, has_forgotten) = Default::default();
        let (records, latest_figures) = (LruCache::new(CALLS_KEPT), LruCache::new(8));
        Self { clocks, reader, trust, waits, last, records, latest_figures, has_forgotten }
    }
}

impl Ledger {
    pub(super) fn for_next_task(self) -> Self {
        Self { reader: self.reader.for_next_task(), ..Self::default() }
    }

    /// Whether it has read nothing yet.
    pub fn is_blank(&self) -> bool {
        self.reader.is_blank()
    }

    /// Reads text that is neither a task nor news, for the items that it names.
    pub fn read_items(&mut self, text: &str) {
        self.reader.overhear(text);
    }

    /// Reads a message that sets the task, for the items that it names. It asks for so many `runs`.
    pub fn read_task(&mut self, text: &str, runs: u32) {
        self.reader.task(text);
        self.trust.allow(runs);
    }

    /// Reads a message from a job or another agent, and tells whether it is news.
    pub(super) fn read_report(&mut self, text: &str) -> bool {
        let share = self.reader.report(text);
        let is_news = (share.is_news_as_prose() || share.is_next_item() || share.figures > share.rephrased)
            && self.trust.ration(share.is_ample(), Novelty::New).is_progress();
        self.clocks.changes += u32::from(is_news);
        is_news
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
            *record = Record { count: 0, reported_at: 0, failures: 0, ..*record };
        }
    }

    pub(super) fn reported(&mut self, identity: u64, count: u32) {
        self.records.peek_mut(&identity).into_iter().for_each(|record| record.reported_at = count);
    }

    /// The record of `call`, unless there is a reason to run it again after the `running` copies.
    pub(super) fn without_reason(&self, config: &Config, call: &Call, running: u32) -> Option<&Record> {
        let record = self.records.peek(&self.reader.identity(call))?;
        let is_excused = config.progress_aware && record.has_reason(self.clocks)
            || record.is_first_batch(call, self.clocks)
            || self.trust.has_runs_left(record.series, running);
        (!is_excused).then_some(record)
    }

    /// Takes a call that returned `now`, after `ms`.
    pub(super) fn enter(&mut self, config: &Config, call: &Call, answer: Answer, ms: u64, now: u64) -> Entry {
        let (identity, clocks) = (self.reader.identity(call), self.clocks);
        let earlier = self.records.remove(&identity);
        let (mut record, is_rerun) = (earlier.unwrap_or_default(), earlier.is_some());
        let asked = (!is_rerun).then(|| self.reader.arguments(call, self.last));
        let era = mix(clocks.changes.into(), clocks.rewrites.into());
        let mut told = self.reader.result(call, identity, answer, era);
        if told.print == record.result {
            told.mark_as_known();
        }
        self.follow_figures(&mut told, earlier.as_ref());

        let has_reason = is_rerun && record.has_reason(clocks);
        let novelty = match &asked {
            Some(asked) => self.trust.doubt(call, asked, worth::of_first_run(call, asked, &told)),
            None => worth::of_rerun(call, &told, has_reason, self.waits.sees_change(call)),
        };
        let is_ample = told.share.is_ample()
            || told.movement == Movement::Advances
            || asked.as_ref().is_some_and(|asked| asked.is_ample);
        let novelty = self.trust.ration(is_ample, novelty);
        record.series = asked.map_or(record.series, |asked| asked.series);
        let is_forgotten =
            is_rerun && record.clocks.rewrites != clocks.rewrites && call.effect == Effect::Reads;
        let is_requested = self.trust.take_run(call, record.series);
        let is_excused = is_forgotten || record.has_shown(clocks) || record.is_first_batch(call, clocks);
        let novelty = if is_rerun && !config.progress_aware && !is_requested {
            Novelty::Stale
        } else if is_requested || is_excused {
            novelty.min(Novelty::Neutral)
        } else {
            novelty
        };
        if novelty >= Novelty::Similar && !(has_reason && config.progress_aware) {
            (record.count, record.total) = (record.count + 1, record.total + 1);
        } else if novelty != Novelty::Neutral || !is_forgotten {
            (record.count, record.total, record.reported_at) = (1, 1, 0);
        }
        if (!told.is_new_wording || told.movement == Movement::Counts) && novelty != Novelty::New {
            self.reader.dismiss(call, &told);
        }

        let is_edit = self.advance(call, &told, novelty, is_rerun);
        let written = call.path.filter(|_| call.effect == Effect::Writes);
        self.last = Last { series: record.series, failed: told.failed, written };
        let spelling = hash(&call.spelling);
        let last_run = (spelling == record.spelling).then_some(record.clocks.calls);
        let failed_before = if novelty > Novelty::Neutral { record.failures } else { 0 };
        record = Record {
            failures: if told.failed { failed_before + 1 } else { 0 },
            wait: self.waits.of(call, told.failed, ms, last_run, self.clocks.calls),
            last_run_ms: now,
            moves: is_rerun && novelty < Novelty::Slight && told.is_new,
            is_blind: call.effect == Effect::MayChange && !told.failed && told.is_brief(),
            spelling,
            result: told.print,
            figures: told.figures,
            clocks: self.clocks,
            ..record
        };
        self.records.insert(identity, record);
        let adds_something = novelty < Novelty::Similar || is_edit || has_reason || told.share.fresh > 2;
        Entry { novelty, identity, adds_something, record }
    }

    /// Notes how the numbers of a result have moved since the `earlier` run of its call, or else the last one like it.
    fn follow_figures(&mut self, told: &mut Told, earlier: Option<&Record>) {
        let alike = self.latest_figures.get(&told.wording);
        let over_all = alike.map_or(Movement::Still, |alike| told.figures.follow(alike));
        let own = earlier.map(|record| told.figures.follow(&record.figures));
        self.latest_figures.insert(told.wording, told.figures);
        told.movement = match own {
            // A counter that several calls share leaps between the runs of one.
            Some(Movement::Grows) if over_all == Movement::Counts => over_all,
            own => own.unwrap_or(over_all),
        };
    }

    /// Moves the clocks on by one call, and tells whether that was an edit.
    fn advance(&mut self, call: &Call, told: &Told, novelty: Novelty, is_rerun: bool) -> bool {
        let acts = call.effect >= Effect::MayChange && !told.failed;
        let is_edit = acts && call.effect == Effect::Writes && !is_rerun;
        let is_change = is_edit || acts && told.is_new_wording && novelty < Novelty::Drifting;
        let is_sighting = match novelty {
            Novelty::New => !told.failed && (is_rerun || !acts),
            _ => is_rerun && matches!(novelty, Novelty::Creeping | Novelty::Drifting),
        };
        self.clocks.calls += 1;
        self.clocks.changes += u32::from(is_change);
        self.clocks.sightings += u32::from(is_sighting);
        self.has_forgotten &= !novelty.is_progress();
        is_edit
    }
}
