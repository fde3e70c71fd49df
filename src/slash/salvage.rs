//! What is sound in a finished reply that looped.

use rustc_hash::FxHashSet;

use crate::detect::overlap::PhraseSet;
use crate::detect::text::Runaway;
use crate::quote::{floor_boundary, sentences};

const SHORTEST_JUDGED: usize = 8;

/// What came before the loop, and the closing sentences if the model left the loop for them.
pub(super) fn around(text: &[u16], runaway: &Runaway) -> Vec<u16> {
    let [sound_end, onset, offset] =
        [runaway.sound_end, runaway.onset, runaway.offset].map(|at| floor_boundary(text, at));
    let looping = PhraseSet::of(&text[sound_end.min(onset)..offset]);
    let rest = String::from_utf16_lossy(&text[offset..]);
    let (mut seen, mut ending) = (FxHashSet::default(), 0);
    for (at, sentence) in sentences(&rest) {
        let units: Vec<_> = sentence.trim().encode_utf16().collect();
        // The first is the rest of one that began before the verdict. A short one goes with the one before it,
        // and one that recurs is the loop in new words.
        let is_loop = match units.len() {
            _ if at == 0 => true,
            ..SHORTEST_JUDGED => at == ending,
            _ => !seen.insert(sentence.trim()) || looping.covers(&units),
        };
        ending = if is_loop { at + sentence.len() } else { ending };
    }
    let ending =
        Some(&rest[ending..]).filter(|ending| !ending.is_empty()).map(|ending| format!("\n…\n{ending}"));
    text[..sound_end].iter().copied().chain(ending.unwrap_or_default().encode_utf16()).collect()
}

/// `text` with one copy of each line that has words, and none of the line `unwanted`.
pub(super) fn without_repeats(text: &[u16], unwanted: &[u16]) -> Vec<u16> {
    let (text, unwanted) = (String::from_utf16_lossy(text), String::from_utf16_lossy(unwanted));
    let mut seen = FxHashSet::from_iter([unwanted.trim()]);
    let mut last = "";
    let kept = text.split_inclusive('\n').filter(|line| {
        let line = line.trim();
        // Blank lines, brackets and fence marks recur in any sound text.
        let is_kept = if line.contains(char::is_alphanumeric) {
            seen.insert(line)
        } else {
            line != last && line != unwanted
        };
        last = if is_kept { line } else { last };
        is_kept
    });
    kept.flat_map(str::encode_utf16).collect()
}
