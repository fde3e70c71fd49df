//! Rises by what each call costs, and falls with progress. It also keeps the time since then.

use super::Novelty;
use super::ledger::Entry;
use super::waiting::Wait;
use crate::config::Config;

const SHORTEST_PAUSE_MS: u64 = 2000;
const LONGEST_PAUSE_MS: u64 = 5 * 60 * 1000;

#[derive(Debug, Default)]
pub(super) struct Meter {
    pub(super) level: f64,
    /// The part of `level` from calls that cannot be waiting for a change.
    certain: f64,
    /// The levels of the first and the latest finding.
    pub(super) reported: Option<(f64, f64)>,
    /// What the current step has cost. A step that has made progress can cost nothing.
    pub(super) step_cost: f64,
    /// The calls since the last progress, and how many of them may have been waiting.
    pub(super) calls: u32,
    polls: f64,
    /// Such calls before the counts were restarted.
    pub(super) earlier: u32,
    /// When the call that made the last progress started, and when a result last differed at all.
    since_ms: Option<(u64, u64)>,
}

/// Sums of fractions fall a hair short of the whole number that they stand for.
pub(super) fn reaches(level: f64, count: f64) -> bool {
    level + 1e-3 >= count
}

impl Meter {
    pub(super) fn restart(&mut self) {
        *self = Self { earlier: self.earlier + self.calls, ..Self::default() };
    }

    /// Takes a call that `started` then, whose cost is divided by `patience`.
    pub(super) fn add(&mut self, Entry { novelty, record, .. }: &Entry, patience: f64, started: u64) {
        match novelty {
            Novelty::New => self.fall(0.75),
            Novelty::Action => self.fall(0.9),
            Novelty::Neutral => {}
            _ => {
                // A parallel batch is one decision and costs as its dearest call, but for calls that have
                // already been repeated in vain.
                let cost = novelty.cost() / patience;
                let added = if record.count > 2 { cost } else { (cost - self.step_cost).max(0.0) };
                (self.level, self.step_cost) = (self.level + added, self.step_cost.max(cost));
                self.certain += if record.wait == Wait::No || record.moves { added } else { 0.0 };
                self.calls += 1;
                if record.wait != Wait::No {
                    self.polls += (novelty.cost() / Novelty::Drifting.cost()).min(1.0);
                }
            }
        }
        let (_, changed_ms) = self.since_ms.get_or_insert((started, started));
        *changed_ms = if record.moves { started } else { *changed_ms };
    }

    /// Keeps a `share` of the level, less one, so that a loop with a fresh probe now and then still ends.
    fn fall(&mut self, share: f64) {
        let lower = |level: f64| (level * share - 1.0).max(0.0);
        let (level, drop) = (lower(self.level), self.level - lower(self.level));
        let reported =
            self.reported.filter(|_| level >= 1.0).map(|(first, last)| (first - drop, last - drop));
        *self = Self { level, certain: lower(self.certain), reported, step_cost: 1.0, ..Self::default() };
    }

    /// The milliseconds without progress, and without any change.
    pub(super) fn waited_ms(&self, now: u64) -> [u64; 2] {
        <[u64; 2]>::from(self.since_ms.unwrap_or((now, now))).map(|since| now.saturating_sub(since))
    }

    /// A quarter of the time waited, less what the call itself took: the answer is then at most that much late.
    pub(super) fn pause_ms(&self, config: &Config, entry: &Entry, took_ms: u64, now: u64) -> Option<u64> {
        let (Entry { novelty, record, .. }, [stalled_ms, unchanged_ms]) = (*entry, self.waited_ms(now));
        let runs = (self.polls.max(self.level) + 1.0).max(record.count as f64);
        let is_due = novelty > Novelty::Neutral && reaches(runs, config.call_warn_count as f64);
        // A result that still moves a little is slowed more gently.
        let waited_ms = if record.moves { (stalled_ms as f64 * novelty.cost()) as u64 } else { unchanged_ms };
        let wanted = (waited_ms / 4).max(SHORTEST_PAUSE_MS).saturating_sub(took_ms);
        let longest = (config.max_wait_ms() / 3).clamp(SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS);
        (is_due && record.wait != Wait::No && wanted > 0).then(|| wanted.clamp(SHORTEST_PAUSE_MS, longest))
    }

    /// Whether the level has risen enough since the last finding for another.
    pub(super) fn is_due(&self, config: &Config) -> bool {
        self.reported.is_none_or(|(_, last)| reaches(self.level - last, config.call_re_warn_every as f64))
    }

    pub(super) fn report(&mut self) {
        self.reported = Some((self.reported.map_or(self.level, |(first, _)| first), self.level));
    }

    /// Whether the loop has been pointed out, has gone on, and is at `limit`. What may be waiting counts only
    /// once its time is up, and was told later.
    pub(super) fn is_spent(&self, config: &Config, limit: f64, wait: Wait, now: u64) -> bool {
        let chances = (config.stop_after as f64).min(if wait >= Wait::Polls { 0.5 } else { 1.5 });
        let level = if self.waited_ms(now)[1] >= config.max_wait_ms() { self.level } else { self.certain };
        let ignored = self.reported.map_or(0.0, |(first, _)| self.level - first);
        reaches(ignored, chances * config.call_re_warn_every as f64) && reaches(level, limit)
    }
}
