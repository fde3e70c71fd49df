//! The densities of many messages, in fixed memory.

use serde::Serialize;

/// Densities are kept to three decimals.
const STEPS: usize = 1000;
const BARS: usize = 20;
const PERCENTILES: [u64; 6] = [50, 75, 90, 95, 99, 100];

#[derive(Debug)]
pub(super) struct Distribution(Vec<u64>);

/// The messages whose density is at least `from` and under `to`. The last bar includes 1.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Bar {
    pub(super) from: f64,
    pub(super) to: f64,
    pub(super) messages: u64,
    /// From 0 to 1, on a logarithmic scale: the few dense messages are the ones that matter.
    #[serde(skip)]
    pub(super) height: f64,
}

impl Default for Distribution {
    fn default() -> Self {
        Self(vec![0; STEPS + 1])
    }
}

impl Distribution {
    pub(super) fn add(&mut self, density: f64) {
        self.0[((density * STEPS as f64) as usize).min(STEPS)] += 1;
    }

    pub(super) fn messages(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The name and value of each percentile, by nearest rank. There are none of no messages.
    pub(super) fn percentiles(&self) -> Vec<(String, f64)> {
        let of = |percent: u64| {
            let (rank, mut seen) = ((self.messages() * percent).div_ceil(100).max(1), 0);
            let step = self.0.iter().position(|count| {
                seen += count;
                seen >= rank
            })?;
            let name = if percent == 100 { "max".into() } else { format!("p{percent}") };
            Some((name, step as f64 / STEPS as f64))
        };
        PERCENTILES.into_iter().filter_map(of).collect()
    }

    pub(super) fn histogram(&self) -> Vec<Bar> {
        let mut counts = [0; BARS];
        for (step, count) in self.0.iter().enumerate() {
            counts[(step * BARS / STEPS).min(BARS - 1)] += count;
        }
        let scale = |count: u64| (count as f64).ln_1p();
        let tallest = scale(counts.into_iter().max().unwrap_or(0).max(1));
        let edge = |index: usize| index as f64 / BARS as f64;
        let bar = |(index, messages)| Bar {
            from: edge(index),
            to: edge(index + 1),
            messages,
            height: scale(messages) / tallest,
        };
        counts.into_iter().enumerate().map(bar).collect()
    }
}
