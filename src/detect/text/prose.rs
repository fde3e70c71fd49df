//! The lines of a finished message that are more than structure.

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::detect::class::{Class, ascii, starts_table_row};
use crate::detect::hash::hash_utf16;

pub(super) struct ProseLine<'a> {
    pub(super) line: &'a [u16],
    pub(super) hash: u64,
}

/// The `lines` that are not structure. Structure is text in a code fence that closes, table rows,
/// lines with no letter, and markup that comes back with a new line in between, as the options of a quiz do.
pub(super) fn prose_lines<'a>(lines: &[&'a [u16]]) -> Vec<ProseLine<'a>> {
    let mut kept = Vec::with_capacity(lines.len());
    // The open fence's mark, and how many lines were kept before it.
    let mut open: Option<(&[u16], usize)> = None;
    let mut last_index = FxHashMap::with_capacity_and_hasher(lines.len().min(4096), FxBuildHasher);
    let mut newest = 0;
    for (index, &line) in lines.iter().enumerate() {
        match (fence_mark(line), open) {
            (Some(mark), None) => open = Some((mark, kept.len())),
            (Some(mark), Some((opening, before))) if mark.starts_with(opening) => {
                kept.truncate(before);
                // A fence with a language opens a block, even if the one before was left open.
                open = (mark.len() < line.len()).then_some((mark, before));
            }
            _ => {
                let hash = hash_utf16(line);
                let earlier = last_index.insert(hash, index);
                newest = if earlier.is_none() { index } else { newest };
                let is_boilerplate = earlier.is_some_and(|earlier| earlier < newest) && is_markup(line);
                let has_letter = line.iter().any(|&unit| Class::of(unit).is_letter());
                if has_letter && !is_boilerplate && !starts_table_row(line) {
                    kept.push(ProseLine { line, hash });
                }
            }
        }
    }
    kept
}

/// The backticks or tildes that make `line` a fence.
fn fence_mark(line: &[u16]) -> Option<&[u16]> {
    let first = *line.first().filter(|&&unit| matches!(ascii(unit), b'`' | b'~'))?;
    let (mark, rest) = line.split_at(line.iter().take_while(|&&unit| unit == first).count());
    (mark.len() >= 3 && !rest.contains(&first)).then_some(mark)
}

/// Whether a line looks like a list item, a heading, a tag, LaTeX, code or a row of single letters.
fn is_markup(line: &[u16]) -> bool {
    let at = |index: usize| line.get(index).map_or(0, |&unit| ascii(unit));
    let is_word = |pair: &[u16]| pair.iter().all(|&unit| Class::of(unit) == Class::Letter);
    let is_syllable = |&unit: &u16| Class::of(unit).is_unspaced() || (0xac00..0xd7a4).contains(&unit);
    at(0).is_ascii_punctuation() && at(0) != b'('
        || at(0).is_ascii_alphanumeric() && matches!(at(1), b'.' | b')')
        || matches!(at(line.len() - 1), b'{' | b'[' | b';' | b':' | b'\\')
        || line.len() > 1 && !line.windows(2).any(is_word) && !line.iter().any(is_syllable)
}
