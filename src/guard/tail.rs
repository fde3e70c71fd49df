//! The end of a streaming reply, from which a cut takes the text that it names.

use std::collections::VecDeque;
use std::ops::Range;

use crate::quote::{floor_boundary, masked_part};

/// The detector names a copy of the repeated text within this distance of its verdict.
const UNITS_KEPT: usize = 44_000;

#[derive(Debug, Default)]
pub(super) struct Tail {
    units: VecDeque<u16>,
    /// Units that have left it.
    dropped: usize,
}

impl Tail {
    /// How many units it has been given.
    pub(super) fn end(&self) -> usize {
        self.dropped + self.units.len()
    }

    pub(super) fn push(&mut self, units: &[u16]) {
        let skipped = units.len().saturating_sub(UNITS_KEPT);
        let excess = (self.units.len() + units.len() - skipped).saturating_sub(UNITS_KEPT);
        self.units.drain(..excess);
        self.units.extend(&units[skipped..]);
        self.dropped += excess + skipped;
    }

    /// As [`part`](Self::part), for a quotation.
    pub(super) fn masked(&mut self, Range { start, end }: Range<usize>) -> String {
        let [start, end] = [start, end].map(|at| at.saturating_sub(self.dropped));
        masked_part(self.units.make_contiguous(), start..end)
    }

    /// What it still has of `range`, which counts from the start of the reply's channel.
    pub(super) fn part(&mut self, range: Range<usize>) -> &[u16] {
        let text = &*self.units.make_contiguous();
        let [start, end] =
            [range.start, range.end].map(|at| floor_boundary(text, at.saturating_sub(self.dropped)));
        &text[start.min(end)..end]
    }
}
