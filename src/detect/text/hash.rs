//! A hash that is built a character or a word at a time, and is the same on every platform.

/// Adds `value` to `hash`. The high bits depend on all that went before.
#[inline]
pub(super) fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(26) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The hash of a whole text, taken four characters at a time.
pub(super) fn hash_of(units: &[u16]) -> u64 {
    let packed = |units: &[u16]| units.iter().fold(0, |all, &unit| all << 16 | u64::from(unit));
    let (fours, rest) = units.as_chunks::<4>();
    fours.iter().fold(mix(units.len() as u64, packed(rest)), |hash, four| mix(hash, packed(four)))
}
