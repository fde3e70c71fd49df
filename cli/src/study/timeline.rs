//! Loops over time.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::terminal::local_time;
use dsh_unloop::account::{Cost, Loop};

const MOST_PERIODS: usize = 31;
/// How much of "2026-01-31 22" names a day, a month and a year.
const PERIOD_LENGTHS: [usize; 3] = [10, 7, 4];

/// The loops that began in one hour, day, month or year.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Period {
    #[serde(rename = "period")]
    pub(super) name: String,
    pub(super) loops: u64,
    #[serde(flatten)]
    pub(super) cost: Cost,
    /// Its cost as a percentage of the costliest period's.
    #[serde(skip)]
    pub(super) percent: f64,
}

/// By the hour of local time.
#[derive(Debug, Default)]
pub(super) struct Timeline(BTreeMap<String, Period>);

impl Timeline {
    pub(super) fn add(&mut self, record: &Loop) {
        let time = local_time(record.start);
        let hour = self
            .0
            .entry(time.split_once(':').map_or(time.clone(), |(hour, _)| format!("{hour}:00")))
            .or_default();
        hour.loops += 1;
        hour.cost += record.cost;
    }

    /// The periods that have a loop: hours for up to two days, or else the shortest unit that gives few enough.
    pub(super) fn periods(&self) -> Vec<Period> {
        let mut coarser = PERIOD_LENGTHS.into_iter().map(|length| self.by(length)).peekable();
        let mut periods = match coarser.peek() {
            Some(days) if days.len() <= 2 => self.by(usize::MAX),
            _ => coarser.find(|periods| periods.len() <= MOST_PERIODS).unwrap_or_default(),
        };
        let highest = periods.iter().map(|period| period.cost.tokens).max().unwrap_or(0).max(1);
        periods
            .iter_mut()
            .for_each(|period| period.percent = 100.0 * period.cost.tokens as f64 / highest as f64);
        periods
    }

    fn by(&self, length: usize) -> Vec<Period> {
        let mut periods: BTreeMap<&str, Period> = BTreeMap::new();
        for (name, hour) in &self.0 {
            // A log with no times has no hour either.
            let name = name.get(..length).filter(|_| name.contains(':')).unwrap_or(name);
            let period =
                periods.entry(name).or_insert_with(|| Period { name: name.into(), ..Period::default() });
            period.loops += hour.loops;
            period.cost += hour.cost;
        }
        periods.into_values().collect()
    }
}
