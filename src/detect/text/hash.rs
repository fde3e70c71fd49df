//! A hash that is built a character or a word at a time, and is the same on every platform.

/// Adds `value` to `hash`. The high bits depend on all that went before.
#[inline]
pub(super) fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(26) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
