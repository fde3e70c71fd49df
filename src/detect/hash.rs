//! Hashes that are the same on every platform.

/// Adds `value` to `hash`.
#[inline]
pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    let mixed = (!hash.rotate_left(26) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 32
}

pub(crate) fn hash(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}

pub(crate) fn hash_utf16(units: &[u16]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(units))
}
