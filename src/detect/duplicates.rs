//! Finds the same injected text arriving again and again.

use std::collections::VecDeque;

use hashlink::LruCache;
use xxhash_rust::xxh3::Xxh3Default;

use super::hash::hash;
use super::recent::Recent;
use crate::quote::one_line;

const TEXTS_KEPT: usize = 128;
const SOURCES_KEPT: usize = 4;
/// Arrivals are kept as runs of equal times. Past this many, the oldest is forgotten.
const TIMES_KEPT: usize = 128;

/// When injected text counts as duplicated.
#[derive(Clone, Copy, Debug)]
pub struct DuplicateRule {
    /// Copies needed.
    pub copies: u32,
    /// The time within which they arrive.
    pub window_ms: u64,
    /// The least time between two findings about one text. It doubles with each.
    pub cooldown_ms: u64,
    /// Shorter text is not counted.
    pub min_units: usize,
}

/// One text that has arrived too often.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Duplicate {
    /// Copies within the window.
    pub copies: u32,
    /// Who sent them.
    pub sources: Vec<String>,
    /// How the text begins.
    pub text: String,
}

#[derive(Debug, Default)]
struct Arrivals {
    times: VecDeque<(u64, u32)>,
    sources: Vec<String>,
    reported_at: Option<u64>,
    reports: u32,
}

impl Arrivals {
    fn add(&mut self, source: &str, window_ms: u64, now: u64) {
        self.times.retain(|&(time, _)| now.saturating_sub(time) <= window_ms);
        if self.times.is_empty() {
            self.sources.clear();
        }
        match self.times.back_mut() {
            Some((time, copies)) if *time == now => *copies += 1,
            _ => self.times.push_back((now, 1)),
        }
        if self.times.len() > TIMES_KEPT {
            self.times.pop_front();
        }
        let source = one_line(source, 40);
        if self.sources.len() < SOURCES_KEPT && !self.sources.contains(&source) {
            self.sources.push(source);
        }
    }
}

/// Counts arrivals of injected text.
#[derive(Debug)]
pub struct Duplicates {
    texts: LruCache<u64, Arrivals>,
}

impl Default for Duplicates {
    fn default() -> Self {
        Self { texts: LruCache::new(TEXTS_KEPT) }
    }
}

impl Duplicates {
    /// Forgets the copies so far, but not what has been reported: the model cannot stop the sender.
    pub fn restart(&mut self) {
        self.texts.iter_mut().for_each(|(_, arrivals)| arrivals.times.clear());
    }

    /// Counts each block of one message. With `may_report` off, a finding waits for the next copy.
    pub fn add(
        &mut self,
        rule: &DuplicateRule,
        source: &str,
        blocks: &[impl AsRef<str>],
        now: u64,
        may_report: bool,
    ) -> Option<Duplicate> {
        let counted: Vec<_> = blocks
            .iter()
            .filter_map(|text| Some((fingerprint(text.as_ref(), rule.min_units)?, text.as_ref())))
            .collect();
        for (hash, _) in &counted {
            let mut arrivals = self.texts.remove(hash).unwrap_or_default();
            arrivals.add(source, rule.window_ms, now);
            self.texts.insert(*hash, arrivals);
        }
        counted.iter().filter(|_| may_report).find_map(|(hash, text)| {
            let arrivals = self.texts.get_mut(hash)?;
            let copies = arrivals.times.iter().map(|&(_, copies)| copies).sum();
            let pause =
                rule.cooldown_ms.saturating_mul(2u64.saturating_pow(arrivals.reports.saturating_sub(1)));
            let cooling = arrivals.reported_at.is_some_and(|at| now.saturating_sub(at) < pause);
            (copies >= rule.copies && !cooling).then(|| {
                (arrivals.reported_at, arrivals.reports) = (Some(now), arrivals.reports + 1);
                Duplicate { copies, sources: arrivals.sources.clone(), text: one_line(text, 80) }
            })
        })
    }
}

/// A hash of `text` apart from its line ends and trailing blanks, if it is long enough to count.
fn fingerprint(text: &str, min_units: usize) -> Option<u64> {
    let mut hasher = Xxh3Default::new();
    let mut units = 0;
    for line in text.trim_end().lines().flat_map(|line| line.split('\r')).map(str::trim_end) {
        hasher.update(line.as_bytes());
        hasher.update(b"\n");
        if units <= min_units {
            units += crate::quote::units(line) + 1;
        }
    }
    (units > min_units).then(|| hasher.digest())
}

/// The ids of the messages already read, so that none counts twice.
#[derive(Debug, Default)]
pub struct SeenMessages(Recent<1792>);

impl SeenMessages {
    /// Remembers `id`, and tells whether it is new. A message with no id always is.
    pub fn is_new(&mut self, id: &str) -> bool {
        id.is_empty() || self.0.insert(hash(id))
    }
}
