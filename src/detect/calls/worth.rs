//! What a call is worth, given how much of it and of its result is new.

use super::call::{Call, Effect, ToolKind};
use super::figures::Movement;
use super::reader::{Asked, Told};

/// A result of fewer words than this says "done", "no" or "nothing there".
const BRIEF_WORDS: u32 = 16;
const SCRIPT_WORDS: u32 = 40;

/// What a call adds, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
use Novelty::{Action, Creeping, Drifting, Neutral, New, Reworded, Similar, Slight, Stale};

impl Novelty {
    /// Whether the work has moved on.
    pub fn is_progress(self) -> bool {
        self <= Action
    }

    /// What it counts for, where an exact repeat counts 1.
    pub(super) fn cost(self) -> f32 {
        [0.0, 0.0, 0.0, 1.0 / 50.0, 1.0 / 20.0, 1.0 / 6.0, 0.4, 0.85, 1.0][self as usize]
    }
}

/// What is known of a finished call.
pub(super) struct Evidence<'a> {
    pub(super) call: &'a Call,
    pub(super) told: &'a Told,
    pub(super) failed: bool,
    /// How the result's numbers differ from those of the call's last run, or else of the last result like it.
    pub(super) movement: Movement,
}

/// How a call's result compares with those of its earlier runs.
pub(super) struct Rerun {
    pub(super) is_new_result: bool,
    pub(super) is_new_wording: bool,
    /// Whether something has happened since its last run that gives a reason for this one.
    pub(super) has_reason: bool,
    /// Whether what the call sees may change by itself.
    pub(super) sees_change: bool,
}

impl Evidence<'_> {
    /// 1 or more if the result is news by itself. A failure needs more than one word, which may be a name
    /// that it has made up.
    fn news(&self) -> f32 {
        let share = self.told.share;
        if self.call.kind == ToolKind::Delegate {
            share.news_as_prose()
        } else {
            share.news_as_data(0.15, if self.failed { 3.0 } else { 1.0 })
        }
    }

    pub(super) fn is_brief(&self) -> bool {
        self.told.share.total < BRIEF_WORDS
    }

    /// A call that has been made before is worth what has changed in its result: its words, or else its numbers.
    pub(super) fn of_rerun(&self, rerun: &Rerun) -> Novelty {
        let (call, has_reason) = (self.call, rerun.has_reason);
        let only_writes = call.effect == Effect::Writes && !call.sees_outside;
        let is_futile = self.failed || only_writes;
        let unchanged = match (has_reason, is_futile) {
            (true, true) => Similar,
            (true, false) => Slight,
            (false, _) => Stale,
        };
        // A number that is all that a command prints is what it was run for.
        let may_move = rerun.sees_change || call.kind == ToolKind::Shell && self.told.share.total <= 4;
        let is_talk = call.kind == ToolKind::Delegate;
        match self.movement {
            _ if !rerun.is_new_result || only_writes && !rerun.is_new_wording => unchanged,
            Movement::Advances => New,
            _ if rerun.is_new_wording && (self.news() >= 1.0 || has_reason && !is_talk) => New,
            _ if rerun.is_new_wording && (is_futile || is_talk) => Reworded,
            _ if rerun.is_new_wording => Creeping,
            _ if self.failed => unchanged,
            Movement::Jumps | Movement::Grows if has_reason => New,
            _ if has_reason => Drifting,
            Movement::Grows if may_move || self.is_brief() => Creeping,
            Movement::Grows => Slight,
            Movement::Renames | Movement::Counts | Movement::Jumps if may_move => Drifting,
            Movement::Reissues if call.kind == ToolKind::Viewer => Drifting,
            _ => Stale,
        }
    }

    /// A call that is made for the first time is worth what its result tells, or else what it does.
    pub(super) fn of_first_run(&self, asked: &Asked) -> Novelty {
        let (call, share) = (self.call, self.told.share);
        let is_measurement = share.figures * 12 >= share.total.max(1) && self.movement != Movement::Counts;
        // All that `node -e "console.log('done')"` brings is the model's own words.
        let only_talks = share.quoted > share.total * 4 && call.spelling.contains(['\'', '"']);
        match call.effect {
            Effect::Nothing if asked.has_new_words() => Similar,
            Effect::Nothing => Stale,
            _ if self.news() >= 1.0 => New,
            // `grep` exits with 1 when it finds nothing.
            _ if self.failed && (call.effect != Effect::Reads || share.total > 0) => self.of_failure(asked),
            _ if is_measurement && call.kind != ToolKind::Editor && !asked.has_handle => New,
            Effect::Reads if asked.is_new_path => New,
            Effect::Reads => self.of_look(asked),
            Effect::MayChange if call.runs_code() && only_talks && !asked.is_listed => Similar,
            Effect::MayChange if call.runs_code() && !self.is_brief() => self.of_look(asked),
            _ => self.of_action(asked),
        }
    }

    fn of_failure(&self, asked: &Asked) -> Novelty {
        match self.call.effect {
            // An edit and a test in one command: the edit may have landed, though the test still fails.
            Effect::Writes if self.call.sees_outside && !self.is_brief() => Slight,
            // Each item of a list may fail, but any word that has been read passes for an item.
            _ if asked.is_listed => Drifting,
            _ if self.news() >= 0.5 => Similar,
            _ if self.told.is_at_hand => Stale,
            _ => Reworded,
        }
    }

    /// A new question that got an old answer.
    fn of_look(&self, asked: &Asked) -> Novelty {
        let is_brief = self.is_brief();
        match self.call.effect {
            effect if asked.is_listed && (is_brief || effect != Effect::Reads) => Neutral,
            // Files have an end, however alike their lines are. So may page after empty page.
            _ if self.told.is_unseen && !self.call.sees_outside && !is_brief => Creeping,
            _ if asked.has_handle && is_brief => Drifting,
            _ if self.news() >= 0.5 || !self.told.is_at_hand && !is_brief => Slight,
            effect if asked.has_new_words() && (is_brief || asked.is_listed || effect != Effect::Reads) => {
                Slight
            }
            _ if is_brief && !asked.is_renumbered => Similar,
            _ if is_brief || self.news() > 0.0 => Reworded,
            _ => Stale,
        }
    }

    /// An action is judged by its arguments, since its result may well be the same receipt each time.
    fn of_action(&self, asked: &Asked) -> Novelty {
        let (call, text) = (self.call, asked.text);
        let (writes, rewrites) = (call.effect == Effect::Writes, call.saves && asked.overwrites);
        let is_code = (call.runs_code() || writes) && !rewrites;
        let news = if is_code { text.news_as_data(0.1, 1.0) } else { text.news_as_prose() };
        // Batch work would loop inside a script, and not send it again for each item.
        let is_redone = rewrites || call.runs_code() && !writes && text.total >= SCRIPT_WORDS;
        // The same file in each of several folders, such as a licence, is ordinary work.
        let is_copy = call.saves && !asked.has_other_text && text.total >= BRIEF_WORDS / 2;
        match call.kind {
            _ if asked.is_listed => Action,
            _ if is_copy && asked.is_new_file_name => Similar,
            _ if news >= 1.0 || asked.has_new_name || text.is_next_item() && !is_redone => Action,
            _ if asked.has_handle && !asked.has_text => Drifting,
            _ if is_redone => Reworded,
            _ if call.runs_code() || writes && asked.has_other_text && !asked.overwrites => Creeping,
            ToolKind::Delegate if asked.has_other_text && asked.is_renumbered => Slight,
            _ if asked.has_other_text || asked.is_renumbered && (asked.has_text || writes) => Reworded,
            _ => Creeping,
        }
    }
}
