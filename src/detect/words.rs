//! Splits text into words, and remembers which ones have been used.

use regex::bytes::Regex;
use rustc_hash::{FxBuildHasher, FxHashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::recent::Recent;

/// The bytes of one text that are compared word by word.
pub(super) const COMPARED_BYTES: usize = 16 * 1024;

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// The start of `text`, in at most `bytes`.
pub(super) fn start_of(text: &str, bytes: usize) -> &str {
    let end = (0..=bytes.min(text.len())).rev().find(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

/// Runs of letters and digits. Chinese and Japanese have no spaces, so each of their characters is a word.
pub(super) fn words(mut text: &str) -> impl Iterator<Item = &str> {
    let is_ideograph = |c: char| ('\u{2e80}'..='\u{9fff}').contains(&c);
    std::iter::from_fn(move || {
        let gap = text.bytes().take_while(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric()).count();
        let ascii = text.as_bytes()[gap..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        // Most words are plain ASCII, and need no decoding.
        if text.as_bytes().get(gap + ascii).is_some_and(u8::is_ascii) {
            let word;
            (word, text) = text[gap..].split_at(ascii);
            return Some(word);
        }
        // The common Chinese characters come first, to spare them a search of the Unicode tables.
        text = text[gap..]
            .trim_start_matches(|c: char| !(matches!(c, '一'..='\u{9fff}') || c.is_alphanumeric()));
        let first = text.chars().next()?;
        let ascii = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let end = text[ascii..].find(|c: char| is_ideograph(c) || !c.is_alphanumeric());
        let end = end.map_or(text.len(), |end| ascii + end);
        let (word, rest) = text.split_at(end.max(first.len_utf8()));
        text = rest;
        Some(word)
    })
}

pub(super) fn hash_all<'a>(parts: impl IntoIterator<Item = &'a str>) -> u64 {
    parts.into_iter().fold(0, |hash, part| xxh3_64_with_seed(part.as_bytes(), hash))
}

pub(super) fn mix(one: u64, other: u64) -> u64 {
    xxh3_64([one.to_le_bytes(), other.to_le_bytes()].as_flattened())
}

pub(super) fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `word` looks drawn at random: it changes between letters and digits, or between cases, more
/// often than a name does.
pub(super) fn looks_random(word: &str) -> bool {
    let pairs = || word.as_bytes().windows(2);
    let to_digits = || pairs().filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    let to_capitals =
        || pairs().filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()).count();
    word.len() >= 6 && word.is_ascii() && (to_digits() >= 2 || to_capitals() * 4 > word.len())
}

/// How many of something a text has, and how many of those are new.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Share {
    pub(super) new: usize,
    pub(super) total: usize,
}

impl Share {
    /// Whether at least `count` are new, and they make up at least `percent` of all.
    pub(super) fn reaches(self, count: usize, percent: usize) -> bool {
        self.new >= count && self.new * 100 >= self.total * percent
    }
}

/// What a text adds to a [`Vocabulary`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Addition {
    /// Its distinct words.
    pub(super) words: Share,
    /// Its distinct pairs of adjacent words.
    pub(super) pairs: Share,
}

/// The words of recent texts, whatever their case.
#[derive(Debug, Default)]
pub(super) struct Vocabulary {
    words: Recent<896>,
    pairs: Recent<1792>,
}

impl Vocabulary {
    pub(super) fn add(&mut self, text: &str) -> Addition {
        let text = start_of(text, COMPARED_BYTES).to_lowercase();
        let hashes: Vec<_> =
            words(&text).filter(|word| !looks_random(word)).map(|word| xxh3_64(word.as_bytes())).collect();
        Addition {
            words: remember(&mut self.words, hashes.iter().copied()),
            pairs: remember(&mut self.pairs, hashes.windows(2).map(|pair| mix(pair[0], pair[1]))),
        }
    }
}

fn remember<const N: usize>(known: &mut Recent<N>, hashes: impl Iterator<Item = u64>) -> Share {
    let mut distinct = FxHashSet::with_capacity_and_hasher(hashes.size_hint().0, FxBuildHasher);
    let new = hashes.filter(|&hash| distinct.insert(hash) && known.insert(hash)).count();
    Share { new, total: distinct.len() }
}
