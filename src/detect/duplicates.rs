//! Finds the same injected text arriving again and again.

use std::collections::VecDeque;

use hashlink::LruCache;
use xxhash_rust::xxh3::Xxh3Default;

use crate::config::Config;
use crate::quote::one_line;

const TEXTS_KEPT: usize = 128;
const SOURCES_KEPT: usize = 4;
/// Of one text, unless the threshold is higher.
const TIMES_KEPT: usize = 256;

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
    times: VecDeque<u64>,
    sources: Vec<String>,
    reported_at: Option<u64>,
    reports: u32,
}

impl Arrivals {
    fn add(&mut self, config: &Config, source: &str, now: u64) {
        self.times.truncate(TIMES_KEPT.max(config.duplicate_text_threshold as usize) - 1);
        self.times.retain(|&time| now.saturating_sub(time) <= config.duplicate_text_window_ms);
        if self.times.is_empty() {
            self.sources.clear();
        }
        self.times.push_front(now);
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
        config: &Config,
        source: &str,
        blocks: &[impl AsRef<str>],
        now: u64,
        may_report: bool,
    ) -> Option<Duplicate> {
        let counted: Vec<_> = blocks
            .iter()
            .filter_map(|text| {
                Some((fingerprint(text.as_ref(), config.minimum_duplicate_chars as usize)?, text.as_ref()))
            })
            .collect();
        for (hash, _) in &counted {
            let mut arrivals = self.texts.remove(hash).unwrap_or_default();
            arrivals.add(config, source, now);
            self.texts.insert(*hash, arrivals);
        }
        counted.iter().filter(|_| may_report).find_map(|(hash, text)| {
            let arrivals = self.texts.get_mut(hash)?;
            let copies = arrivals.times.len() as u32;
            let pause = config
                .duplicate_text_cooldown_ms
                .saturating_mul(2u64.saturating_pow(arrivals.reports.saturating_sub(1)));
            let cooling = arrivals.reported_at.is_some_and(|at| now.saturating_sub(at) < pause);
            (copies >= config.duplicate_text_threshold && !cooling).then(|| {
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
