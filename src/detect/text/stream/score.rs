//! Adds up the evidence for a loop, in four scores that run side by side.

use serde::Serialize;

use super::copy::SecondCopy;
use super::form::Form;
use super::reader::Reading;
use super::{Channel, Evidence, Leeway, Params};
use crate::detect::text::Wanted;

/// The rehash limit grows no further than it does after this many characters.
const LONG_TEXT: usize = 20_000;

/// The rule by which a verdict fell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// A run of known segments has come round on itself.
    Cycle,
    /// The same passages keep coming back, with no new word between.
    Rehash,
    /// Prose has brought too little news.
    StaleProse,
    /// Text of any form has brought too little news for very long.
    StaleOutput,
}

impl Rule {
    /// Every rule. If several are met at once, the first gives the verdict.
    pub const ALL: [Self; 4] = [Self::Cycle, Self::Rehash, Self::StaleProse, Self::StaleOutput];
}

/// Evidence that has built up without a break.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stretch {
    score: f32,
    /// Where it started.
    pub(super) start: usize,
    /// How many more of its letters are in entries of a series than are not.
    pub(super) entries: f32,
}

impl Stretch {
    fn add(&mut self, reading: &Reading, evidence: f32) {
        self.score += evidence;
        self.entries += if reading.is_entry { reading.letters } else { -reading.letters };
        if self.score <= 0.0 {
            self.restart(reading);
        }
    }

    fn restart(&mut self, reading: &Reading) {
        *self = Self { start: reading.end, ..Self::default() };
    }
}

/// The evidence so far.
#[derive(Clone, Debug)]
pub struct Score {
    /// What the preset multiplies the limits by.
    preset: f32,
    doubtful_cuts: u32,
    wanted: Wanted,
    /// How many letters have been excused as wanted.
    excused: f32,
    /// Known segments since the last new one.
    run: Stretch,
    /// The part of `run`'s score, at its end, that repeats the run itself.
    cycling: f32,
    copy: SecondCopy,
    prose: Stretch,
    rehash: Stretch,
    channel: Channel,
    any: Stretch,
}

impl Score {
    /// No evidence yet.
    pub fn new(channel: Channel, leeway: &Leeway) -> Self {
        Self {
            preset: match leeway.evidence {
                Evidence::Less => 0.7,
                Evidence::Normal => 1.0,
                Evidence::More => 2.0,
            },
            doubtful_cuts: leeway.doubtful_cuts,
            wanted: leeway.wanted,
            excused: 0.0,
            run: Stretch::default(),
            cycling: 0.0,
            copy: SecondCopy::default(),
            prose: Stretch::default(),
            rehash: Stretch::default(),
            channel,
            any: Stretch::default(),
        }
    }

    /// Adds a segment, and returns the rule whose evidence now suffices, if one does.
    #[inline]
    pub fn add(&mut self, reading: &Reading, params: &Params) -> Option<Rule> {
        let is_wanted = self.is_wanted(reading, params);
        let counted = if is_wanted { 0.0 } else { 1.0 };
        let (letters, relief) = (reading.letters * counted, reading.news * params.news);
        if is_wanted && reading.news == 0.0 {
            self.excused += reading.letters;
        }

        let weight = if reading.has_label { letters.min(params.numbered) } else { letters };
        match reading.times {
            // Known phrases run together make a new segment, but no new start.
            Some(0) if reading.is_recombined => {}
            Some(0) => {
                self.run.restart(reading);
                self.cycling = 0.0;
            }
            times => {
                let is_cycling = times.is_none() || self.repeats_run(reading);
                self.cycling = if is_cycling { self.cycling + times.map_or(0.0, |_| weight) } else { 0.0 };
                self.run.add(reading, weight);
            }
        }

        let repeated = match reading.form {
            Form::Prose if reading.is_case => reading.repeated * params.repeated_case,
            Form::Prose => reading.repeated,
            _ => 0.0,
        };
        let discount = if reading.opens_topic { params.topic } else { params.segment };
        self.rehash.add(reading, repeated * counted - reading.unseen * params.unseen - discount);
        if self.copy.follow(reading, params) {
            self.rehash.restart(reading);
        }
        if !reading.is_stuck {
            // Boilerplate between new words raises suspicion, but gives no verdict and is not stored up for one.
            let most = self.limit(Rule::Rehash, reading, params) * params.suspicion;
            self.rehash.score = self.rehash.score.min(most);
        }

        let is_prose = matches!(reading.form, Form::Prose | Form::Symbols);
        let characters = (reading.end - reading.start) as f32 * counted;
        let stale = match () {
            () if reading.is_mechanical => letters * params.mechanical,
            // A checklist may differ in one word a line, and gets as many characters in Chinese as in English.
            () if reading.has_fresh_word => characters,
            () => letters,
        };
        self.prose.add(reading, if is_prose { stale } else { 0.0 } - relief);
        self.any.add(reading, characters - relief);

        // Most scores are 0 most of the time, and then their limit need not be worked out.
        Rule::ALL
            .into_iter()
            .find(|&rule| self.stretch(rule).score > 0.0 && self.share(rule, reading, params) >= 1.0)
    }

    /// Whether a known segment last occurred within the current run.
    fn repeats_run(&self, reading: &Reading) -> bool {
        reading.end - reading.distance > self.run.start
    }

    /// Whether the segment is a copy that the task calls for.
    pub(super) fn is_wanted(&self, reading: &Reading, params: &Params) -> bool {
        let is_long_cycle =
            reading.distance as f32 > params.list_cycle && !reading.has_label && self.repeats_run(reading);
        let wanted = if is_long_cycle { self.wanted.without_lists() } else { self.wanted };
        let times = wanted.times(self.channel);
        (1..times).contains(&reading.copies)
            && self.excused < times as f32 * params.item_size.max(wanted.copy_size() as f32)
    }

    /// The share of its limit that a rule's evidence has reached.
    #[inline]
    pub fn share(&self, rule: Rule, reading: &Reading, params: &Params) -> f32 {
        let (score, limit) = (self.stretch(rule).score, self.limit(rule, reading, params));
        match rule {
            // Whatever a draft repeats, its final copy repeats too, so the copy itself is no evidence.
            Rule::Cycle if self.copy.is_under_way(self.run.start, reading, params) => self.cycling / limit,
            Rule::Cycle => (score / limit).min(self.cycling / (score.max(limit) * params.cycle_share)),
            _ => score / limit,
        }
    }

    #[inline]
    fn limit(&self, rule: Rule, reading: &Reading, params: &Params) -> f32 {
        let base = match (rule, reading.form) {
            (Rule::Cycle, Form::Prose) => params.prose_run,
            (Rule::Cycle, Form::Symbols | Form::Code) => params.code_run,
            (Rule::Cycle, Form::Data | Form::Calls) => params.data_run,
            (Rule::Cycle, Form::File) => params.file_run,
            (Rule::Rehash, _) => {
                params.rehash_limit + self.rehash.start.min(LONG_TEXT) as f32 * params.rehash_growth
            }
            (Rule::StaleProse, _) => params.prose_limit,
            (Rule::StaleOutput, _) => params.any_limit,
        };
        let most = if rule == Rule::Cycle { params.longest_run } else { f32::INFINITY };
        let room = (0..self.doubtful_cuts.min(2)).fold(1.0, |room, _| room * params.retry_room);
        ((base * self.preset).min(most) * room).min(params.retry_ceiling.max(base) * self.preset)
    }

    pub(super) fn stretch(&self, rule: Rule) -> Stretch {
        match rule {
            Rule::Cycle => self.run,
            Rule::StaleProse => self.prose,
            Rule::Rehash => self.rehash,
            Rule::StaleOutput => self.any,
        }
    }
}
