//! Tells whether a passage is made of the wording of another.

use rustc_hash::FxHashSet;

const PHRASE_UNITS: usize = 6;

/// The phrases of a passage. Digits all count as one, so that a counter makes no new wording.
#[derive(Debug, Default)]
pub struct PhraseSet(FxHashSet<[u16; PHRASE_UNITS]>);

impl PhraseSet {
    /// The phrases of `text`.
    pub fn of(text: &[u16]) -> Self {
        Self(phrases(text).collect())
    }

    /// Whether most phrases of `text` are in the set. So are those of a text too short to have any.
    pub fn covers(&self, text: &[u16]) -> bool {
        let (known, total) = phrases(text).fold((0, 0), |(known, total), phrase| {
            (known + usize::from(self.0.contains(&phrase)), total + 1)
        });
        known * 2 >= total
    }
}

fn phrases(text: &[u16]) -> impl Iterator<Item = [u16; PHRASE_UNITS]> {
    let fold = |unit: u16| if (0x30..=0x39).contains(&unit) { 0x30 } else { unit };
    text.windows(PHRASE_UNITS).map(move |phrase| std::array::from_fn(|at| fold(phrase[at])))
}
