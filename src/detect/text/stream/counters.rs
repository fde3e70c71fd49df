//! Finds numbers that rise or fall by a fixed step. They say even less than other numbers in a template.

use super::tokens::numeral;
use crate::detect::text::class::digit;

const PLACES: usize = 128;
/// So many numbers in a row must be constant or count. In a calculation, results change irregularly among them.
const REGULAR: u32 = 8;

/// The latest value at each place in a template, and the step that led to it.
#[derive(Debug)]
pub(super) struct Counters {
    places: [(u32, u32); PLACES],
    /// How many numbers have come since one that changed by no fixed step.
    regular: u32,
}

impl Default for Counters {
    fn default() -> Self {
        Self { places: [(0, 0); PLACES], regular: 0 }
    }
}

impl Counters {
    /// Takes a `number` at the end of `phrase`, and says whether it is a counter with no results around it.
    pub(super) fn follow(&mut self, phrase: u64, number: &[u16]) -> bool {
        let (last, last_step) = &mut self.places[(phrase >> 32) as usize % PLACES];
        let value = value_of(number);
        let step = value.wrapping_sub(std::mem::replace(last, value));
        let is_regular = std::mem::replace(last_step, step) == step || step == 0;
        self.regular = if is_regular { self.regular.saturating_add(1) } else { 0 };
        step != 0 && self.regular >= REGULAR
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
