//! Splitting text into lines the way JavaScript's `split('\n')` and `trim()` do.

use wide::u16x32;

use crate::detect::class::Class;

const NEWLINE: u16 = b'\n' as u16;
/// Units that are searched for line breaks at once.
const BLOCK: usize = 64;

/// The trimmed, non-empty lines of `text`.
pub fn lines(text: &[u16]) -> impl Iterator<Item = &[u16]> {
    Lines { text, start: 0, block: 0, breaks: breaks_at(text, 0) }
}

struct Lines<'a> {
    text: &'a [u16],
    /// Where the next line starts.
    start: usize,
    /// Where the block that `breaks` describes starts.
    block: usize,
    /// One bit for each line break of the block that is still ahead.
    breaks: u64,
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u16];

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.start < self.text.len() {
            while self.breaks == 0 {
                self.block += BLOCK;
                self.breaks = breaks_at(self.text, self.block);
            }
            let end = self.block + self.breaks.trailing_zeros() as usize;
            self.breaks &= self.breaks - 1;
            let line = trim(&self.text[self.start..end]);
            self.start = end + 1;
            if !line.is_empty() {
                return Some(line);
            }
        }
        None
    }
}

/// One bit for each line break in the block at `start`. The text is taken to end in line breaks.
#[inline(always)]
fn breaks_at(text: &[u16], start: usize) -> u64 {
    let breaks_in = |block: &[u16; BLOCK]| {
        let half = |at| {
            u64::from(
                u16x32::from(block.as_chunks::<32>().0[at]).simd_eq(u16x32::splat(NEWLINE)).to_bitmask(),
            )
        };
        half(0) | half(1) << 32
    };
    #[cold]
    fn padded(rest: &[u16]) -> [u16; BLOCK] {
        std::array::from_fn(|at| rest.get(at).copied().unwrap_or(NEWLINE))
    }
    match text[start..].first_chunk() {
        Some(block) => breaks_in(block),
        None => breaks_in(&padded(&text[start..])),
    }
}

#[inline(always)]
fn trim(mut line: &[u16]) -> &[u16] {
    while let [rest @ .., last] = line
        && Class::of(*last) == Class::Blank
    {
        line = rest;
    }
    while let [first, rest @ ..] = line
        && Class::of(*first) == Class::Blank
    {
        line = rest;
    }
    line
}
