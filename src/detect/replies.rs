//! Finds one reply being given again and again.

use super::hash::{hash_utf16, mix};
use super::novelty::Memory;
use super::text::lines;

/// How one reply compares with those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recurrence {
    /// Replies in a row with this text, this one included.
    pub same_text: u32,
    /// Whether it has text that no recent reply had.
    pub new_text: bool,
    /// Whether it has reasoning that no recent reply had.
    pub new_reasoning: bool,
}

/// Remembers recent replies by their hashes.
#[derive(Debug, Default)]
pub struct Replies {
    seen: Memory<256>,
    last_text: Option<u64>,
    same_text: u32,
}

impl Replies {
    /// Counts equal replies afresh, but still knows them.
    pub fn restart_count(&mut self) {
        self.same_text = 0;
    }

    /// Takes the next reply.
    pub fn add(&mut self, text: &[u16], reasoning: &[u16]) -> Recurrence {
        let text = fingerprint(text);
        self.same_text = if text.is_some() && text == self.last_text { self.same_text + 1 } else { 1 };
        self.last_text = text;
        Recurrence {
            same_text: self.same_text,
            new_text: text.is_some_and(|hash| self.seen.learn(0, hash)),
            new_reasoning: fingerprint(reasoning).is_some_and(|hash| self.seen.learn(1, hash)),
        }
    }
}

/// A hash of `text` apart from blanks around its lines, or `None` if it is all blank.
fn fingerprint(text: &[u16]) -> Option<u64> {
    lines(text).map(hash_utf16).reduce(mix)
}
