//! Learns from the runs of one call which parts of its result change without meaning anything.
//!
//! A result is compared word by word with the call's last few. If only a few words differ, each is either
//! noise (a temporary folder, a seed, a receipt) or news (a count that falls, another test's name). A place
//! that has held noise once is taken to hold noise from then on.

use std::cmp::Ordering;
use std::collections::VecDeque;

use super::answer::ID_DIGITS;
use super::{Answer, Call};
use crate::detect::words::{is_number, looks_random};

const SAMPLES_KEPT: usize = 96;
const BYTES_KEPT: usize = 192 * 1024;
/// A test that is run between an edit and its reversal has two results to tell apart.
const SAMPLES_COMPARED: usize = 3;
const LONGEST_FAILURE: usize = 64 * 1024;
const LONGEST_RECEIPT: usize = 1024;
/// A digest this long names content, such as a commit or a screenshot, and changes only with it.
const DIGEST_DIGITS: usize = 40;
/// A failure that differs in more words than this is another failure.
const DOUBTFUL_WORDS: usize = 2;
const ID_LABELS: &str =
    "id uuid seq receipt ticket token msg message job task req request run session 编号 回执 序号 单号";

/// How a result differs from an earlier one of the same call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Difference {
    /// In noise only.
    Noise,
    /// It is the same failure, apart from a word or a rising count that may or may not matter.
    Doubtful,
    /// In something that matters.
    News,
}

#[derive(Debug)]
struct Sample {
    identity: u64,
    /// The hash that results like this one go by.
    hash: u64,
    failed: bool,
    text: Box<str>,
    /// The words that differed from the sample before, by rising position.
    places: Vec<Place>,
}

#[derive(Clone, Copy, Debug)]
struct Place {
    position: usize,
    is_noise: bool,
    /// Which way a number moved.
    trend: Option<Ordering>,
}

/// Recent failures and receipts, newest first.
#[derive(Debug, Default)]
pub(super) struct Drift {
    samples: VecDeque<Sample>,
    bytes: usize,
}

impl Drift {
    /// Compares `answer` with earlier ones of `identity`. If it differs in noise only, it takes their hash.
    pub(super) fn compare(&mut self, identity: u64, call: &Call, answer: &mut Answer) -> Difference {
        let failed = answer.failed();
        let longest = match () {
            _ if failed => LONGEST_FAILURE,
            // An id that a reader finds was not made by the reading.
            _ if call.only_looks => return Difference::News,
            _ => LONGEST_RECEIPT,
        };
        if answer.masked.len() > longest {
            return Difference::News;
        }
        let earlier = self.samples.iter().enumerate();
        let earlier = earlier.filter(|(_, sample)| sample.identity == identity && sample.failed == failed);
        let nearest = earlier
            .take(SAMPLES_COMPARED)
            .filter_map(|(index, sample)| Some((sample.compare(&answer.masked)?, index)))
            .min_by_key(|((difference, _), _)| *difference);
        let (difference, places) = nearest.map_or((Difference::News, Vec::new()), |(compared, index)| {
            if compared.0 == Difference::Noise {
                answer.hash = self.forget(index).unwrap_or(answer.hash);
            }
            compared
        });

        self.bytes += answer.masked.len();
        let text = answer.masked.as_ref().into();
        self.samples.push_front(Sample { identity, hash: answer.hash, failed, text, places });
        while self.samples.len() > SAMPLES_KEPT || self.bytes > BYTES_KEPT {
            self.forget(self.samples.len() - 1);
        }
        difference
    }

    fn forget(&mut self, index: usize) -> Option<u64> {
        let sample = self.samples.remove(index)?;
        self.bytes -= sample.text.len();
        Some(sample.hash)
    }
}

impl Sample {
    /// How `text` differs and where, if it has the same frame.
    fn compare(&self, text: &str) -> Option<(Difference, Vec<Place>)> {
        if *self.text == *text {
            return Some((Difference::Noise, self.places.clone()));
        }
        let (old, new) = (tokens(&self.text), tokens(text));
        let changed: Vec<_> =
            (0..old.len().min(new.len())).filter(|&at| old[at].word != new[at].word).collect();
        if old.len() != new.len() || changed.is_empty() {
            return None;
        }
        let is_id = |at: usize| old[at].is_random() || new[at].is_random();
        if changed.iter().filter(|&&at| !is_id(at)).count() * 2 > new.len() {
            return None;
        }
        let mut doubtful = Vec::new();
        let mut places = Vec::new();
        let mut worst = Difference::Noise;
        for position in changed {
            let known =
                self.places.binary_search_by_key(&position, |place| place.position).map(|at| self.places[at]);
            let (old, new) = (&old[position], &new[position]);
            let trend = old.value().zip(new.value()).map(|(old, new)| new.cmp(&old));
            let difference = match known.ok() {
                Some(place) if place.is_noise => Difference::Noise,
                known if self.failed => in_failure(old, new, trend, known.and_then(|place| place.trend)),
                _ => in_success(old, new),
            };
            worst = worst.max(difference);
            if difference == Difference::Doubtful && !doubtful.contains(&new.word) {
                doubtful.push(new.word);
            }
            if doubtful.len() > DOUBTFUL_WORDS {
                return None;
            }
            // A count that has risen once is not on its way to zero.
            let trend = trend.max(known.ok().and_then(|place| place.trend));
            places.push(Place { position, is_noise: difference == Difference::Noise, trend });
        }
        Some((worst, places))
    }
}

fn in_failure(old: &Word, new: &Word, trend: Option<Ordering>, last_trend: Option<Ordering>) -> Difference {
    let is_large = old.word.len().max(new.word.len()) >= ID_DIGITS;
    match trend {
        _ if old.is_random() || new.is_random() || new.is_labelled_id() || new.is_folder() => {
            Difference::Noise
        }
        None => Difference::Doubtful,
        Some(_) if new.is_amount() => Difference::News,
        Some(_) if is_large && last_trend.is_some_and(|last| Some(last) != trend) => Difference::Noise,
        // A count that falls cannot fall for ever.
        Some(Ordering::Less) if last_trend != Some(Ordering::Greater) => Difference::News,
        Some(_) if is_large => Difference::Noise,
        Some(_) => Difference::Doubtful,
    }
}

fn in_success(old: &Word, new: &Word) -> Difference {
    let is_id =
        (old.is_random() || new.is_random() || new.is_labelled_id()) && new.word.len() < DIGEST_DIGITS;
    if is_id { Difference::Noise } else { Difference::News }
}

/// A word, with the text around it.
struct Word<'a> {
    before: &'a str,
    word: &'a str,
    after: &'a str,
}

/// Words, with the hyphens and underscores that ids have in them.
fn tokens(text: &str) -> Vec<Word<'_>> {
    let class = |c: char| match c {
        _ if c.is_ascii_alphanumeric() || matches!(c, '-' | '_') => Some(true),
        _ => c.is_alphanumeric().then_some(false),
    };
    let (mut tokens, mut end) = (Vec::new(), 0);
    while let Some((gap, first)) = text[end..].char_indices().find(|&(_, c)| class(c).is_some()) {
        let start = end + gap;
        end = text[start..].find(|c| class(c) != class(first)).map_or(text.len(), |length| start + length);
        tokens.push(Word { before: &text[..start], word: &text[start..end], after: &text[end..] });
    }
    tokens
}

impl Word<'_> {
    /// The number that it is or starts with, as in `137M`.
    fn value(&self) -> Option<u64> {
        self.word.trim_end_matches(|c: char| c.is_ascii_alphabetic()).parse().ok()
    }

    fn is_random(&self) -> bool {
        self.word.split(['-', '_']).any(looks_random)
    }

    /// Whether it has a digit and goes by a word such as "id", before it or as its prefix.
    fn is_labelled_id(&self) -> bool {
        let is_label = |word: &str| {
            ID_LABELS
                .split(' ')
                .any(|id| word.eq_ignore_ascii_case(id) || (!id.is_ascii() && word.ends_with(id)))
        };
        let before = self.before.trim_end_matches(|c| " \"':=#：".contains(c));
        let label = before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or("");
        let prefix = self.word.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("");
        self.word.contains(|c: char| c.is_ascii_digit())
            && !self.is_amount()
            && (is_label(label) || label.ends_with("Id") || is_label(prefix))
    }

    /// Whether it is part of a folder's name, or of a path that calls itself temporary.
    fn is_folder(&self) -> bool {
        let path = self.before.rsplit(char::is_whitespace).next().unwrap_or("").to_ascii_lowercase();
        let is_temporary =
            ["tmp", "temp"].iter().any(|name| path.contains(name) || self.word.starts_with(name));
        let is_numbered =
            self.word.contains(|c: char| c.is_ascii_digit()) && self.after.starts_with(['/', '\\']);
        path.contains(['/', '\\']) && (is_temporary || is_numbered) && !self.before.ends_with(':')
    }

    /// Whether it measures how far something has come: `37%`, `3 of 9`, `3/9`, `137M`, `4096 bytes`.
    fn is_amount(&self) -> bool {
        const UNITS: [&str; 10] = ["%", "/", "of ", "bytes", "kb", "mb", "gb", "kib", "mib", "字节"];
        let after =
            self.after.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit()).trim_start_matches(' ');
        let has_unit =
            |unit: &&str| after.get(..unit.len()).is_some_and(|start| start.eq_ignore_ascii_case(unit));
        let is_in_address = self.before.ends_with([':', '/']);
        self.value().is_some() && !is_in_address && (!is_number(self.word) || UNITS.iter().any(has_unit))
    }
}
