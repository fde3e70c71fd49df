//! Runs the detector's two halves apart: texts are read once, and then weighed under many parameters.

use std::fmt::{self, Display};

use dsh_unloop::detect::text::{Params, Reader, Reading, Score};
use rayon::prelude::*;

use crate::corpus::{Labelled, SESSIONS};
use crate::sample::Sample;

/// The source of the generated samples.
pub(crate) const GENERATED: &str = "generated";

/// A text as the reader leaves it.
pub(crate) struct Prepared<'a> {
    pub(crate) text: &'a Labelled,
    pub(crate) readings: Vec<Reading>,
}

pub(crate) fn prepare<'a>(texts: &'a [Labelled], params: &Params) -> Vec<Prepared<'a>> {
    let prepare = |text: &'a Labelled| {
        let (mut reader, mut rest) = (Reader::new(text.sample.channel), &text.sample.text[..]);
        Prepared { text, readings: std::iter::from_fn(|| reader.next(&mut rest, params)).collect() }
    };
    texts.par_iter().map(prepare).collect()
}

/// A text, and where it is cut.
pub(crate) type Outcome<'a> = (&'a Labelled, Option<usize>);

pub(crate) fn judge<'a>(texts: &[Prepared<'a>], params: &Params) -> Vec<Outcome<'a>> {
    let judge = |Prepared { text, readings }: &Prepared<'a>| {
        let mut score = Score::new(text.sample.channel, &text.sample.leeway);
        (
            *text,
            readings.iter().find(|reading| score.add(reading, params).is_some()).map(|reading| reading.end),
        )
    };
    texts.par_iter().map(judge).collect()
}

/// What a set of outcomes comes to.
#[derive(Default)]
pub(crate) struct Figures {
    /// One for each loop, in order. A cut before the onset is 0, and a miss is endless.
    delays: Vec<usize>,
    healthy: usize,
    false_cuts: usize,
    session_cuts: usize,
    wrong_generated: usize,
}

impl Figures {
    pub(crate) const HEADER: &str =
        "recall | false cuts | median | 90th percentile | cuts in sessions | generated wrong | cost";

    pub(crate) fn of<'a>(outcomes: impl IntoIterator<Item = Outcome<'a>>) -> Self {
        let mut figures = Self::default();
        for (Labelled { source, sample, .. }, offset) in outcomes {
            let is_wrong = usize::from(!sample.accepts(offset));
            match (source.as_str(), sample) {
                (GENERATED, _) => figures.wrong_generated += is_wrong,
                (SESSIONS, _) => figures.session_cuts += is_wrong,
                (_, Sample { cut: Some((onset, _)), .. }) => {
                    figures.delays.push(offset.map_or(usize::MAX, |offset| offset.saturating_sub(*onset)))
                }
                _ => {
                    (figures.healthy, figures.false_cuts) =
                        (figures.healthy + 1, figures.false_cuts + is_wrong)
                }
            }
        }
        figures.delays.sort_unstable();
        figures
    }

    /// What fitting lowers. A miss costs 1, a late cut up to 1, and a false cut or a wrong generated sample 2.
    pub(crate) fn cost(&self) -> f64 {
        let lateness = self.delays.iter().map(|&delay| 1.0 - (-(delay as f64) / 10_000.0).exp()).sum::<f64>();
        lateness + (2 * (self.false_cuts + self.session_cuts + self.wrong_generated)) as f64
    }
}

impl Display for Figures {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { delays, healthy, false_cuts, session_cuts, wrong_generated } = self;
        let percentile = |percent: usize| match delays.get(delays.len() * percent / 100) {
            Some(&delay) if delay < usize::MAX => delay.to_string(),
            _ => "none".into(),
        };
        let caught = delays.iter().filter(|&&delay| delay < usize::MAX).count();
        write!(
            out,
            "{caught} of {} | {false_cuts} of {healthy} | {} | {} | ",
            delays.len(),
            percentile(50),
            percentile(90)
        )?;
        write!(out, "{session_cuts} | {wrong_generated} | {:.1}", self.cost())
    }
}
