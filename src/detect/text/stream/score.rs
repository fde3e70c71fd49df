//! Adds up the evidence for a loop.

use super::Evidence;
use super::form::Form;
use super::laps::Step;
use super::novelty::Reading;

/// The score that gives a verdict.
const LIMIT: f32 = 500.0;
/// The share of the limit that echoes and second copies can reach: only laps give a verdict.
const SUSPICION: f32 = 0.9;
/// No verdict falls before this many units have been repeated.
const FLOOR: f32 = 520.0;
/// The units of remixed prose, with no progress between, that give a verdict by themselves.
const REMIXED: f32 = 3000.0;

// What a letter's worth of each step adds to the score.
const ECHO: f32 = 0.5;
const LAP: f32 = 2.25;
const SPIN: f32 = 3.0;
const NEW_ROW: f32 = -0.1;
/// What each new word adds.
const NEW_WORD: f32 = -20.0;
/// The share of the score that is left after a known template comes in a new order.
const REORDERING: f32 = 0.5;
/// The share of its evidence that a lap keeps when it counts upwards, as a search or a list of results does.
const COUNTING: f32 = 0.16;

/// The share of its evidence that each form keeps.
fn share(form: Form) -> f32 {
    match form {
        Form::Prose => 1.0,
        Form::Item | Form::Formula => 0.5,
        Form::Code | Form::Drawing => 0.11,
        Form::Data => 0.0125,
    }
}

/// The evidence so far.
#[derive(Debug)]
pub(super) struct Score {
    /// Scales every limit.
    strictness: f32,
    /// Rises on repeated prose and falls on new rows, so it outlasts the small changes of near-duplicates.
    prose: f32,
    /// Rises on laps of structure. Any new row clears it.
    structure: f32,
    /// Units repeated since `prose` last fell to zero.
    repeated: usize,
    /// Units remixed since the last progress, less those of other new rows.
    remixed: usize,
}

impl Score {
    pub(super) fn new(evidence: Evidence) -> Self {
        let strictness = match evidence {
            Evidence::Less => 0.7,
            Evidence::Normal => 1.0,
            Evidence::More => 2.0,
        };
        Self { strictness, prose: 0.0, structure: 0.0, repeated: 0, remixed: 0 }
    }

    /// Adds a row, and tells whether the evidence now suffices.
    pub(super) fn add(&mut self, reading: &Reading, step: Step, is_counting: bool) -> bool {
        let evidence = reading.weight as f32 * share(reading.form) * if is_counting { COUNTING } else { 1.0 };
        match step {
            Step::Progress => self.move_on(reading, 0),
            Step::Rewording => self.move_on(reading, self.remixed.saturating_sub(reading.length)),
            Step::Remix => {
                self.move_on(reading, self.remixed + reading.length);
                return self.remixed as f32 >= REMIXED * self.strictness;
            }
            Step::Reordering => self.prose *= REORDERING,
            Step::Boilerplate => (self.prose, self.repeated) = (0.0, 0),
            Step::Neutral => self.suspect(reading, 0.0),
            Step::Echo => self.suspect(reading, ECHO * evidence),
            Step::Copy => self.suspect(reading, LAP * evidence),
            Step::Spin if !is_counting => return self.convict(reading, SPIN * evidence),
            Step::Spin | Step::Lap => return self.convict(reading, LAP * evidence),
        }
        false
    }

    fn move_on(&mut self, reading: &Reading, remixed: usize) {
        let relief = NEW_ROW * reading.weight as f32 + NEW_WORD * reading.new_words as f32;
        self.prose = (self.prose + relief).max(0.0);
        (self.structure, self.remixed) = (0.0, remixed);
        if self.prose == 0.0 {
            self.repeated = 0;
        }
    }

    fn suspect(&mut self, reading: &Reading, evidence: f32) {
        self.repeated += reading.length;
        if !reading.form.is_structure() {
            self.prose = (self.prose + evidence).min(SUSPICION * LIMIT * self.strictness).max(self.prose);
        }
    }

    fn convict(&mut self, reading: &Reading, evidence: f32) -> bool {
        self.repeated += reading.length;
        let score = if reading.form.is_structure() { &mut self.structure } else { &mut self.prose };
        *score += evidence;
        *score >= LIMIT * self.strictness && self.repeated as f32 >= FLOOR * self.strictness
    }
}
