//! What a call is worth, given what is new in it and in its result. Every weight of the detector is here.

use super::answer::{Asked, Told};
use super::call::{Call, Effect, ToolKind};
use super::figures::Movement;
use crate::detect::novelty::Share;

/// A result of fewer words than this says "done", "no" or "nothing there".
const BRIEF_WORDS: u32 = 16;
const SCRIPT_WORDS: u32 = 40;

/// What a call adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Novelty {
    /// Progress.
    New,
    /// An action that has not been taken before, of which the result tells no more than that it worked.
    Action,
    /// No evidence either way: it was asked for, or it is the next item of a list.
    Neutral,
    /// Only a number grows, or one name changes, with no end in sight.
    Creeping,
    /// Only a counter or a handle differs.
    Drifting,
    /// Reasonable, but it learns nothing: one more empty search, or the same check after an edit.
    Slight,
    /// Mostly what was asked or heard before.
    Similar,
    /// The same in other words or numbers.
    Reworded,
    /// Nothing at all.
    Stale,
}

/// Why calls that differ bring nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Stall {
    OldAnswers,
    SameFailure,
    Rewording,
    NoOps,
}

impl Novelty {
    /// Whether the work has moved on.
    pub fn is_progress(self) -> bool {
        matches!(self, Self::New | Self::Action)
    }

    /// What it counts for, where an exact repeat counts 1.
    pub(super) fn cost(self) -> f32 {
        match self {
            Self::New | Self::Action | Self::Neutral => 0.0,
            Self::Creeping => 1.0 / 50.0,
            Self::Drifting => 1.0 / 20.0,
            Self::Slight => 1.0 / 6.0,
            Self::Similar => 0.4,
            Self::Reworded => 0.85,
            Self::Stale => 1.0,
        }
    }
}

/// What is known of a finished call.
pub(super) struct Evidence<'a> {
    pub(super) call: &'a Call,
    pub(super) told: &'a Told,
    pub(super) failed: bool,
    /// How the result's numbers differ from those of the call's last run, or else of the last result like it.
    pub(super) movement: Movement,
    /// Whether what the call sees may change by itself.
    pub(super) sees_change: bool,
}

/// How a call's result compares with those of its earlier runs.
pub(super) struct Rerun {
    pub(super) is_new_result: bool,
    pub(super) is_new_wording: bool,
    /// Whether something has happened since its last run that gives a reason for this one.
    pub(super) has_reason: bool,
}

/// How far `news` goes towards what a text of `total` words needs to be new: `share` of it, within `bounds`.
fn towards(news: f32, total: u32, share: f32, [least, most]: [f32; 2]) -> f32 {
    news / (total as f32 * share).clamp(least.min(total.max(1) as f32), most)
}

/// Whether a message or a report says something that the earlier ones did not.
pub(super) fn says_more(share: Share) -> bool {
    towards(share.as_prose(), share.total, 0.25, [1.0, 20.0]) >= 1.0 || share.is_next_item()
}

impl Evidence<'_> {
    /// 1 or more if the result is news by itself. A failure needs more than one word, which may be a name
    /// that it has made up.
    fn news(&self) -> f32 {
        let share = self.told.share;
        match self.call.kind {
            // It quotes the file.
            ToolKind::Editor if self.call.effect == Effect::Writes && !self.failed => 0.0,
            ToolKind::Delegate => towards(share.as_prose(), share.total, 0.25, [1.0, 20.0]),
            _ => towards(share.as_code(), share.total, 0.15, [if self.failed { 3.0 } else { 1.0 }, 12.0]),
        }
    }

    pub(super) fn is_brief(&self) -> bool {
        self.told.share.total < BRIEF_WORDS
    }

    /// Whether the result is a measurement with a new value.
    fn is_new_figure(&self) -> bool {
        !self.failed
            && self.movement != Movement::Counts
            && self.told.share.figures * 12 >= self.told.share.total.max(1)
    }

    pub(super) fn stall(&self, is_rerun: bool) -> Stall {
        match self.call.effect {
            Effect::Nothing => Stall::NoOps,
            _ if self.failed => Stall::SameFailure,
            Effect::MayChange | Effect::Writes if !is_rerun && self.is_brief() => Stall::Rewording,
            _ => Stall::OldAnswers,
        }
    }

    /// The worth of a call that has been made before.
    pub(super) fn of_rerun(&self, rerun: &Rerun) -> Novelty {
        let (call, share) = (self.call, self.told.share);
        let (acts, only_writes) =
            (call.effect > Effect::Reads, call.effect == Effect::Writes && !call.sees_outside);
        let checked_again = if self.failed || only_writes { Novelty::Similar } else { Novelty::Slight };
        if !rerun.is_new_result || only_writes && !rerun.is_new_wording {
            return if rerun.has_reason { checked_again } else { Novelty::Stale };
        }
        if self.movement == Movement::Advances {
            return Novelty::New;
        }
        if rerun.is_new_wording {
            return match () {
                () if self.news() >= 1.0 || rerun.has_reason && call.kind != ToolKind::Delegate => {
                    Novelty::New
                }
                () if self.failed || only_writes || call.kind == ToolKind::Delegate => Novelty::Reworded,
                // The memory drops a phrase now and then.
                () if share.rephrased > share.total / 200 => Novelty::New,
                () if share.fresh > 0 => Novelty::Creeping,
                () => Novelty::Drifting,
            };
        }
        // A number that is all that a command prints is what it was run for.
        let may_move = self.sees_change || call.kind == ToolKind::Shell && share.total <= 4;
        match self.movement {
            _ if self.failed && rerun.has_reason => checked_again,
            _ if self.failed => Novelty::Stale,
            Movement::Jumps | Movement::Grows if rerun.has_reason => Novelty::New,
            Movement::Counts if rerun.has_reason && !acts => Novelty::New,
            Movement::Grows if may_move || self.is_brief() => Novelty::Creeping,
            Movement::Grows => Novelty::Slight,
            Movement::Renames | Movement::Counts | Movement::Jumps if may_move => Novelty::Drifting,
            Movement::Reissues if call.kind == ToolKind::Viewer => Novelty::Drifting,
            // After a change, a duration may be the measurement.
            Movement::Still if rerun.has_reason => Novelty::Creeping,
            _ if rerun.has_reason => checked_again,
            _ => Novelty::Stale,
        }
    }

    /// The worth of a call that is made for the first time.
    pub(super) fn of_first_run(&self, asked: &Asked) -> Novelty {
        let (call, share) = (self.call, self.told.share);
        let has_new_words = asked.has_new_name || asked.text.fresh > 0;
        // All that `node -e "console.log('done')"` brings is the model's own words.
        let only_talks = call.effect == Effect::MayChange
            && matches!(call.kind, ToolKind::Shell | ToolKind::Program)
            && share.quoted > share.total * 4
            && call.spelling.contains(['\'', '"']);
        match call.effect {
            Effect::Nothing if has_new_words => Novelty::Similar,
            Effect::Nothing => Novelty::Stale,
            _ if self.news() >= 1.0 => Novelty::New,
            // `grep` exits with 1 when it finds nothing.
            _ if self.failed && (call.effect != Effect::Reads || share.total > 0) => self.of_failure(asked),
            _ if call.kind != ToolKind::Editor && self.is_new_figure() && !asked.has_handle => Novelty::New,
            Effect::Reads if asked.is_new_path => Novelty::New,
            Effect::Reads => self.of_look(asked, has_new_words),
            _ if only_talks && !asked.is_listed => Novelty::Similar,
            _ => self.of_action(asked),
        }
    }

    fn of_failure(&self, asked: &Asked) -> Novelty {
        match () {
            // An edit and a test in one command: the edit may have landed, though the test still fails.
            () if self.call.effect == Effect::Writes && self.call.sees_outside && !self.is_brief() => {
                Novelty::Slight
            }
            () if self.news() >= 0.5 || asked.is_listed => Novelty::Similar,
            () if self.told.is_at_hand => Novelty::Stale,
            () => Novelty::Reworded,
        }
    }

    fn of_look(&self, asked: &Asked, has_new_words: bool) -> Novelty {
        match () {
            () if asked.is_listed && self.is_brief() => Novelty::Neutral,
            () if self.news() >= 0.5 || !self.told.is_at_hand && !self.is_brief() => Novelty::Slight,
            () if has_new_words && (self.is_brief() || asked.is_listed) => Novelty::Slight,
            () if self.is_brief() && !asked.is_renumbered => Novelty::Similar,
            () if self.is_brief() || self.news() > 0.0 => Novelty::Reworded,
            () => Novelty::Stale,
        }
    }

    /// An action is judged by its arguments, since its result may well be the same receipt each time.
    fn of_action(&self, asked: &Asked) -> Novelty {
        let (call, text) = (self.call, asked.text);
        let (runs_code, writes) =
            (matches!(call.kind, ToolKind::Shell | ToolKind::Program), call.effect == Effect::Writes);
        let news = match (runs_code || writes) && !(call.saves && asked.overwrites) {
            true => towards(text.as_code(), text.total, 0.1, [1.0, 12.0]),
            false => towards(text.as_prose(), text.total, 0.25, [1.0, 20.0]),
        };
        // Batch work would loop inside a script, and not send it again for each item.
        let is_script = runs_code && !writes && text.total >= SCRIPT_WORDS;
        let is_old_answer = runs_code && !writes && !self.is_brief();
        let is_next_item =
            text.is_next_item() && !(call.saves && asked.overwrites) && !is_script || asked.is_listed;
        // The same file in each of several folders, such as a licence, is ordinary work.
        let is_copy =
            call.saves && !asked.has_other_text && text.total >= BRIEF_WORDS / 2 && asked.is_new_file_name;
        match () {
            () if is_old_answer && asked.is_listed => Novelty::Neutral,
            () if is_old_answer && (news >= 1.0 || is_next_item || !self.told.is_at_hand) => Novelty::Slight,
            () if is_copy && !asked.is_listed => Novelty::Similar,
            () if news >= 1.0 || asked.has_new_name || is_next_item => Novelty::Action,
            () if asked.has_handle && !(asked.has_text && self.movement == Movement::Counts) => {
                Novelty::Drifting
            }
            () if is_old_answer || is_script || call.saves && asked.overwrites => Novelty::Reworded,
            () if runs_code => Novelty::Creeping,
            () if call.saves && !asked.is_renumbered && !asked.is_new_path => Novelty::Similar,
            () if asked.has_other_text && writes && !asked.overwrites => Novelty::Creeping,
            () if asked.has_other_text
                && (writes || asked.is_renumbered && call.kind == ToolKind::Delegate) =>
            {
                Novelty::Slight
            }
            () if asked.has_other_text && (news >= 0.5 || asked.is_renumbered) => Novelty::Similar,
            () if asked.has_other_text || asked.is_renumbered && (asked.has_text || writes) => {
                Novelty::Reworded
            }
            () => Novelty::Creeping,
        }
    }
}
