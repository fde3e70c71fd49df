//! Counts downloads that the model never looks at. Each has a new address, yet none tells it anything.

use super::{Answer, Call, Novelty};

/// To fetch this many files before reading any is a plan, even if nobody has listed them.
const UNLISTED: u32 = 50;

#[derive(Debug, Default)]
pub(super) struct Downloads {
    /// Since any other call brought something new.
    unread: u32,
    /// The items of the list or the count that the first of them came after.
    listed: u32,
}

impl Downloads {
    /// Takes a call that otherwise counts as `novelty`, when the task or the latest results hold `listed` items.
    pub(super) fn judge(&mut self, call: &Call, answer: &Answer, novelty: Novelty, listed: u32) -> Novelty {
        if novelty != Novelty::New {
            return novelty;
        }
        if !call.downloads || !answer.is_acknowledgement() {
            *self = Self::default();
            return novelty;
        }
        if self.unread == 0 {
            self.listed = listed;
        }
        self.unread += 1;
        if self.unread > self.listed.max(UNLISTED) { Novelty::Unread } else { novelty }
    }
}
