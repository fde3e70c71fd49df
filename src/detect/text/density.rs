//! The repetition density of `dsh-loop-guard`.

use super::lines;

/// For each line, the share of the `window` lines ending there that occur more than once among them, averaged.
/// It is 0 for a text of fewer than `window` lines.
pub fn density(text: &[u16], window: usize) -> f64 {
    density_of(lines(text), text.len(), window)
}

/// A line in the window.
#[derive(Clone, Copy, Default)]
struct WindowLine<'a> {
    line: &'a [u16],
    key: u64,
    /// The number of the previous line in the same bucket. Lines count from 1.
    collision: usize,
    /// The number of the next equal line, or 0.
    next: usize,
    /// Whether an equal line occurs before it in the window.
    follows: bool,
}

const BUCKET_BITS: u32 = 8;

/// Keeps the count of repeated lines as the window slides, so each line costs one look-up. There are at
/// `most` so many lines, which bounds the memory that a huge window takes.
pub(super) fn density_of<'a>(lines: impl Iterator<Item = &'a [u16]>, most: usize, window: usize) -> f64 {
    if !(1..=most).contains(&window) {
        return 0.0;
    }
    let mut ring = vec![WindowLine::default(); window.next_power_of_two()];
    let mask = ring.len() - 1;
    let mut latest = [0usize; 1 << BUCKET_BITS];
    let (mut number, mut repeated, mut sum) = (0usize, 0usize, 0.0);
    for line in lines {
        number += 1;
        let left = number.saturating_sub(window);
        if left > 0 && ring[left & mask].next != 0 {
            let heir = ring[left & mask].next & mask;
            ring[heir].follows = false;
            repeated -= 1 + usize::from(ring[heir].next == 0);
        }

        let key = key(line);
        let collision = std::mem::replace(&mut latest[(key >> (64 - BUCKET_BITS)) as usize], number);
        let mut candidate = collision;
        while candidate > left {
            let earlier = &mut ring[candidate & mask];
            if earlier.key == key && earlier.line == line {
                earlier.next = number;
                repeated += 1 + usize::from(!earlier.follows);
                break;
            }
            candidate = earlier.collision;
        }
        ring[number & mask] = WindowLine { line, key, collision, next: 0, follows: candidate > left };
        // A `usize` takes several times as long to convert.
        sum += f64::from(repeated as u32) / f64::from(number.min(window) as u32);
    }
    if number < window { 0.0 } else { sum / number as f64 }
}

/// A hash of a non-empty line's length and a few of its units. Equal keys are confirmed by comparing the lines.
#[inline]
fn key(line: &[u16]) -> u64 {
    let last = line.len() - 1;
    let sample = [0, last / 4, last / 2, last - last / 4, last];
    let packed = sample.iter().fold(last as u64, |packed, &at| packed.rotate_left(11) ^ u64::from(line[at]));
    packed.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
