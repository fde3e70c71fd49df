//! Rises by what each call costs, and falls with progress.

use super::ledger::Entry;
use super::waiting::Wait;
use super::{CallRules, Novelty};

#[derive(Debug, Default)]
pub(super) struct Meter {
    pub(super) level: f32,
    /// The part of `level` from calls that cannot be waiting for a change.
    certain: f32,
    /// The levels of the first and the latest finding.
    pub(super) reported: Option<(f32, f32)>,
    /// What the current step has cost. A step that has made progress can cost nothing.
    pub(super) step_cost: f32,
    /// The calls since the last progress, and how many of them may have been waiting.
    pub(super) calls: u32,
    pub(super) polls: f32,
    /// Such calls before the counts were restarted.
    pub(super) earlier: u32,
    /// When the call that made the last progress started, and when a result last differed at all.
    since_ms: Option<(u64, u64)>,
}

/// Sums of fractions fall a hair short of the whole number that they stand for.
pub(super) fn reaches(level: f32, count: f32) -> bool {
    level + 1e-3 >= count
}

impl Meter {
    pub(super) fn restart(&mut self) {
        *self = Self { earlier: self.earlier + self.calls, ..Self::default() };
    }

    /// Takes a call that `started` then, whose cost is divided by `patience`.
    pub(super) fn add(&mut self, Entry { novelty, record, .. }: &Entry, patience: f32, started: u64) {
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
    fn fall(&mut self, share: f32) {
        let lower = |level: f32| (level * share - 1.0).max(0.0);
        let (level, drop) = (lower(self.level), self.level - lower(self.level));
        let reported =
            self.reported.filter(|_| level >= 1.0).map(|(first, last)| (first - drop, last - drop));
        *self = Self { level, certain: lower(self.certain), reported, step_cost: 1.0, ..Self::default() };
    }

    /// The milliseconds without progress, and without any change.
    pub(super) fn waited_ms(&self, now: u64) -> [u64; 2] {
        <[u64; 2]>::from(self.since_ms.unwrap_or((now, now))).map(|since| now.saturating_sub(since))
    }

    /// Whether the level has risen enough since the last finding for another.
    pub(super) fn is_due(&self, rules: &CallRules) -> bool {
        self.reported.is_none_or(|(_, last)| reaches(self.level - last, rules.warn_again_every as f32))
    }

    pub(super) fn report(&mut self) {
        self.reported = Some((self.reported.map_or(self.level, |(first, _)| first), self.level));
    }

    /// Whether the loop has been pointed out, has gone on, and is at `limit`. What may be waiting counts only
    /// once its time is up, and was told later.
    pub(super) fn is_spent(&self, rules: &CallRules, limit: f32, wait: Wait, now: u64) -> bool {
        let chances = (rules.stop_after as f32).min(if wait >= Wait::Polls { 0.5 } else { 1.5 });
        let level = if self.waited_ms(now)[1] >= rules.max_wait_ms { self.level } else { self.certain };
        let ignored = self.reported.map_or(0.0, |(first, _)| self.level - first);
        reaches(ignored, chances * rules.warn_again_every as f32) && reaches(level, limit)
    }
}
