//! Adds up the evidence for a loop. Every weight and limit stands here.

use super::Evidence;
use super::form::Form;
use super::laps::Step;
use super::novelty::Reading;

/// The score that gives a verdict.
const LIMIT: f32 = 500.0;
/// The share of the limit that echoes and second copies can reach: only laps give a verdict.
const SUSPICION: f32 = 0.8;
/// No verdict falls before this many units have been repeated.
const FLOOR: f32 = 520.0;

// What a letter's worth of each step adds.
const ECHO: f32 = 0.5;
const COPY: f32 = 1.5;
const LAP: f32 = 2.25;
const SPIN: f32 = 3.0;
const NEW_ROW: f32 = -0.15;
/// What each new word adds.
const NEW_WORD: f32 = -15.0;
/// The share of the score that is left after a known template comes in a new order.
const REORDERING: f32 = 0.5;
/// The share of its evidence that a lap keeps when it is about a rising number, which may be a search.
const COUNTING: f32 = 0.2;

/// The share of its evidence that each form keeps.
fn share(form: Form) -> f32 {
    match form {
        Form::Prose => 1.0,
        Form::Item => 0.5,
        Form::Drawing => 0.1,
        Form::Code => 0.11,
        Form::Data => 0.0125,
    }
}

/// The evidence so far.
#[derive(Debug)]
pub(super) struct Score {
    strictness: f32,
    /// Rises on repeated prose and falls on new rows, so it outlasts the small changes of near-duplicates.
    prose: f32,
    /// Units repeated since `prose` was last zero.
    repeated: usize,
    /// Rises on laps of structure. Any progress clears it.
    structure: f32,
}

impl Score {
    pub(super) fn new(evidence: Evidence) -> Self {
        let strictness = match evidence {
            Evidence::Less => 0.7,
            Evidence::Normal => 1.0,
            Evidence::More => 2.0,
        };
        Self { strictness, prose: 0.0, repeated: 0, structure: 0.0 }
    }

    /// Adds a row, and tells whether the evidence now suffices.
    pub(super) fn add(&mut self, reading: &Reading, step: Step, is_counting: bool) -> bool {
        let limit = LIMIT * self.strictness;
        let weight = reading.weight as f32;
        let evidence = weight * share(reading.form) * if is_counting { COUNTING } else { 1.0 };
        let rate = match step {
            Step::Progress | Step::Rewording => {
                self.prose = (self.prose + NEW_ROW * weight + NEW_WORD * reading.new_words as f32).max(0.0);
                if self.prose == 0.0 {
                    self.repeated = 0;
                }
                self.structure = 0.0;

                return false;
            }
            Step::Reordering => {
                self.prose *= REORDERING;
                return false;
            }
            Step::Boilerplate => {
                (self.prose, self.repeated) = (0.0, 0);
                return false;
            }
            Step::Neutral => 0.0,
            Step::Echo => ECHO,
            Step::Copy => COPY,
            Step::Lap { is_spinning: true } if !is_counting => SPIN,
            Step::Lap { .. } => LAP,
        };
        self.repeated += reading.length;
        match (step, reading.form.is_structure()) {
            (Step::Lap { .. }, true) => {
                self.structure += rate * evidence;
                self.structure >= limit
            }
            (Step::Lap { .. }, false) => {
                self.prose += rate * evidence;
                self.prose >= limit && self.repeated as f32 >= FLOOR * self.strictness
            }
            (_, true) => false,
            (_, false) => {
                self.prose = (self.prose + rate * evidence).min(SUSPICION * limit).max(self.prose);
                false
            }
        }
    }
}
