//! The calls since the last one that brought something new.

use super::Novelty;

#[derive(Debug, Default)]
pub(super) struct StaleRun {
    pub(super) calls: u32,
    /// How many of the latest were calls made before.
    pub(super) repeats: u32,
    /// As `calls`, with partial novelty and waiting counted in fractions.
    pub(super) weight: f64,
    /// What the current step has added to `weight`. A step that has made progress can add nothing.
    step_weight: f64,
    /// The exactness of the last finding in this run, and the run's weight at the time.
    reported: Option<(u8, f64)>,
}

impl StaleRun {
    pub(super) fn start_step(&mut self) {
        self.step_weight = 0.0;
    }

    /// Adds a call that has run `count` times.
    pub(super) fn add(&mut self, novelty: Novelty, count: u32, patience: f64) {
        match novelty {
            Novelty::New | Novelty::Requested => return *self = Self { step_weight: 1.0, ..Self::default() },
            Novelty::Undecided => return,
            _ => {}
        }
        self.calls += 1;
        self.repeats = if novelty == Novelty::Repeat { self.repeats + 1 } else { 0 };
        // The benefit of the doubt shrinks once a notice has been ignored.
        let doubt = if self.reported.is_some() { 2.0 } else { 1.0 };
        let weight = (novelty.weight() * doubt).min(1.0) / patience;
        // A parallel batch is one decision and weighs as its heaviest call, but for calls that have
        // already been repeated in vain.
        self.weight += if count > 2 { weight } else { (weight - self.step_weight).max(0.0) };
        self.step_weight = self.step_weight.max(weight);
    }

    pub(super) fn weighs(&self, count: u32) -> bool {
        reaches(self.weight, count)
    }

    /// Whether to report a finding now: it is the first, more exact than the last, or `again_every` after it.
    pub(super) fn is_due(&self, exactness: u8, again_every: u32) -> bool {
        self.reported
            .is_none_or(|(last, weight)| exactness > last || reaches(self.weight - weight, again_every))
    }

    pub(super) fn is_reported(&self) -> bool {
        self.reported.is_some()
    }

    pub(super) fn report(&mut self, exactness: u8) {
        self.reported = Some((exactness, self.weight));
    }
}

/// Sums of fractions fall a hair short of the whole number that they stand for.
fn reaches(weight: f64, count: u32) -> bool {
    weight + 1e-6 >= f64::from(count)
}
