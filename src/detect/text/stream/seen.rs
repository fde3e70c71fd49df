//! How often and how lately each phrase has occurred, in fixed memory.

/// The highest count.
pub(super) const OFTEN: u32 = 15;

/// A phrase takes the slot of any other, so one that is rare is soon forgotten. `SLOTS` is a power of two.
#[derive(Debug)]
pub(super) struct Seen<const SLOTS: usize>(Box<[u32; SLOTS]>);

impl<const SLOTS: usize> Default for Seen<SLOTS> {
    fn default() -> Self {
        Self(vec![0; SLOTS].try_into().expect("the length that was asked for"))
    }
}

impl<const SLOTS: usize> Seen<SLOTS> {
    /// Notes `phrase` at step `now`. Returns how often it has come, each time `within` so many steps of the
    /// next, and how many steps ago it last came. Both are 0 if it is new.
    #[inline(always)]
    pub(super) fn visit(&mut self, phrase: u64, now: usize, within: usize) -> (u32, usize) {
        let hash = ((phrase ^ phrase >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        // A slot holds 12 bits of the hash, 4 of the count and 16 of the step.
        let (slot, tag) = (&mut self.0[(hash >> 12) as usize % SLOTS], hash & 0xfff);
        let distance = usize::from((now as u16).wrapping_sub(*slot as u16));
        let is_known = (*slot >> 20 == tag) & (distance <= within);
        let times = (*slot >> 16 & OFTEN) * u32::from(is_known);
        *slot = tag << 20 | (times + 1).min(OFTEN) << 16 | u32::from(now as u16);
        (times, distance * usize::from(is_known))
    }
}

/// As [`Seen`], for what needs no count.
#[derive(Debug)]
pub(super) struct Known<const SLOTS: usize>(Box<[u8; SLOTS]>);

impl<const SLOTS: usize> Default for Known<SLOTS> {
    fn default() -> Self {
        Self(vec![0; SLOTS].try_into().expect("the length that was asked for"))
    }
}

impl<const SLOTS: usize> Known<SLOTS> {
    /// Notes `phrase`, and tells whether it is new.
    #[inline(always)]
    pub(super) fn learn(&mut self, phrase: u32) -> bool {
        let hash = phrase.wrapping_mul(0x9e37_79b9);
        let tag = (hash >> 8) as u8;
        std::mem::replace(&mut self.0[(hash >> 16) as usize % SLOTS], tag) != tag
    }
}
