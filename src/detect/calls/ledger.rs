//! Remembers calls and their results, and judges whether the next one brings anything new.

use hashlink::LruCache;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::call::{Call, Effect};
use super::{CallRules, Outcome};
use crate::detect::recent::Recent;

const IDENTITIES_KEPT: usize = 1024;
/// A spent call may run once this long after its last run, so that nothing is locked out for good.
const TRIAL_AFTER_MS: u64 = 5 * 60 * 1000;
/// A poll that returns sooner than this has not waited.
const REAL_WAIT_MS: u64 = 200;
/// Different actions may well get the same "ok". The same long answer suggests that the arguments did not matter.
const ACKNOWLEDGEMENT_BYTES: usize = 100;

/// What one call added to what the agent knows or has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Novelty {
    /// A new result, or a change to the world.
    New,
    /// A fair question with an answer heard before: one more search that finds nothing, or a check after a change.
    Slight,
    /// A call made before, with a result it gave before.
    Repeat,
    /// Different arguments, and a failure seen before.
    SameFailure,
    /// A failure seen before, but from before a change, or alike only apart from the arguments that it quotes.
    SimilarFailure,
    /// Lines that were read before.
    Reread,
    /// A command that does nothing, in words used before.
    NoOp,
}

/// One identity's record.
#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    /// Runs since its last progress, that run included.
    pub(super) count: u32,
    /// The count at which it was last reported.
    pub(super) reported_at: Option<u32>,
    /// Runs in a row that failed the same way, whatever happened between.
    pub(super) same_failures: u32,
    /// Whether it waits, or follows a wait.
    pub(super) waits: bool,
    pub(super) really_waited: bool,
    /// Whether its last result differed from all before, in which case a batch of it may well differ too.
    moves: bool,
    has_succeeded: bool,
    last_result: u64,
    last_run_ms: u64,
    clocks: Clocks,
}

/// Counts of what has happened so far; a record keeps their values as of its last run.
#[derive(Clone, Copy, Debug, Default)]
struct Clocks {
    changes: u64,
    rewrites: u64,
    waits: u64,
}

#[derive(Debug)]
pub(super) struct Ledger {
    records: LruCache<u64, Record>,
    results: Recent<3584>,
    lines: Recent<7168>,
    clocks: Clocks,
}

impl Default for Ledger {
    fn default() -> Self {
        Self {
            records: LruCache::new(IDENTITIES_KEPT),
            results: Recent::default(),
            lines: Recent::default(),
            clocks: Clocks::default(),
        }
    }
}

impl Ledger {
    /// The model has lost sight of earlier results, so fetching each once more is fair.
    pub(super) fn results_forgotten(&mut self) {
        self.clocks.rewrites += 1;
    }

    /// How often `call` has run to no effect, if that is often enough to refuse it.
    /// `running` copies of it have started and not yet returned.
    pub(super) fn spent(&self, rules: &CallRules, call: &Call, running: u32, now: u64) -> Option<u32> {
        let record = self.records.peek(&call.identity)?;
        let world_changed = rules.progress_aware && record.clocks.changes != self.clocks.changes;
        let on_trial = running == 0 && now.saturating_sub(record.last_run_ms) >= TRIAL_AFTER_MS;
        let count = record.count + if record.moves && rules.progress_aware { 0 } else { running };
        let reached = count >= rules.scaled(rules.deny_count, record.waits);
        (reached && !world_changed && !on_trial && !record.really_waited).then_some(count)
    }

    /// Enters a finished call.
    pub(super) fn enter(
        &mut self,
        rules: &CallRules,
        call: &Call,
        outcome: &Outcome,
        took_ms: u64,
        now: u64,
    ) -> (Novelty, &mut Record) {
        let earlier = self.records.remove(&call.identity);
        let is_known = earlier.is_some();
        let mut record = earlier.unwrap_or_default();
        let new_result = self.results.insert(mix(call.identity, outcome.hash));
        let progress = new_result || record.clocks.changes != self.clocks.changes;

        let novelty = match self.judge_content(call, outcome) {
            _ if !progress && record.clocks.rewrites == self.clocks.rewrites => Novelty::Repeat,
            of_content if !is_known || call.effect == Effect::Nothing => of_content,
            _ if new_result => Novelty::New,
            _ if outcome.failed => Novelty::SimilarFailure,
            _ => Novelty::Slight,
        };
        if progress && rules.progress_aware {
            (record.count, record.reported_at) = (0, None);
        }
        record.count += 1;
        let fails_alike = outcome.failed && outcome.hash == record.last_result;
        record.same_failures = if fails_alike { record.same_failures + 1 } else { outcome.failed.into() };
        record.moves = is_known && new_result;
        record.last_result = outcome.hash;
        record.last_run_ms = now;

        let waited = call.waits && call.sleeps_ms.unwrap_or(took_ms) >= REAL_WAIT_MS;
        record.really_waited = waited || (is_known && record.clocks.waits != self.clocks.waits);
        record.waits = call.waits || record.really_waited;
        self.clocks.waits += u64::from(waited);
        if !outcome.failed && !std::mem::replace(&mut record.has_succeeded, true) {
            self.clocks.changes += u64::from(call.effect >= Effect::MayChange);
        }
        record.clocks = self.clocks;

        self.records.insert(call.identity, record);
        (novelty, self.records.get_mut(&call.identity).expect("just inserted"))
    }

    /// What the result adds if the call is taken to be a new one.
    fn judge_content(&mut self, call: &Call, outcome: &Outcome) -> Novelty {
        let era = mix(self.clocks.changes, self.clocks.rewrites);
        let heard_since_change = !self.results.insert(mix(era, outcome.hash));
        let gist =
            if outcome.failed && outcome.is_brief() { outcome.hash_apart_from(call) } else { outcome.hash };
        let heard_before = !self.results.insert(gist);
        match call.effect {
            Effect::Nothing if self.results.insert(mix(era, call.subject)) => Novelty::Slight,
            Effect::Nothing => Novelty::NoOp,
            _ if outcome.failed && !heard_before => Novelty::New,
            // `grep` exits with 1 when it finds nothing.
            Effect::Reads if heard_before && outcome.is_silent() => Novelty::Slight,
            // An edit and a test in one command: the edit may have landed, though the test still fails.
            Effect::Writes if outcome.failed && !outcome.is_brief() => Novelty::Slight,
            _ if outcome.failed && heard_since_change && !outcome.is_silent() => Novelty::SameFailure,
            _ if outcome.failed => Novelty::SimilarFailure,
            Effect::Reads if outcome.is_brief() && heard_since_change => Novelty::Slight,
            Effect::Reads
                if !outcome.is_brief() && self.was_read(mix(era, call.subject), &outcome.masked) =>
            {
                Novelty::Reread
            }
            Effect::MayChange if heard_before && outcome.masked.len() > ACKNOWLEDGEMENT_BYTES => {
                Novelty::Slight
            }
            _ => Novelty::New,
        }
    }

    /// Remembers the lines of `text`, and tells whether nine in ten were read from `subject` before.
    fn was_read(&mut self, subject: u64, text: &[u8]) -> bool {
        let (mut total, mut new, mut start) = (0usize, 0usize, 0);
        for end in memchr::memchr_iter(b'\n', text).chain([text.len()]) {
            let line = text[start..end].trim_ascii();
            start = end + 1;
            // A remark in brackets, such as which lines are shown, is the tool's and not the file's.
            let is_remark = line.starts_with(b"(") && line.ends_with(b")");
            if !line.is_empty() && !is_remark {
                total += 1;
                new += usize::from(self.lines.insert(xxh3_64_with_seed(line, subject)));
            }
        }
        total > 0 && new * 10 <= total
    }
}

pub(super) fn mix(one: u64, other: u64) -> u64 {
    xxh3_64([one.to_le_bytes(), other.to_le_bytes()].as_flattened())
}
