//! A fixed table of what was seen lately.

const WAYS: usize = 4;

/// Maps hashes to values, forgetting the least recently used of each bucket. `BUCKETS` is a power of two.
#[derive(Debug, Default)]
pub(super) struct Memory<V, const BUCKETS: usize> {
    /// Empty until first used. A tag of zero marks a free slot.
    buckets: Vec<[(u16, V); WAYS]>,
}

impl<V: Copy + Default, const BUCKETS: usize> Memory<V, BUCKETS> {
    /// Whether `hash` was known, and its value, which is the default if it was not.
    #[inline]
    pub(super) fn visit(&mut self, hash: u64) -> (bool, &mut V) {
        if self.buckets.is_empty() {
            self.buckets = vec![[(0, V::default()); WAYS]; BUCKETS];
        }
        let tag = ((hash >> 32) as u16).max(1);
        let bucket = &mut self.buckets[(hash >> 48) as usize % BUCKETS];
        let (mut known, mut found) = (false, (tag, V::default()));
        let mut carried = found;
        for slot in bucket.iter_mut() {
            let old = *slot;
            *slot = if known { old } else { carried };
            found = if old.0 == tag { old } else { found };
            known |= old.0 == tag;
            carried = old;
        }
        bucket[0] = found;
        (known, &mut bucket[0].1)
    }
}

/// Adds `value` to `hash`. The high bits, which `Memory` uses, depend on all that went before.
#[inline]
pub(super) fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(26) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
