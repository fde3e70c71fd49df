//! One line that has come to fill the model's own history.

use std::cmp::Reverse;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::prose::{ProseLine, prose_lines};
use super::{Wanted, lines};
use crate::detect::class::{Class, ascii};
use crate::quote::floor_boundary;

/// How many lines are followed. When there are more, half are forgotten.
const FOLLOWED: usize = 1024;
const KEPT_UNITS: usize = 200;
/// The share of all lines that one line must make up.
const PERCENT: usize = 30;

/// A line that fills the history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pollution {
    /// How often `line` occurs.
    pub count: usize,
    /// All the lines but rules and fences.
    pub total: usize,
    /// The line, shortened if it is long.
    pub line: Vec<u16>,
}

/// The most frequent lines of everything the model has written, in bounded memory. A count is never too high,
/// and is exact for a line that came back before 256 others had occurred.
#[derive(Debug, Default)]
pub struct HistoryLines {
    /// By the line's hash.
    counts: FxHashMap<u64, Count>,
    /// The prose lines so far.
    clock: usize,
    total: usize,
    /// The most frequent line, with its hash and count.
    leader: (Vec<u16>, u64, usize),
}

#[derive(Clone, Copy, Debug, Default)]
struct Count {
    times: usize,
    last_at: usize,
}

impl HistoryLines {
    /// Counts the lines of one text or reasoning block. Two kinds of line are no evidence: one that the block
    /// repeats no more than is wanted, and one that occurs once in a reply with an occasion, such as a call.
    pub fn add_block(&mut self, text: &[u16], wanted: &Wanted, has_occasion: bool) {
        let is_rule = |&unit: &u16| Class::of(unit) == Class::Blank || b"`|+=_*#~>-".contains(&ascii(unit));
        let lines: Vec<_> = lines(text).collect();
        self.total += lines.iter().filter(|line| !line.iter().all(is_rule)).count();
        let (prose, wanted) = (prose_lines(&lines), wanted.occurrences());
        let mut times = FxHashMap::<u64, u32>::with_capacity_and_hasher(prose.len().min(4096), FxBuildHasher);
        prose.iter().for_each(|line| *times.entry(line.hash).or_default() += 1);
        for line in prose {
            let times = times[&line.hash];
            let is_excused = if times == 1 { has_occasion } else { times <= wanted };
            if !is_excused {
                self.count(line);
            }
        }
    }

    fn count(&mut self, ProseLine { line, hash }: ProseLine) {
        if self.counts.len() >= FOLLOWED {
            self.forget();
        }
        self.clock += 1;
        let count = self.counts.entry(hash).or_default();
        *count = Count { times: count.times + 1, last_at: self.clock };
        if count.times > self.leader.2 {
            if hash != self.leader.1 {
                self.leader.0 = line[..floor_boundary(line, KEPT_UNITS)].to_vec();
            }
            (self.leader.1, self.leader.2) = (hash, count.times);
        }
    }

    /// Keeps the quarter that occurred most often, and the quarter that occurred last.
    fn forget(&mut self) {
        let mut counts: Vec<_> = self.counts.drain().collect();
        counts.sort_unstable_by_key(|(_, count)| Reverse((count.times, count.last_at)));
        counts[FOLLOWED / 4..].sort_unstable_by_key(|(_, count)| Reverse(count.last_at));
        self.counts.extend(counts.into_iter().take(FOLLOWED / 2));
    }

    /// The line that occurs `threshold` times or more and makes up 30% of the lines, if there is one.
    pub fn polluted(&self, threshold: usize) -> Option<Pollution> {
        let (line, _, count) = &self.leader;
        (*count >= threshold.max(1) && count * 100 >= self.total * PERCENT).then(|| Pollution {
            count: *count,
            total: self.total,
            line: line.clone(),
        })
    }
}
