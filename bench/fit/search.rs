//! Fits the weights to some sources, by trying one weight at a time.

use std::collections::HashMap;

use dsh_unloop::detect::text::Params;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::figures::{Figures, Prepared, judge};

/// One descent often ends far from the best weights, so each fit takes the best of several.
const STARTS: u64 = 8;

/// A weight, and the values that are tried for it.
type Axis = (&'static str, fn(&mut Params) -> &mut f32, &'static [f32]);

/// The limits for data and arguments are not here: they follow from what the docs promise, not from a corpus.
const AXES: [Axis; 14] = [
    ("prose_run", |params| &mut params.prose_run, &[400.0, 500.0, 600.0, 700.0, 800.0, 1000.0, 1400.0]),
    ("code_run", |params| &mut params.code_run, &[1000.0, 1400.0, 1800.0, 2200.0, 3000.0, 4000.0]),
    ("cycle_share", |params| &mut params.cycle_share, &[0.02, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5]),
    ("numbered", |params| &mut params.numbered, &[10.0, 15.0, 20.0, 30.0, 50.0, 200.0]),
    ("copy", |params| &mut params.copy, &[150.0, 200.0, 300.0, 450.0, 700.0]),
    (
        "rehash_limit",
        |params| &mut params.rehash_limit,
        &[200.0, 300.0, 400.0, 550.0, 700.0, 850.0, 1000.0, 1400.0],
    ),
    ("rehash_growth", |params| &mut params.rehash_growth, &[0.0, 0.005, 0.01, 0.02, 0.04]),
    ("repeated_case", |params| &mut params.repeated_case, &[0.0, 0.1, 0.2, 0.3, 0.5, 1.0]),
    ("mechanical", |params| &mut params.mechanical, &[1.0, 1.3, 1.7, 2.2, 3.0]),
    ("topic", |params| &mut params.topic, &[10.0, 100.0, 300.0, 600.0]),
    ("unseen", |params| &mut params.unseen, &[0.03, 0.06, 0.1, 0.2, 0.3, 0.5, 0.8]),
    ("segment", |params| &mut params.segment, &[0.0, 5.0, 10.0, 15.0, 20.0]),
    ("suspicion", |params| &mut params.suspicion, &[0.3, 0.5, 0.7, 0.9, 0.97]),
    ("news", |params| &mut params.news, &[8.0, 12.0, 16.0, 20.0, 24.0, 32.0, 40.0, 60.0]),
];

/// One index into the values of each axis.
type Point = [usize; AXES.len()];

fn params_at(point: Point) -> Params {
    let mut params = Params::DEFAULT;
    AXES.iter().zip(point).for_each(|((_, weight, values), index)| *weight(&mut params) = values[index]);
    params
}

pub(crate) fn describe(mut params: Params) -> String {
    AXES.map(|(name, weight, _)| format!("{name} {}", weight(&mut params))).join(", ")
}

/// The middle of each axis, and then points drawn with a fixed seed. The shipped weights are no start, since
/// they have seen every source.
fn start(number: u64) -> Point {
    AXES.map(|(name, _, values)| match number {
        0 => values.len() / 2,
        _ => (xxh3_64_with_seed(name.as_bytes(), number) % values.len() as u64) as usize,
    })
}

/// Keeps the costs at each point, which the fits for different sources share.
pub(crate) struct Search<'a, 'b> {
    texts: &'b [Prepared<'a>],
    sources: &'b [&'a str],
    /// By the source that is left out.
    costs: HashMap<(Point, Option<&'a str>), f64>,
}

impl<'a, 'b> Search<'a, 'b> {
    /// `sources` are those that may be left out.
    pub(crate) fn new(texts: &'b [Prepared<'a>], sources: &'b [&'a str]) -> Self {
        Self { texts, sources, costs: HashMap::new() }
    }

    /// The best weights for all sources but `left_out`.
    pub(crate) fn fit(&mut self, left_out: Option<&'a str>) -> Params {
        let ends = (0..STARTS).map(|number| self.descend(start(number), left_out));
        params_at(ends.min_by(|one, other| one.1.total_cmp(&other.1)).expect("there is a start").0)
    }

    /// A point that no change of one weight improves, and its cost.
    fn descend(&mut self, mut best: Point, left_out: Option<&'a str>) -> (Point, f64) {
        loop {
            let start = best;
            for (axis, (_, _, values)) in AXES.iter().enumerate() {
                for index in 0..values.len() {
                    let mut point = best;
                    point[axis] = index;
                    if self.cost(point, left_out) < self.cost(best, left_out) {
                        best = point;
                    }
                }
            }
            if best == start {
                return (best, self.cost(best, left_out));
            }
        }
    }

    fn cost(&mut self, point: Point, left_out: Option<&'a str>) -> f64 {
        if !self.costs.contains_key(&(point, left_out)) {
            let outcomes = judge(self.texts, &params_at(point));
            for source in self.sources.iter().copied().map(Some).chain([None]) {
                let kept = outcomes.iter().copied().filter(|(text, _)| Some(text.source.as_str()) != source);
                self.costs.insert((point, source), Figures::of(kept).cost());
            }
        }
        self.costs[&(point, left_out)]
    }
}
