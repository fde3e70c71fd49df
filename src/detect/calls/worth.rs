//! What a call is worth, given how much of it and of its result is new.

use super::call::{Call, Effect, ToolKind};
use super::figures::Movement;
use super::reader::{Asked, Told};

/// A shorter file is a stub, and a longer command a script.
const STUB_WORDS: u32 = 8;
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
    pub(super) fn cost(self) -> f64 {
        [0.0, 0.0, 0.0, 1.0 / 50.0, 1.0 / 20.0, 1.0 / 6.0, 0.4, 0.85, 1.0][self as usize]
    }
}

/// A call that has been made before is worth what has changed in its result: its words, or else its numbers.
/// It `has_reason` if the agent has changed something since, and `sees_change` if the world may have by itself.
pub(super) fn of_rerun(call: &Call, told: &Told, has_reason: bool, sees_change: bool) -> Novelty {
    let unchanged = match has_reason {
        true if told.failed => Similar,
        true => Slight,
        false => Stale,
    };
    // A number that is all that a command prints is what it was run for.
    let may_move = sees_change || call.runs_code() && told.share.total <= 4;
    let is_talk = call.kind == ToolKind::Delegate;
    match told.movement {
        _ if !told.is_new || !told.is_new_wording && call.effect == Effect::Writes && !sees_change => {
            unchanged
        }
        Movement::Advances => New,
        _ if told.is_new_wording && (told.is_news || has_reason && !is_talk) => New,
        _ if told.is_new_wording && (told.failed || is_talk) => Reworded,
        _ if told.is_new_wording => Creeping,
        _ if told.failed => unchanged,
        Movement::Jumps | Movement::Grows if has_reason => New,
        _ if has_reason => Drifting,
        Movement::Grows if may_move || told.is_brief() => Creeping,
        Movement::Grows => Slight,
        Movement::Counts | Movement::Jumps if may_move => Drifting,
        Movement::Reissues if call.kind == ToolKind::Viewer => Drifting,
        _ => Stale,
    }
}

/// A call that is made for the first time is worth what its result tells, or else what it does.
pub(super) fn of_first_run(call: &Call, asked: &Asked, told: &Told) -> Novelty {
    let share = told.share;
    let is_measurement = share.figures * 12 >= share.total.max(1) && told.movement != Movement::Counts;
    // All that `node -e "console.log('done')"` brings is the model's own words.
    let only_talks = share.quoted > share.total * 4 && call.spelling.contains(['\'', '"']);
    // `grep` exits with 1 when it finds nothing.
    let failed = told.failed && (call.effect != Effect::Reads || share.total > 0);
    match call.effect {
        Effect::Nothing if asked.has_new_words() => Similar,
        Effect::Nothing => Stale,
        _ if told.is_news => New,
        // Each item of a list may fail, but any word that has been read passes for an item.
        _ if failed && asked.is_listed => Drifting,
        // An edit and a test in one command: the edit may have landed, though the test still fails.
        Effect::Writes if failed && call.sees_outside => Slight,
        _ if failed && told.is_at_hand => Stale,
        _ if failed => Reworded,
        _ if is_measurement && !asked.has_handle => New,
        Effect::Reads if asked.is_new_path => New,
        Effect::Reads => of_look(call, asked, told),
        Effect::MayChange if call.runs_code() && only_talks && !asked.is_listed => Similar,
        Effect::MayChange if call.runs_code() && !told.is_brief() => of_look(call, asked, told),
        _ => of_action(call, asked),
    }
}

/// A new question that got an old answer.
fn of_look(call: &Call, asked: &Asked, told: &Told) -> Novelty {
    // Many questions get the same "nothing found", and many commands the same receipt.
    let is_usual = told.is_brief() || call.effect != Effect::Reads;
    match told.is_brief() {
        _ if asked.is_listed => Neutral,
        // Files have an end, however alike their lines are. So may page after empty page.
        false if told.is_unseen => Creeping,
        _ if asked.has_handle => Drifting,
        _ if asked.has_new_words() && is_usual => Slight,
        false if told.is_at_hand => Stale,
        false => Slight,
        true if asked.is_renumbered => Reworded,
        true => Similar,
    }
}

/// An action is judged by its arguments, since its result may well be the same receipt each time.
fn of_action(call: &Call, asked: &Asked) -> Novelty {
    let (text, writes) = (asked.text, call.effect == Effect::Writes);
    let is_code = (call.runs_code() || writes) && !asked.rewrites;
    let is_news = if is_code { text.is_news_as_data(0.1, 1.0) } else { text.is_news_as_prose() };
    // Batch work would loop inside a script, and not send it again for each item.
    let is_redone = asked.rewrites || call.runs_code() && !writes && text.total >= SCRIPT_WORDS;
    // The same file in each of several folders, such as a licence, is ordinary work.
    let is_copy = call.saves && text.total >= STUB_WORDS && asked.is_new_file_name;
    match call.kind {
        _ if asked.is_listed => Action,
        _ if is_copy && !asked.has_other_text => Similar,
        _ if is_copy && asked.is_renumbered => Creeping,
        _ if is_news || asked.has_new_name || text.is_next_item() && !is_redone => Action,
        _ if is_redone => Reworded,
        _ if call.runs_code() || writes && asked.has_other_text => Creeping,
        ToolKind::Delegate if asked.has_other_text && asked.is_renumbered => Slight,
        _ if asked.has_other_text || asked.is_renumbered && text.total > 0 => Reworded,
        _ => Creeping,
    }
}
