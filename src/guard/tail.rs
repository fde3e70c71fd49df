//! The end of a streaming reply, from which a cut takes what it quotes.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::notice::LOOP_QUOTE_UNITS;
use crate::quote::{block_quote, floor_boundary, one_line_utf16};

/// A verdict falls within this many units of its onset, so this much is kept besides the carry-over.
const LONGEST_LOOP: usize = 32_000;
/// Enough of a loop to fill its quotation, even if it is mostly blanks.
const SAMPLE_UNITS: usize = 1000;
/// With its own quotation, a notice then holds at most 80 units of the loop.
const SHARED_ENDING_UNITS: usize = 80 - LOOP_QUOTE_UNITS;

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

    pub(super) fn push(&mut self, units: &[u16], carry_over: usize) {
        let kept = LONGEST_LOOP + carry_over;
        let skipped = units.len().saturating_sub(kept);
        let excess = (self.units.len() + units.len() - skipped).saturating_sub(kept);
        self.units.drain(..excess);
        self.units.extend(&units[skipped..]);
        self.dropped += excess + skipped;
    }

    /// A line of the loop that began at `onset`, and up to `carry_over` units of what came before it.
    pub(super) fn quotations(&mut self, onset: usize, carry_over: usize) -> (String, String) {
        let text = &*self.units.make_contiguous();
        let part = |start, end| &text[floor_boundary(text, start)..floor_boundary(text, end)];
        let onset = onset.saturating_sub(self.dropped);
        let sound_end = sentence_end(text, first_lap(text, onset));
        (
            one_line_utf16(part(onset, onset + SAMPLE_UNITS), LOOP_QUOTE_UNITS),
            block_quote(part(sound_end.saturating_sub(carry_over), sound_end), carry_over),
        )
    }
}

/// Where the wording of the loop first stands. The onset is its first repeat, and handing the lap
/// before that back to the model would start the loop again.
fn first_lap(text: &[u16], onset: usize) -> usize {
    const PHRASE: usize = 8;
    let mut recurs = FxHashMap::default();
    for phrase in text.windows(PHRASE) {
        recurs.entry(phrase).and_modify(|recurs| *recurs = true).or_insert(false);
    }
    text.windows(PHRASE).take(onset).rposition(|phrase| !recurs[phrase]).map_or(0, |at| at + 1)
}

/// The last sound sentence may end as a lap does, if only in its full stop, and so seem part of the loop.
fn sentence_end(text: &[u16], lap: usize) -> usize {
    let is_end = |&unit: &u16| char::from_u32(unit.into()).is_some_and(|c| "\n.!?:。！？：".contains(c));
    let Some(last) = text[..lap].iter().rposition(|&unit| unit != u16::from(b' ')) else { return lap };
    let ending = text.iter().take(lap + SHARED_ENDING_UNITS).skip(last).position(is_end);
    ending.map_or(lap, |at| lap.max(last + at + 1))
}
