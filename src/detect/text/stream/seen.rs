//! How often each phrase has occurred lately, in fixed memory.

use std::hint::select_unpredictable as select;

/// The highest count.
const OFTEN: u32 = 15;

/// Counts phrases of `TOKENS` tokens. One takes the slot of any other, so one that is rare is soon forgotten.
#[derive(Debug)]
pub(super) struct Seen<const TOKENS: u32, const SLOTS: usize> {
    /// Each holds 12 bits of a phrase's hash, and its count.
    slots: Box<[u16; SLOTS]>,
    phrase: u64,
}

impl<const TOKENS: u32, const SLOTS: usize> Default for Seen<TOKENS, SLOTS> {
    fn default() -> Self {
        Self { slots: Box::new([0; SLOTS]), phrase: 0 }
    }
}

impl<const TOKENS: u32, const SLOTS: usize> Seen<TOKENS, SLOTS> {
    /// Takes the `hash` of the next token, and tells how often the phrase that it ends has come before.
    #[inline(always)]
    pub(super) fn count(&mut self, hash: u64) -> u32 {
        self.phrase = (self.phrase << (64 / TOKENS)).wrapping_add(hash);
        let slot = &mut self.slots[(self.phrase >> (64 - SLOTS.ilog2())) as usize];
        let tag = (self.phrase >> 32) as u32 & 0xfff0;
        let times = select(u32::from(*slot) ^ tag <= OFTEN, u32::from(*slot) ^ tag, 0);
        *slot = (tag + times + u32::from(times < OFTEN)) as u16;
        times
    }
}
