//! A set of hashes that forgets the oldest.

use rustc_hash::FxHashSet;

/// Remembers at least the last `N` distinct hashes and at most twice as many, in 9 bytes each.
/// Forgetting only ever makes something look new, which errs towards leaving work alone.
#[derive(Debug, Default)]
pub(super) struct Recent<const N: usize> {
    young: FxHashSet<u64>,
    old: FxHashSet<u64>,
}

impl<const N: usize> Recent<N> {
    /// Remembers `hash`, and tells whether it is new.
    pub(super) fn insert(&mut self, hash: u64) -> bool {
        let is_new = self.young.insert(hash) && !self.old.contains(&hash);
        if self.young.len() >= N {
            std::mem::swap(&mut self.young, &mut self.old);
            self.young.clear();
        }
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_what_recurs_and_forgets_the_rest() {
        let mut recent = Recent::<4>::default();
        assert!(recent.insert(0));
        for hash in 1..100 {
            assert!(recent.insert(hash));
            assert!(!recent.insert(0));
        }
        assert!(recent.insert(1));
    }
}
