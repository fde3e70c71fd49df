//! Finds numbers that rise or fall by a fixed step. They say even less than other numbers in a template.

use super::tokens::numeral;
use crate::detect::text::class::digit;

const PLACES: usize = 128;

/// How a number has changed since the last time, from what says least to what says most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Course {
    Constant,
    Counting,
    Irregular,
}

/// The latest value at each place in a template, and the step that led to it.
#[derive(Debug)]
pub(super) struct Counters([(u32, u32); PLACES]);

impl Default for Counters {
    fn default() -> Self {
        Self([(0, 0); PLACES])
    }
}

impl Counters {
    /// Takes a `number` at the end of `phrase`.
    pub(super) fn follow(&mut self, phrase: u64, number: &[u16]) -> Course {
        let (last, last_step) = &mut self.0[(phrase >> 32) as usize % PLACES];
        let value = value_of(number);
        let step = value.wrapping_sub(std::mem::replace(last, value));
        match std::mem::replace(last_step, step) {
            _ if step == 0 => Course::Constant,
            earlier if earlier == step => Course::Counting,
            _ => Course::Irregular,
        }
    }
}

/// Reads digits and Chinese numerals, and skips the letters of an id.
fn value_of(number: &[u16]) -> u32 {
    let values = number.iter().filter_map(|&unit| digit(unit).or_else(|| numeral(unit)));
    let (total, last) = values.map(u32::from).fold((0u32, 0u32), |(total, last), value| match value {
        ..10 => (total, last.wrapping_mul(10).wrapping_add(value)),
        place => (total.wrapping_add(last.max(1).wrapping_mul(place)), 0),
    });
    total.wrapping_add(last)
}
