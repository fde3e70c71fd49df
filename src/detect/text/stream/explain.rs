//! The evidence for a verdict, in a form that a person can read.

use serde::Serialize;

use super::{Channel, Leeway, StreamDetector};
use crate::quote::one_line_utf16;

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
    let verdict = StreamDetector::new(channel, leeway).push(text)?;
    let text = one_line_utf16(&text[verdict.onset..verdict.offset], 60);
    let step =
        TraceStep { skipped: 0, offset: verdict.onset, text, finding: "repeated".into(), percent: 100 };
    Some(Explanation { reason: verdict.reason(), steps: vec![step] })
}
