//! Follows the rows of a stream, and tells progress from going round.

use super::form::Form;
use super::memory::{Memory, mix};
use super::novelty::{Counter, Reading};
use super::phrases::Phrases;
use super::rows::Row;

/// A row lighter than this is a turn of phrase, which may well come back between new rows.
const IDIOM: usize = 30;
/// How often one row may be written in succession on request.
const DOZEN: usize = 12;
/// How often in a row one row must have followed progress to be boilerplate.
const LEADS: u8 = 3;

/// How a row stands to the rows before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// A new row with a new word or value, a new title, or any new row of structure.
    Progress,
    /// A new row of known words.
    Rewording,
    /// A known template with a new number, in a new order: a list of results.
    Reordering,
    /// A row that is no evidence either way.
    Neutral,
    /// A known row that keeps coming straight after progress: a form is being filled in.
    Boilerplate,
    /// A known row, with progress since it last stood.
    Echo,
    /// A row for the second time, with no progress since the first.
    Copy,
    /// A row for the third time or more, with no progress since it last stood.
    Lap {
        /// Whether it has come round a dozen times so.
        is_spinning: bool,
    },
}

#[derive(Clone, Copy, Debug, Default)]
struct Seen {
    /// The number of the row where it last stood.
    at: u32,
    times: u8,
    /// Times in a row that it came back with no progress between.
    laps: u8,
    /// Times in a row that it stood straight after progress.
    leads: u8,
}

/// The rows seen lately, and how many rows ago the text last moved on.
#[derive(Debug, Default)]
pub(super) struct Laps {
    rows: Memory<Seen, 1024>,
    /// The template that last followed each three.
    successors: Memory<u16, 256>,
    phrases: Phrases,
    templates: [u64; 3],
    in_succession: usize,
    row: u32,
    progress_at: u32,
    /// The last row that had never stood before.
    new_row_at: u32,
    /// The last row that had not stood since the last progress.
    change_at: u32,
    counted_at: Option<u32>,
}

impl Laps {
    /// The step that `reading` takes, and whether a counter has been the subject of a row since it last stood.
    pub(super) fn step(&mut self, row: &Row, reading: &Reading) -> (Step, bool) {
        self.row = self.row.wrapping_add(1);
        let text = self.visit(reading.text);
        let template = if reading.template == reading.text { text } else { self.visit(reading.template) };
        let is_in_order = self.follows_as_before(reading.template);
        // In structure a rising number is a row's id, so there the row is new.
        let is_templated = !reading.form.is_structure()
            && template.times > text.times
            && (text.times == 0 || reading.counter == Some(Counter::Label));
        let seen = if is_templated { template } else { text };
        let is_renumbered = is_templated && text.times == 0;
        if is_renumbered && reading.counter == Some(Counter::Subject) {
            self.counted_at = Some(self.row);
        }
        let is_counting =
            self.counted_at.is_some_and(|at| at == self.row || seen.times > 0 && self.is_since(at, seen.at));

        let moves_on = seen.times == 0 && is_progress(reading);
        if moves_on {
            self.progress_at = self.row;
        }
        let rambles = reading.is_shapeless
            && reading.form != Form::Data
            && self.phrases.are_known(row, self.progress_at, reading.counter.is_some());

        let step = if moves_on {
            Step::Progress
        } else if rambles {
            Step::Lap { is_spinning: true }
        } else if text.times == 0 && reading.counter == Some(Counter::Index) {
            Step::Neutral
        } else if seen.times == 0 {
            Step::Rewording
        } else if seen.leads >= LEADS && self.row.wrapping_sub(self.progress_at) == 1 {
            Step::Boilerplate
        } else if (1..DOZEN).contains(&self.in_succession) && !reading.is_shapeless && !is_counting {
            Step::Neutral
        } else if is_renumbered && is_in_order == Some(false) {
            Step::Reordering
        } else if is_renumbered && is_in_order.is_none() {
            Step::Echo
        } else {
            self.repeat(seen, reading)
        };
        if !rambles && (seen.times == 0 || !self.is_since(seen.at, self.progress_at)) {
            self.change_at = self.row;
        }
        if matches!(step, Step::Progress | Step::Rewording) {
            self.new_row_at = self.row;
        }
        (step, is_counting)
    }

    fn repeat(&self, seen: Seen, reading: &Reading) -> Step {
        let barrier = match reading.form.is_structure() {
            true => self.new_row_at,
            false if reading.weight < IDIOM => self.change_at,
            false => self.progress_at,
        };
        match seen.times {
            _ if !self.is_since(seen.at, barrier) => Step::Echo,
            1 => Step::Copy,
            _ => Step::Lap { is_spinning: usize::from(seen.laps) + 1 >= DOZEN },
        }
    }

    /// Records the row, and returns what was known of it before.
    fn visit(&mut self, hash: u64) -> Seen {
        let since_progress = self.row.wrapping_sub(self.progress_at);
        let seen = self.rows.visit(hash).1;
        let is_lap = seen.times > 0 && self.row.wrapping_sub(seen.at) <= since_progress;
        let laps = if is_lap { seen.laps.saturating_add(1) } else { 0 };
        let leads = if since_progress == 1 { seen.leads.saturating_add(1) } else { 0 };
        std::mem::replace(seen, Seen { leads, at: self.row, times: seen.times.saturating_add(1), laps })
    }

    /// Whether `template` is what followed the last three templates the last time they stood, if they did.
    fn follows_as_before(&mut self, template: u64) -> Option<bool> {
        let [first, second, third] = self.templates;
        self.templates = [second, third, template];
        self.in_succession = if template == third { self.in_succession + 1 } else { 0 };
        let (known, successor) = self.successors.visit(mix(mix(first, second), third));
        let tag = (template >> 48) as u16;
        let before = std::mem::replace(successor, tag);
        known.then_some(before == tag)
    }

    /// Whether row `later` is not before row `earlier`. Row numbers wrap, so their ages are compared.
    fn is_since(&self, later: u32, earlier: u32) -> bool {
        self.row.wrapping_sub(later) <= self.row.wrapping_sub(earlier)
    }
}

/// Whether a row that was not seen before moves the text on.
fn is_progress(reading: &Reading) -> bool {
    match reading.form {
        Form::Data => true,
        _ if reading.is_trifle => false,
        Form::Code if reading.counter.is_some() && (reading.has_new_number || reading.is_shapeless) => true,
        _ => reading.new_words > 0 || reading.is_title,
    }
}
