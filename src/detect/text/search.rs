//! Searches UTF-16 text in a way that compiles to vector instructions, as `memchr` does for bytes.

/// Units that are tested at once.
const BLOCK: usize = 32;

/// How many units come before the first of `characters`.
#[inline]
pub(super) fn length_before<const N: usize>(units: &[u16], characters: [char; N]) -> usize {
    let mut length = 0;
    for block in units.chunks(BLOCK) {
        // A sum and a maximum, because the compiler makes branches of `any` and `position`.
        let hits =
            |unit: u16| characters.iter().map(|&character| i16::from(unit == character as u16)).sum::<i16>();
        let mut left = block.len() as i16;
        let from_first = block.iter().fold(0, |most, &unit| {
            left -= 1;
            most.max((left + 1) & -hits(unit))
        });
        length += block.len() - from_first as usize;
        if from_first > 0 {
            break;
        }
    }
    length
}
