//! A finished message that is mostly the same few lines.

use std::cmp::Reverse;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::density::density_of;
use super::lines;
use super::prose::prose_lines;
use crate::config::Config;

/// What makes a message dense.
#[derive(Clone, Debug, PartialEq)]
pub struct Dense {
    /// The density of the whole message, structure included.
    pub density: f64,
    /// How often `line` occurs.
    pub count: usize,
    /// The most repeated line.
    pub line: Vec<u16>,
}

/// Finds a message that is dense both as a whole and with its structure left out.
pub fn dense_output(text: &[u16], config: &Config) -> Option<Dense> {
    let lines: Vec<_> = lines(text).collect();
    let density_in =
        |lines: &[&[u16]]| density_of(lines.iter().copied(), lines.len(), config.window as usize);
    let density = density_in(&lines);
    if density < config.density() && !is_flood(&lines, config) {
        return None;
    }
    let prose: Vec<_> = prose_lines(&lines).into_iter().map(|prose| prose.line).collect();
    if density_in(&prose) < config.density() && !is_flood(&prose, config) {
        return None;
    }
    let (line, count) = most_repeated(&prose)?;
    Some(Dense { density, count, line: line.to_vec() })
}

/// Whether one line occurs `lineRepeatThreshold` times and makes up half the lines.
fn is_flood(lines: &[&[u16]], config: &Config) -> bool {
    let is_enough = |count| count >= config.line_repeat_threshold as usize && count * 2 >= lines.len();
    // Equal lines have equal lengths, so counting those rules out most messages without hashing a line.
    let mut by_length = [0; 64];
    lines.iter().for_each(|line| by_length[line.len() % 64] += 1);
    by_length.into_iter().any(is_enough) && most_repeated(lines).is_some_and(|(_, count)| is_enough(count))
}

/// Among equals, the line that reached the count first.
fn most_repeated<'a>(lines: &[&'a [u16]]) -> Option<(&'a [u16], usize)> {
    let mut counts =
        FxHashMap::<&[u16], usize>::with_capacity_and_hasher(lines.len().min(4096), FxBuildHasher);
    let running =
        lines.iter().map(|&line| (line, *counts.entry(line).and_modify(|count| *count += 1).or_insert(1)));
    running.min_by_key(|&(_, count)| Reverse(count))
}
