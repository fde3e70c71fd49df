//! What counts on trust: runs that were asked for, and actions whose result does not show their worth.

use hashlink::LruCache;

use super::Novelty;
use super::call::{Call, ToolKind};
use super::reader::Asked;

/// A larger number of runs is a figure of speech, or work for a script: a thousand, with its margin.
const MOST_RUNS: u32 = 1125;
const SERIES_KEPT: usize = 55;
const FAIR_REFUSALS: u32 = 4;
const FAIR_GUESSES: u32 = 200;
const FAIR_CRUMBS: u32 = 1000;

#[derive(Debug, Default)]
pub(super) struct Trust {
    /// The runs of each call that the task asks for, and the runs so far of calls that differ only in numbers.
    requested: Option<(u32, LruCache<u64, u32>)>,
    /// New calls in a row that neither the task nor a result accounts for.
    guesses: u32,
    /// Calls and reports in a row that have got by on one new word or number.
    crumbs: u32,
    /// The tool of the latest call, if nothing is known of it.
    unknown_tool: Option<u64>,
    /// A tool and the injected message that keeps answering it, as when a hand-in is sent back: how often, and
    /// last in which step.
    refusal: ((u64, u64), u32, u32),
}

impl Trust {
    pub(super) fn allow(&mut self, runs: u32) {
        if runs > 0 {
            let (allowed, _) = self.requested.get_or_insert_with(|| (0, LruCache::new(SERIES_KEPT)));
            *allowed = runs.min(MOST_RUNS).max(*allowed);
        }
    }

    pub(super) fn has_runs_left(&self, series: u64, running: u32) -> bool {
        self.requested
            .as_ref()
            .is_some_and(|(allowed, runs)| runs.peek(&series).is_some_and(|runs| runs + running < *allowed))
    }

    /// Counts a run, and tells whether it is a repetition that the task asks for.
    pub(super) fn take_run(&mut self, call: &Call, series: u64) -> bool {
        self.unknown_tool = (call.kind == ToolKind::Other).then_some(call.tool);
        let Some((allowed, runs)) = &mut self.requested else { return false };
        let count = runs.remove(&series).unwrap_or(0) + 1;
        runs.insert(series, count);
        (2..=*allowed).contains(&count)
    }

    /// What comes after every step is a reminder, and no answer.
    pub(super) fn injected(&mut self, wording: u64, step: u32) {
        let Some(tool) = self.unknown_tool.take() else { return };
        let (exchange, count, last_step) = self.refusal;
        let is_again = exchange == (tool, wording) && step > last_step + 1;
        self.refusal = ((tool, wording), if is_again { count + 1 } else { 1 }, step);
    }

    /// The trust in an action ends when the harness keeps refusing it, or after a long series in which only a
    /// name changes that came from nowhere.
    pub(super) fn doubt(&mut self, call: &Call, asked: &Asked, novelty: Novelty) -> Novelty {
        let is_grounded = novelty == Novelty::New || asked.is_listed || asked.text.as_prose() >= 4.0;
        // Another word in a sentence is less likely to be another thing than another path or key is.
        let is_sentence = asked.has_other_text && matches!(call.kind, ToolKind::Other | ToolKind::Delegate);
        self.guesses = if is_grounded { 0 } else { self.guesses + if is_sentence { 5 } else { 1 } };
        let ((tool, _), refusals, _) = self.refusal;
        match novelty {
            Novelty::Action | Novelty::Creeping if tool == call.tool && refusals >= FAIR_REFUSALS => {
                Novelty::Stale
            }
            Novelty::Action | Novelty::Creeping if self.guesses > FAIR_GUESSES => Novelty::Slight,
            _ => novelty,
        }
    }

    /// One new word or number a call may be a queue or a loop, and nothing tells which. So it lasts long, but not for ever.
    pub(super) fn ration(&mut self, is_ample: bool, novelty: Novelty) -> Novelty {
        self.crumbs = if is_ample { 0 } else { self.crumbs + u32::from(novelty <= Novelty::Neutral) };
        if self.crumbs > FAIR_CRUMBS { novelty.max(Novelty::Slight) } else { novelty }
    }
}
