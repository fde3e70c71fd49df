//! One line that has come to fill the model's own history.

use super::dense::prose_lines;
use super::lines;

const SLOTS: usize = 64;
const KEPT_UNITS: usize = 200;

/// A line that fills the history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pollution {
    /// How often `line` stands.
    pub count: usize,
    /// All the lines that count.
    pub total: usize,
    /// The line, shortened if it is long.
    pub line: Vec<u16>,
}

/// The most frequent lines of everything the model has written, in bounded memory.
#[derive(Debug, Default)]
pub struct HistoryLines {
    frequent: Vec<(Vec<u16>, usize)>,
    total: usize,
}

impl HistoryLines {
    /// Counts the lines of one text or reasoning block.
    pub fn add(&mut self, text: &[u16]) {
        let is_rule = |unit: &u16| b"`|+=_*#~>- ".iter().any(|&mark| u16::from(mark) == *unit);
        self.total += lines(text).filter(|line| !line.iter().all(is_rule)).count();
        for line in prose_lines(text) {
            let line = &line[..line.len().min(KEPT_UNITS)];
            if let Some(slot) = self.frequent.iter_mut().find(|slot| slot.0 == line) {
                slot.1 += 1;
            } else if self.frequent.len() < SLOTS {
                self.frequent.push((line.to_vec(), 1));
            } else {
                self.frequent.retain_mut(|slot| {
                    slot.1 -= 1;
                    slot.1 > 0
                });
            }
        }
    }

    /// The line that stands `threshold` times or more and makes up 30% of the lines, if there is one.
    pub fn polluted(&self, threshold: usize) -> Option<Pollution> {
        let (line, count) = self.frequent.iter().max_by_key(|slot| slot.1)?;
        (*count >= threshold && count * 10 >= self.total * 3).then(|| Pollution {
            count: *count,
            total: self.total,
            line: line.clone(),
        })
    }
}
