//! Follows a stretch in which each token equals the one a fixed distance before it.

use super::meters::Meter;
use super::tokens::Token;

/// A run is looked for where the latest so many tokens last came. In data, fewer recur within one copy.
const PASSAGE: usize = 64;
/// The most tokens in one copy.
const LONGEST_PERIOD: usize = 1 << 15;
const SLOTS: usize = 1024;

#[derive(Debug, Default)]
pub(super) struct Run {
    /// The weight of the third and later copies, and where the second starts.
    pub(super) meter: Meter,
    distance: usize,
    tokens: usize,
    second_copy_end: usize,
    /// Enough of each token's key to compare it by.
    keys: Vec<u16>,
    passage: u64,
    /// Passages that ended a step, and the number of their last token.
    step_ends: Vec<(u32, u32)>,
    count: u32,
}

impl Run {
    /// Takes the `new` last of the `recent` tokens, which are compared by their `key`.
    pub(super) fn read(
        &mut self,
        recent: &[Token],
        new: usize,
        key: impl Fn(&Token) -> u64,
        weight: impl Fn(&Token) -> u32,
    ) {
        if self.keys.is_empty() {
            (self.keys, self.step_ends) =
                (Vec::with_capacity(LONGEST_PERIOD + 2 * SLOTS), vec![(0, 0); SLOTS]);
        } else if self.keys.len() > LONGEST_PERIOD + SLOTS {
            self.keys.drain(..self.keys.len() - LONGEST_PERIOD);
        }
        let (step, ends) = (&recent[recent.len() - new..], &mut self.step_ends[..SLOTS]);
        let slot = |passage: u64| (passage >> (64 - SLOTS.ilog2())) as usize;
        let (mut passage, mut nearest) = (self.passage, u32::MAX);
        for (at, token) in step.iter().enumerate() {
            passage = (passage << (64 / PASSAGE)).wrapping_add(key(token));
            if ends[slot(passage)].0 == passage as u32 {
                nearest = nearest.min(self.count + 1 + at as u32 - ends[slot(passage)].1);
            }
        }
        (self.passage, self.count) = (passage, self.count + new as u32);
        ends[slot(passage)] = (passage as u32, self.count);
        self.keys.extend(step.iter().map(|token| key(token) as u16));

        let mut added = self.matched(self.distance, new);
        if added < new {
            added = self.matched(nearest as usize, recent.len() - 1);
            (self.distance, self.tokens) = (if added < new { 0 } else { nearest as usize }, 0);
            self.meter = Meter { level: 0, start: recent[recent.len() - 1 - added].end };
        }
        if self.distance == 0 {
            return;
        }
        // The second copy is free, since a draft and its final version are two.
        let (second, later) =
            recent[recent.len() - added..].split_at(self.distance.saturating_sub(self.tokens).min(added));
        self.second_copy_end = second.last().map_or(self.second_copy_end, |token| token.end);
        self.meter.level += later.iter().map(weight).sum::<u32>();
        self.tokens += added;
    }

    /// How many of the last tokens, up to `most`, equal those `distance` before them.
    fn matched(&self, distance: usize, most: usize) -> usize {
        let earlier = if distance > 0 { self.keys.len().saturating_sub(distance) } else { 0 };
        let pairs = self.keys.iter().rev().zip(self.keys[..earlier].iter().rev());
        pairs.take(most).take_while(|(one, other)| one == other).count()
    }

    /// How many copies there are, and the length of one.
    pub(super) fn copies(&self) -> (usize, Option<usize>) {
        let length = self.second_copy_end.saturating_sub(self.meter.start).max(1);
        (1 + self.tokens / self.distance.max(1), Some(length))
    }
}
