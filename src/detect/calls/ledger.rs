//! Remembers calls and their results, and judges whether the next one brings anything new.

use hashlink::LruCache;
use xxhash_rust::xxh3::xxh3_64;

use super::answer::masked;
use super::content::Content;
use super::downloads::Downloads;
use super::drift::{Difference, Drift};
use super::requested::Requested;
use super::tool::Effect;
use super::waiting::Wait;
use super::{Answer, Call, CallRules, Novelty};
use crate::detect::recent::Recent;
use crate::detect::words::mix;

const IDENTITIES_KEPT: usize = 1024;
const HANDLES_KEPT: usize = 128;
/// A spent call may run once this long after its last run, so that nothing is locked out for good.
const TRIAL_AFTER_MS: u64 = 5 * 60 * 1000;

/// One identity's record.
#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    /// Runs since its last progress, that run included.
    pub(super) count: u32,
    /// The count at which it was last reported.
    pub(super) reported_at: Option<u32>,
    /// Runs in a row that failed the same way, whatever happened between.
    pub(super) same_failures: u32,
    /// Its own wait, or one since its run before.
    pub(super) wait: Wait,
    /// Whether its last result differed from all before, in which case a batch of it may well differ too.
    moves: bool,
    /// Whether it only says "done" or "not yet", so that progress shows in what other calls see.
    is_blind: bool,
    has_succeeded: bool,
    last_result: u64,
    last_run_ms: u64,
    clocks: Clocks,
}

/// Counts of what has happened so far; a record keeps their values as of its last run.
#[derive(Clone, Copy, Debug, Default)]
struct Clocks {
    calls: u64,
    steps: u64,
    /// Actions that may have changed the world.
    changes: u64,
    /// Times that a look has shown something new.
    sightings: u64,
    /// Times that results have left the model's view.
    rewrites: u64,
}

/// A call as the ledger has entered it.
pub(super) struct Entered<'a> {
    pub(super) novelty: Novelty,
    /// Whether it may have changed the world, however little its answer tells.
    pub(super) is_change: bool,
    /// Whether it is back at an earlier result, straight after one that looked like progress.
    pub(super) has_relapsed: bool,
    /// Equal for calls that are the same step of a cycle.
    pub(super) key: u64,
    /// Files in a row that copy earlier ones, if this call saved one.
    pub(super) copies: u32,
    pub(super) record: &'a mut Record,
}

#[derive(Debug)]
pub(super) struct Ledger {
    records: LruCache<u64, Record>,
    results: Recent<1792>,
    pub(super) ended_jobs: Recent<112>,
    content: Content,
    downloads: Downloads,
    drift: Drift,
    pub(super) requested: Requested,
    /// For the id of a job or subagent that a repeated call has started, that call.
    starters: LruCache<u64, u64>,
    /// The latest wait, and the number of its call.
    last_wait: Option<(Wait, u64)>,
    /// Whether results have left the model's view since the last progress.
    has_forgotten: bool,
    clocks: Clocks,
}

impl Default for Ledger {
    fn default() -> Self {
        let (results, ended_jobs, content, downloads, drift, requested, clocks) = Default::default();
        let (records, starters) = (LruCache::new(IDENTITIES_KEPT), LruCache::new(HANDLES_KEPT));
        Self {
            records,
            results,
            ended_jobs,
            content,
            downloads,
            drift,
            requested,
            starters,
            last_wait: None,
            has_forgotten: false,
            clocks,
        }
    }
}

impl Ledger {
    pub(super) fn start_step(&mut self) {
        self.clocks.steps += 1;
    }

    pub(super) fn restart_counts(&mut self) {
        self.downloads = Downloads::default();
        for (_, record) in &mut self.records {
            (record.count, record.reported_at, record.same_failures) = (0, None, 0);
        }
    }

    /// The model has lost sight of earlier results, so fetching each once more is fair. It is not fair
    /// again until that has led somewhere.
    pub(super) fn results_forgotten(&mut self) {
        self.clocks.rewrites += u64::from(!std::mem::replace(&mut self.has_forgotten, true));
    }

    pub(super) fn saw_progress(&mut self) {
        self.clocks.sightings += 1;
    }

    /// A job has ended. Unless one like it has ended before, the world may have changed.
    pub(super) fn job_ended(&mut self, notice: &str) -> bool {
        let is_new = self.ended_jobs.insert(xxh3_64(masked(notice).as_bytes()));
        self.clocks.changes += u64::from(is_new);
        is_new
    }

    /// Another agent reports. If that has anything new, the world may have changed.
    pub(super) fn agent_reported(&mut self, report: &str) -> bool {
        let is_new = self.content.variants.report(&masked(report));
        self.clocks.changes += u64::from(is_new);
        is_new
    }

    /// How often `call` has run to no effect, if that is often enough to refuse it.
    /// `running` copies of it have started and not yet returned.
    pub(super) fn spent(&self, rules: &CallRules, call: &Call, running: u32, now: u64) -> Option<u32> {
        let record = self.records.peek(&self.identity_of(call))?;
        let may_differ = rules.progress_aware && self.has_world_moved(record);
        let on_trial = running == 0 && now.saturating_sub(record.last_run_ms) >= TRIAL_AFTER_MS;
        let count = record.count + if record.moves && rules.progress_aware { 0 } else { running };
        let reached = count >= rules.scaled(rules.deny_count, record.wait);
        let reached = reached && !self.is_first_batch(call, record);
        let is_excused =
            may_differ || on_trial || record.wait.is_long() || self.requested.allows(call, running);
        (reached && !is_excused).then_some(count)
    }

    /// Enters a finished call.
    pub(super) fn enter(
        &mut self,
        rules: &CallRules,
        call: &Call,
        mut answer: Answer,
        took_ms: u64,
        now: u64,
    ) -> Entered<'_> {
        let identity = self.identity_of(call);
        let earlier = self.records.remove(&identity);
        let difference = self.drift.compare(identity, call, &mut answer);
        let is_new_result = self.results.insert(mix(identity, answer.hash));
        let (novelty, restarts) = self.judge(call, &answer, earlier.as_ref(), is_new_result, difference);
        let novelty = self.downloads.judge(call, &answer, novelty, rules.listed);
        let is_requested = self.requested.take(call);
        let novelty = if is_requested && novelty != Novelty::New { Novelty::Requested } else { novelty };

        self.clocks.calls += 1;
        let wait = self.wait_of(call, &answer, took_ms, earlier.as_ref());
        let is_known = earlier.is_some();
        let mut record = earlier.unwrap_or_default();
        if (restarts && rules.progress_aware) || is_requested {
            (record.count, record.reported_at) = (0, None);
        }
        record.count +=
            u32::from(novelty != Novelty::Undecided || record.count == 0 || !rules.progress_aware);
        let fails_alike = answer.failed() && answer.hash == record.last_result && !is_requested;
        record.same_failures = if fails_alike { record.same_failures + 1 } else { answer.failed().into() };
        let has_relapsed = record.moves && !is_new_result && answer.hash != record.last_result;
        record.moves = is_known && is_new_result;
        record.is_blind =
            (call.effect >= Effect::MayChange || call.polls()) && !answer.failed() && answer.is_brief();
        (record.last_result, record.last_run_ms, record.wait) = (answer.hash, now, wait);

        let is_first_success = !answer.failed() && !std::mem::replace(&mut record.has_succeeded, true);
        let is_variant = matches!(novelty, Novelty::Reworded | Novelty::PastTheEnd | Novelty::Copy);
        let is_change = is_first_success && call.effect >= Effect::MayChange && !is_variant;
        self.clocks.changes += u64::from(is_change);
        self.clocks.sightings +=
            u64::from((record.moves || call.effect == Effect::Reads) && novelty == Novelty::New);
        self.has_forgotten &= novelty != Novelty::New;
        record.clocks = self.clocks;
        if let Some(id) = answer.started.filter(|_| record.count > 1 || answer.became_job) {
            self.starters.insert(id, identity);
        }

        self.records.insert(identity, record);
        Entered {
            novelty,
            is_change,
            has_relapsed,
            key: if rules.progress_aware { mix(identity, answer.hash) } else { identity },
            copies: if call.saved.is_some() && !is_requested { self.content.copies } else { 0 },
            record: self.records.get_mut(&identity).expect("just inserted"),
        }
    }

    /// What the call adds, and whether that restarts its count.
    fn judge(
        &mut self,
        call: &Call,
        answer: &Answer,
        earlier: Option<&Record>,
        is_new_result: bool,
        difference: Difference,
    ) -> (Novelty, bool) {
        let restarts = is_new_result || earlier.is_none_or(|record| self.has_world_moved(record));
        let is_forgotten = earlier.is_some_and(|record| record.clocks.rewrites != self.clocks.rewrites);
        let of_content = self.content.judge(call, answer, mix(self.clocks.changes, self.clocks.rewrites));
        let Some(record) = earlier else { return (of_content, true) };
        let novelty = match () {
            () if !restarts && self.is_first_batch(call, record) => Novelty::Undecided,
            () if !restarts && is_forgotten && call.effect == Effect::Reads => Novelty::Undecided,
            () if !restarts && !is_forgotten => Novelty::Repeat,
            () if call.effect == Effect::Nothing => of_content,
            () if is_new_result && difference == Difference::Doubtful && !self.has_world_moved(record) => {
                Novelty::SimilarFailure
            }
            () if is_new_result => Novelty::New,
            () if answer.failed() => Novelty::SimilarFailure,
            () => Novelty::Slight,
        };
        (novelty, restarts)
    }

    /// To read the output of one more job from the same repeated command is the same call again.
    fn identity_of(&self, call: &Call) -> u64 {
        let by_starter =
            call.handle.and_then(|handle| Some(mix(handle.rest, *self.starters.peek(&handle.id)?)));
        by_starter.unwrap_or(call.identity)
    }

    /// Whether the model has yet to see the first result of an action. Several workers or clicks may well be meant.
    fn is_first_batch(&self, call: &Call, record: &Record) -> bool {
        record.clocks.steps == self.clocks.steps && record.count == 1 && call.effect >= Effect::MayChange
    }

    fn has_world_moved(&self, record: &Record) -> bool {
        record.clocks.changes != self.clocks.changes
            || (record.is_blind && record.clocks.sightings != self.clocks.sightings)
    }

    fn wait_of(&mut self, call: &Call, answer: &Answer, took_ms: u64, earlier: Option<&Record>) -> Wait {
        let own = Wait::of(call, answer, took_ms);
        let since = earlier.map_or(self.clocks.calls.saturating_sub(2), |record| record.clocks.calls);
        let before = self.last_wait.filter(|&(_, number)| number > since && !answer.became_job);
        let wait = before.map_or(own, |(wait, _)| wait.max(own));
        // A poll that returns at once must not hide the sleep before it.
        let is_longest = |passed: &Wait| before.is_none_or(|(wait, _)| passed.real_ms * 2 >= wait.real_ms);
        if let Some(passed) = own.passed_on(call, answer).filter(is_longest) {
            self.last_wait = Some((passed, self.clocks.calls));
        }
        wait
    }
}
