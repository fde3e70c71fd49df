//! The evidence for a verdict, in a form that a person can read.

use serde::Serialize;

use super::{Leeway, Piece, ReplyDetector};
use crate::quote::{masked_part, one_line};

/// The steps shown before the onset, from the onset on, and up to the verdict.
const BEFORE: usize = 4;
const FIRST: usize = 16;
const LAST: usize = 20;
const QUOTED: usize = 60;
/// A step ends with its line, or after so many characters.
const LONGEST_STEP: usize = 200;

/// Why a text was cut.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    /// The verdict in one line.
    pub reason: String,
    /// At most 40 steps, in order: those around the onset, and those up to the verdict.
    pub steps: Vec<TraceStep>,
}

/// One line, and the evidence after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TraceStep {
    /// How many steps before this one are left out.
    pub skipped: usize,
    /// Where it starts in the channel.
    pub offset: usize,
    /// How it begins, on one line and safe to print.
    pub text: String,
    /// What the measure that is nearest to its limit finds, in a few words of English.
    pub finding: String,
    /// How near that is, as a percentage.
    pub percent: u32,
}

/// Judges the `pieces` of one channel as a [`ReplyDetector`] does, and gives the evidence if there is a verdict.
pub fn explain(pieces: &[Piece], leeway: Leeway) -> Option<Explanation> {
    let mut detector = ReplyDetector::new(leeway);
    let verdict = pieces.iter().find_map(|&piece| detector.push(piece))?;
    let text: Vec<u16> = pieces.iter().flat_map(|piece| piece.units).copied().collect();
    let (mut detector, mut end, mut lines) = (ReplyDetector::new(leeway), 0, Vec::new());
    let first = verdict.onset.saturating_sub(BEFORE * LONGEST_STEP);
    for call in pieces.chunk_by(|one, next| one.call == next.call) {
        let units = &text[end..end + call.iter().map(|piece| piece.units.len()).sum::<usize>()];
        for units in units.split_inclusive(|&unit| unit == 0x0a).flat_map(|line| line.chunks(LONGEST_STEP)) {
            let (piece, start) = (Piece { units, is_last: false, ..call[0] }, end);
            end += units.len();
            if start >= verdict.offset {
                continue;
            }
            let has_verdict = detector.push(piece).is_some();
            if end > first && (has_verdict || units != [0x0a]) {
                lines.push((start..end, detector.evidence(&piece)));
            }
        }
    }
    lines.last_mut()?.1 = (100, verdict.finding);
    let onset = lines.partition_point(|(line, _)| line.end <= verdict.onset + 1);
    let gap = onset + FIRST..lines.len().saturating_sub(LAST).max(onset + FIRST);
    let shown = lines.into_iter().enumerate().filter(|(at, _)| at + BEFORE >= onset && !gap.contains(at));
    let steps = shown.map(|(at, (line, (percent, finding)))| TraceStep {
        skipped: if at == gap.end { gap.len() } else { 0 },
        offset: line.start,
        text: one_line(&masked_part(&text, line), QUOTED),
        finding: if percent == 0 { "nothing yet" } else { finding }.into(),
        percent: percent.min(100),
    });
    Some(Explanation { reason: verdict.reason(), steps: steps.collect() })
}
