//! A finished message that is mostly the same few lines.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::density::{density, density_of};
use super::lines;

/// When a message counts as dense.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DenseRule {
    /// Lines in the sliding window of the density.
    pub window: usize,
    /// The density from which a message is dense.
    pub density: f64,
    /// How often one line must stand, if it also makes up half the lines.
    pub line_repeats: usize,
}

/// What makes a message dense.
#[derive(Clone, Debug, PartialEq)]
pub struct Dense {
    /// The density of the whole message, structure included.
    pub density: f64,
    /// How often `line` stands.
    pub count: usize,
    /// The most repeated line.
    pub line: Vec<u16>,
}

/// Finds a message that meets `rule` both as it stands and with its structure left out.
pub fn dense_output(text: &[u16], rule: &DenseRule) -> Option<Dense> {
    let meets = |lines: &[&[u16]]| {
        let (line, count) = most_repeated(lines)?;
        let floods = count >= rule.line_repeats && count * 2 >= lines.len();
        (floods || density_of(lines, rule.window) >= rule.density).then(|| (line.to_vec(), count))
    };
    meets(&lines(text).collect::<Vec<_>>())?;
    let (line, count) = meets(&prose_lines(text))?;
    Some(Dense { density: density(text, rule.window), count, line })
}

pub(super) fn prose_lines(text: &[u16]) -> Vec<&[u16]> {
    let mut kept = Vec::new();
    let mut fence_start = None;
    for line in lines(text) {
        if line.starts_with(&[u16::from(b'`'); 3]) {
            match fence_start.take() {
                Some(start) => kept.truncate(start),
                None => fence_start = Some(kept.len()),
            }
        } else if char::decode_utf16(line.iter().copied()).flatten().any(char::is_alphabetic) {
            kept.push(line);
        }
    }
    kept
}

fn most_repeated<'a>(lines: &[&'a [u16]]) -> Option<(&'a [u16], usize)> {
    let mut counts = FxHashMap::<&[u16], usize>::default();
    for line in lines {
        *counts.entry(line).or_default() += 1;
    }
    lines.iter().map(|line| (*line, counts[line])).min_by_key(|&(_, count)| Reverse(count))
}
