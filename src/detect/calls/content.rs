//! Judges a call that has not been made before, by what it returned or saved.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::call::Saved;
use super::failure::FailureSign;
use super::tool::Effect;
use super::variants::Variants;
use super::{Answer, Call, Novelty};
use crate::detect::recent::Recent;
use crate::detect::words::{Share, mix};

/// This many refusals in a row may each teach something. After that their wording no longer matters.
const FAIR_REFUSALS: u32 = 10;
/// Shorter files, such as an empty module, are equal for good reasons.
const COPY_BYTES: usize = 40;
/// A text needs this many lines for nine in ten of them to make it a near copy.
const NEAR_COPY_LINES: usize = 20;

#[derive(Debug, Default)]
pub(super) struct Content {
    answers: Recent<3584>,
    lines: Recent<7168>,
    saved_lines: Recent<1792>,
    pub(super) variants: Variants,
    /// Calls in a row that were turned down without running.
    refusals: u32,
    /// Files in a row that were copies or near copies, whatever other calls came between.
    pub(super) copies: u32,
}

impl Content {
    /// What the call adds if it is taken to be a new one. `era` differs whenever an old answer is worth having again.
    pub(super) fn judge(&mut self, call: &Call, answer: &Answer, era: u64) -> Novelty {
        let heard_since_change = !self.answers.insert(mix(era, answer.hash));
        let is_refusal = answer.failure == Some(FailureSign::Flagged)
            || (answer.failure == Some(FailureSign::InWords) && answer.is_brief());
        self.refusals = if is_refusal { self.refusals + 1 } else { 0 };
        match call.effect {
            Effect::Nothing if self.answers.insert(mix(era, call.subject)) => Novelty::Slight,
            Effect::Nothing => Novelty::NoOp,
            _ if answer.failed() => self.of_failure(call, answer, heard_since_change),
            Effect::Reads => self.of_reading(call, answer, era, heard_since_change),
            _ if call.saved.is_some() => {
                call.saved.as_ref().map_or(Novelty::New, |saved| self.of_saving(saved))
            }
            Effect::Writes => Novelty::New,
            Effect::MayChange => {
                let is_old = !self.answers.insert(answer.hash) && !answer.is_acknowledgement();
                self.variants.judge(call, answer).unwrap_or(if is_old {
                    Novelty::Slight
                } else {
                    Novelty::New
                })
            }
        }
    }

    fn of_failure(&mut self, call: &Call, answer: &Answer, heard_since_change: bool) -> Novelty {
        let is_new = self.answers.insert(answer.hash) & self.answers.insert(answer.gist(call).unwrap_or(0));
        match call.effect {
            _ if is_new && self.refusals <= FAIR_REFUSALS => Novelty::New,
            // `grep` exits with 1 when it finds nothing.
            Effect::Reads if answer.is_silent() => Novelty::Slight,
            // An edit and a test in one command: the edit may have landed, though the test still fails.
            Effect::Writes if !answer.is_brief() && answer.failure != Some(FailureSign::Flagged) => {
                Novelty::Slight
            }
            _ if heard_since_change && !answer.is_silent() => Novelty::SameFailure,
            _ => Novelty::SimilarFailure,
        }
    }

    fn of_reading(&mut self, call: &Call, answer: &Answer, era: u64, heard_since_change: bool) -> Novelty {
        let variant = self.variants.judge(call, answer);
        if answer.is_brief() {
            return variant.unwrap_or(if heard_since_change { Novelty::Slight } else { Novelty::New });
        }
        let lines = new_lines(&mut self.lines, mix(era, call.subject), &answer.masked);
        if is_mostly_old(lines) {
            Novelty::Reread
        } else {
            variant.filter(|_| heard_since_change).unwrap_or(Novelty::New)
        }
    }

    fn of_saving(&mut self, saved: &Saved) -> Novelty {
        // The same file in each of several folders, such as a licence, is ordinary work.
        let has_new_name = self.answers.insert(saved.name);
        let is_copy =
            !self.answers.insert(xxh3_64(saved.content.as_bytes())) && saved.content.len() >= COPY_BYTES;
        let lines = new_lines(&mut self.saved_lines, 0, &saved.content);
        let novelty = match has_new_name {
            true if is_copy => Novelty::Copy,
            true if lines.total >= NEAR_COPY_LINES && is_mostly_old(lines) => Novelty::Slight,
            _ => Novelty::New,
        };
        self.copies = if novelty == Novelty::New { 0 } else { self.copies + 1 };
        novelty
    }
}

fn is_mostly_old(lines: Share) -> bool {
    lines.total > 0 && lines.new * 10 <= lines.total
}

/// Remembers the lines of `text` as lines of `subject`.
fn new_lines<const N: usize>(known: &mut Recent<N>, subject: u64, text: &str) -> Share {
    // A remark in brackets, such as which lines are shown, is the tool's and not the file's.
    let is_content = |line: &&str| !(line.is_empty() || line.starts_with('(') && line.ends_with(')'));
    text.split('\n').map(str::trim_ascii).filter(is_content).fold(Share::default(), |share, line| Share {
        new: share.new + usize::from(known.insert(xxh3_64_with_seed(line.as_bytes(), subject))),
        total: share.total + 1,
    })
}
