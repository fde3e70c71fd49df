//! The backstop: a long stretch that repeats unit for unit, whatever it is made of.

use memchr::memmem;

use super::Runaway;

/// How long the stretch must be, in units.
const STRETCH: usize = 18_000;
/// The longest period, so that the stretch holds three copies.
const PERIOD: usize = STRETCH / 3;
/// Units between checks. With `STRETCH`, it keeps the verdict within 20,000 units of the first copy.
const STRIDE: usize = 1000;
const KEPT: usize = STRETCH + STRIDE;
/// Units of the cheap check that spares most texts the full one.
const PROBE: usize = 64;

/// The end of the text, searched for a period at fixed offsets.
#[derive(Debug, Default)]
pub(super) struct ExactRepeat {
    /// The units as bytes, because that is what `memmem` searches.
    tail: Vec<[u8; 2]>,
    offset: usize,
}

impl ExactRepeat {
    pub(super) fn push(&mut self, mut chunk: &[u16]) -> Option<Runaway> {
        while !chunk.is_empty() {
            let (head, rest) = chunk.split_at(chunk.len().min(STRIDE - self.offset % STRIDE));
            self.tail.extend(head.iter().map(|unit| unit.to_le_bytes()));
            self.offset += head.len();
            chunk = rest;
            if self.offset.is_multiple_of(STRIDE) && self.offset >= STRETCH {
                self.tail.drain(..self.tail.len().saturating_sub(KEPT));
                if let Some(repeated) = self.repeated_units() {
                    return Some(Runaway::between(self.offset - repeated, self.offset));
                }
            }
        }
        None
    }

    /// If the stretch is periodic, how many units at the end are copies.
    fn repeated_units(&self) -> Option<usize> {
        let bytes = self.tail.as_flattened();
        let stretch = &bytes[bytes.len() - 2 * STRETCH..];
        let recurs = |units: usize| memmem::find(&stretch[1..2 * (units + PERIOD)], &stretch[..2 * units]);
        recurs(PROBE)?;
        let period = recurs(STRETCH - PERIOD)? + 1;
        let pairs = bytes.iter().rev().zip(bytes.iter().rev().skip(period));
        let copied = pairs.take_while(|(byte, earlier)| byte == earlier).count();
        (copied + period >= stretch.len()).then_some(copied / 2)
    }
}
