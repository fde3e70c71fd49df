//! The evidence for a verdict, in a form that a person can read.

use std::collections::VecDeque;

use serde::Serialize;

use super::{Channel, Leeway, Params, Reading, Score, StreamDetector};
use crate::quote::one_line_utf16;

/// The steps shown before the onset, from the onset on, and up to the verdict.
const BEFORE: usize = 4;
const FIRST: usize = 16;
const LAST: usize = 20;
const QUOTED: usize = 60;

/// Why a text was cut.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    /// The verdict in one line.
    pub reason: String,
    /// At most 40 steps, in order: those around the onset, and those up to the verdict.
    pub steps: Vec<TraceStep>,
}

/// One line or sentence, and what it did to the evidence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TraceStep {
    /// How many steps before this one are left out.
    pub skipped: usize,
    /// Where it starts in the channel.
    pub offset: usize,
    /// How it begins, on one line and safe to print.
    pub text: String,
    /// What the detector made of it, in a few words of English.
    pub finding: String,
    /// The evidence after it, as a percentage of what a verdict takes.
    pub percent: u32,
}

/// Judges `text` as a [`StreamDetector`] does, and gives the evidence if there is a verdict.
pub fn explain(text: &[u16], channel: Channel, leeway: impl Into<Leeway>) -> Option<Explanation> {
    let leeway = leeway.into();
    let verdict = StreamDetector::new(channel, leeway).push(text)?;
    let (mut first, mut last) = (VecDeque::new(), VecDeque::new());
    let (mut from_onset, mut skipped) = (0, 0);
    StreamDetector::new(channel, leeway).watch(text, |reading, score| {
        from_onset += usize::from(reading.start >= verdict.onset);
        let (steps, most) = match from_onset {
            0 => (&mut first, BEFORE),
            1..=FIRST => (&mut first, BEFORE + FIRST),
            _ => (&mut last, LAST),
        };
        steps.push_back((*reading, score.clone()));
        if steps.len() > most {
            steps.pop_front();
            skipped += usize::from(from_onset > 0);
        }
    });
    let gap = first.len();
    let steps = first.into_iter().chain(last).enumerate().map(|(index, (reading, score))| TraceStep {
        skipped: if index == gap { skipped } else { 0 },
        offset: reading.start,
        text: one_line_utf16(&text[reading.start..reading.end], QUOTED),
        finding: finding(&reading, &score),
        percent: (score.share(verdict.rule, &reading, &Params::DEFAULT) * 100.0).min(100.0) as u32,
    });
    Some(Explanation { reason: verdict.reason(), steps: steps.collect() })
}

fn finding(reading: &Reading, score: &Score) -> String {
    let found = match reading.times {
        Some(1) => "occurred once before".into(),
        Some(times @ 2..) => format!("occurred {times} times before"),
        _ if reading.repeated * 2.0 > reading.letters => "mostly wording that occurred twice before".into(),
        _ if reading.news > 0.0 => format!("{:.0} letters of new words", reading.news),
        _ => "no new words".into(),
    };
    if score.is_wanted(reading, &Params::DEFAULT) { found + ", as the task calls for" } else { found }
}
