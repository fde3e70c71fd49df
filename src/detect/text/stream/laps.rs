//! Follows the rows of a stream, and tells progress from going round.

use super::counters::Counter;
use super::form::Form;
use super::memory::{Memory, mix};
use super::novelty::Reading;
use super::phrases::Phrases;
use super::rows::Row;

/// A row lighter than this is a turn of phrase, which may well come back between new rows.
const IDIOM: usize = 30;
/// How often a word and its index, such as `Day 17`, may stand in succession before they count.
const INDEXED: usize = 400;
/// From this many laps, a row spins.
const SPINNING: u8 = 11;
/// How often in a row one row must have followed progress to be boilerplate.
const LEADS: u8 = 3;

/// How a row stands to the rows before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// A new row that has a new word or value, or is a title or data.
    Progress,
    /// A new row of known words.
    Rewording,
    /// A new sentence of phrases that have all stood since the last progress.
    Remix,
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
    Lap,
    /// A lap of a row that has gone round a dozen times, or of text that runs on in known phrases.
    Spin,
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
    /// How many rows just before this one had its template.
    in_succession: usize,
    /// How many rows back the passage stands that is being copied, or 0.
    copy_lag: u32,
    /// The number of this row.
    row: u32,
    progress_at: u32,
    /// The last row that had never stood before.
    new_row_at: u32,
    /// The last row that had not stood since the last progress.
    change_at: u32,
    /// The last row that was known but for a counter that is more than a label.
    counted_at: Option<u32>,
}

impl Laps {
    /// The step that a row takes, and whether the text has counted upwards since the row last stood.
    pub(super) fn step(&mut self, row: &Row, reading: &Reading) -> (Step, bool) {
        self.row = self.row.wrapping_add(1);
        let (seen, is_renumbered) = self.recall(reading);
        let is_in_order = self.follows_as_before(reading.template);
        if is_renumbered && (reading.counter == Some(Counter::Subject) || self.in_succession > 0) {
            self.counted_at = Some(self.row);
        }
        let is_counting =
            self.counted_at.is_some_and(|at| at == self.row || seen.times > 0 && self.is_since(at, seen.at));

        let is_new = seen.times == 0;
        let moves_on = is_new && is_progress(reading);
        if moves_on {
            self.progress_at = self.row;
        }
        let may_remix = is_new && !moves_on && reading.is_plain_sentence;
        let has_known_phrases = (may_remix || reading.is_shapeless && reading.form != Form::Data)
            && self.phrases.are_known(row, self.progress_at, reading.counter.is_some());
        let is_index = (is_new || is_renumbered) && reading.counter == Some(Counter::Index);
        let is_on_request = (1..times_on_request(reading)).contains(&self.in_succession);
        let is_copying = self.follow_copy(seen, is_in_order);

        let step = match () {
            _ if moves_on => Step::Progress,
            _ if has_known_phrases && reading.is_shapeless => Step::Spin,
            _ if has_known_phrases => Step::Remix,
            _ if is_index && self.in_succession < INDEXED => Step::Neutral,
            _ if is_new => Step::Rewording,
            _ if seen.leads >= LEADS && self.row.wrapping_sub(self.progress_at) == 1 => Step::Boilerplate,
            _ if is_on_request => Step::Neutral,
            _ if is_renumbered && is_in_order == Some(false) => Step::Reordering,
            _ if is_renumbered && is_in_order.is_none() => Step::Echo,
            _ => self.repeat(seen, reading, is_copying),
        };
        if step != Step::Spin && (is_new || !self.is_since(seen.at, self.progress_at)) {
            self.change_at = self.row;
        }
        if matches!(step, Step::Progress | Step::Rewording | Step::Remix) {
            self.new_row_at = self.row;
        }
        (step, is_counting)
    }

    /// What was known of the row, and whether that is of its template only, because its number is new.
    fn recall(&mut self, reading: &Reading) -> (Seen, bool) {
        let text = self.visit(reading.text);
        let template = if reading.template == reading.text { text } else { self.visit(reading.template) };
        // In structure a rising number is a row's id, so there the row is new.
        let is_templated = !reading.form.is_structure()
            && template.times > text.times
            && (text.times == 0 || reading.counter == Some(Counter::Label));
        if is_templated { (template, text.times == 0) } else { (text, false) }
    }

    /// Whether the row is part of a passage's second copy. A passage may repeat a row within itself, and such a
    /// row stands for the third time while the passage stands only for the second.
    fn follow_copy(&mut self, seen: Seen, is_in_order: Option<bool>) -> bool {
        let lag = self.row.wrapping_sub(seen.at);
        self.copy_lag = match seen.times {
            0 => 0,
            1 => lag,
            _ if is_in_order == Some(true) && lag < self.copy_lag => self.copy_lag,
            _ => 0,
        };
        self.copy_lag > 0
    }

    /// The more naturally a row comes back, the less it takes to break its lap.
    fn repeat(&self, seen: Seen, reading: &Reading, is_copying: bool) -> Step {
        let barrier = match reading.form.is_structure() {
            true => self.new_row_at,
            false if reading.weight < IDIOM => self.change_at,
            false => self.progress_at,
        };
        match () {
            _ if !self.is_since(seen.at, barrier) => Step::Echo,
            _ if seen.times == 1 || is_copying && !reading.form.is_structure() => Step::Copy,
            _ if seen.laps >= SPINNING => Step::Spin,
            _ => Step::Lap,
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
        Form::Code | Form::Formula
            if reading.counter.is_some() && (reading.has_new_number || reading.is_shapeless) =>
        {
            true
        }
        _ => reading.new_words > 0 || reading.is_title,
    }
}

/// How often a row may stand in succession before it counts: people do ask for a line a dozen times, or twenty.
fn times_on_request(reading: &Reading) -> usize {
    match () {
        _ if reading.is_shapeless || reading.counter == Some(Counter::Subject) => 0,
        _ if reading.form.is_structure() || reading.weight > 60 => 12,
        _ => 20,
    }
}
