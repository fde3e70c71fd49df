//! How much of a cut reply's sound work goes back to the model.

use super::Guard;
use crate::Policy;
use crate::detect::overlap::PhraseSet;
use crate::host::usage::tokens_per_unit;
use crate::notice::{self, ByChannel};
use crate::quote::floor_boundary;

/// What the host knows of the model's context, in tokens.
#[derive(Clone, Copy, Debug)]
pub struct ContextUse {
    /// Its size.
    pub window: u64,
    /// What the history takes up.
    pub used: u64,
    /// The most that a reply may take.
    pub reserved: u64,
}

impl Guard {
    /// What to add to the notice of the cut just raised, given all that the reply `streamed`. It takes in
    /// the quotations of the cuts before it in this step, which are then to be withdrawn.
    pub fn quotation(
        &mut self,
        policy: &Policy,
        mut streamed: ByChannel<&[u16]>,
        context: Option<ContextUse>,
    ) -> Option<String> {
        let language = self.language(policy);
        let dropped = self.retries.dropped.as_mut()?;
        let (channel, end) = dropped.sound_end.take()?;
        let looping = &mut streamed[channel as usize];
        *looping = &looping[..floor_boundary(looping, end)];
        if streamed.iter().all(|part| part.is_empty()) {
            return None;
        }
        let limit = policy.config.carry_over_chars as usize;
        for (kept, new) in dropped.kept.iter_mut().zip(streamed) {
            merge(kept, new);
            // One more than can be quoted, so that the quotation knows of what is left out.
            kept.drain(..floor_boundary(kept, kept.len().saturating_sub(limit + 1)));
            kept.shrink_to_fit();
        }
        let room = context.map_or(limit, |context| limit.min(room_in(context, &dropped.kept)));
        notice::carry_over(dropped.kept.each_ref().map(Vec::as_slice), room, language)
    }
}

/// A retry either starts again, and so outdates the work before it, or goes on from there in far fewer words.
fn merge(kept: &mut Vec<u16>, new: &[u16]) {
    if new.len() * 2 >= kept.len() {
        kept.clear();
    } else if new.is_empty() || PhraseSet::of(kept).covers(new) {
        return;
    } else {
        kept.push(b'\n'.into());
    }
    kept.extend(new);
}

/// How many characters of text like `sample` fill half of what is free, which leaves the rest for the work.
fn room_in(ContextUse { window, used, reserved }: ContextUse, sample: &ByChannel<Vec<u16>>) -> usize {
    // A host's default for the longest reply may be more than a small model's whole context.
    let free = window.saturating_sub(used + reserved.min(window / 3));
    let densest = sample.iter().map(|part| tokens_per_unit(part)).fold(0.0, f64::max);
    (free as f64 / 2.0 / densest) as usize
}
