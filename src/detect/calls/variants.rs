//! Finds a call that is an earlier one in disguise: reworded, grown, or with the next number in it.
//!
//! Similar calls are no evidence by themselves, since most batch work looks like that. A variant also gets
//! an answer that the earlier call got.

use std::collections::VecDeque;

use hashlink::LruCache;
use xxhash_rust::xxh3::xxh3_64;

use super::tool::{Effect, ToolKind};
use super::{Answer, Call, Novelty};
use crate::detect::recent::Recent;
use crate::detect::words::{Vocabulary, hash_all, is_number, mix, words};

const CALLS_KEPT: usize = 4;
const SERIES_KEPT: usize = 64;
/// A call of this many words is a script. Batch work would loop inside it rather than send it again.
const SCRIPT_WORDS: usize = 40;
/// A series with this many different answers has been paging through something.
const PAGES: u32 = 3;
/// A question or an answer of this many different words is prose.
const PROSE_WORDS: usize = 10;
/// One word that a question has not had before may be its subject, or a synonym.
const FEW_WORDS: usize = 2;

/// Calls that are equal apart from their numbers.
#[derive(Clone, Copy, Debug, Default)]
struct NumberedCalls {
    answers: u32,
    longest_answer: usize,
    /// The names in the latest call, digits included.
    names: u64,
}

#[derive(Debug)]
pub(super) struct Variants {
    /// Ways to recognise a call, each mixed with an answer that it got.
    heard: Recent<896>,
    /// The text of the latest calls, and their tool mixed with their answer.
    latest: VecDeque<(String, u64)>,
    series: LruCache<u64, NumberedCalls>,
    delegated: Vocabulary,
}

impl Default for Variants {
    fn default() -> Self {
        let (heard, latest, delegated) = Default::default();
        Self { heard, latest, series: LruCache::new(SERIES_KEPT), delegated }
    }
}

impl Variants {
    /// Remembers a call that did not fail, and tells what kind of variant it is, if any.
    pub(super) fn judge(&mut self, call: &Call, answer: &Answer) -> Option<Novelty> {
        // A long answer hardly consists of quotations, and costs more to split into words.
        let gist = if answer.masked.len() <= 4096 { answer.gist(call) } else { Some(answer.hash) };
        let heard = mix(call.tool, gist.unwrap_or(0));
        let is_reworded = self.is_rearranged(call, heard) | self.has_grown(call, heard);
        let renumbered = self.renumbered(call, answer, heard);
        let restated = if call.delegates() { self.restated(call, answer) } else { None };
        // All that `node -e "console.log('word')"` brings is the model's own word.
        let is_code = matches!(call.kind, ToolKind::Shell | ToolKind::Program);
        let only_echoes = gist.is_none() && is_code && call.text.contains(['\'', '"', '`']);
        let echo = (only_echoes && call.effect == Effect::MayChange).then_some(Novelty::Slight);
        is_reworded.then_some(Novelty::Reworded).or(renumbered).or(restated).or(echo)
    }

    /// Takes what another agent reports, and tells whether it has words that no task or report had.
    pub(super) fn report(&mut self, text: &str) -> bool {
        self.delegated.add(text).words.new > 0
    }

    /// Whether the call has the words of an earlier one, in any order, or differs only in what does nothing.
    fn is_rearranged(&mut self, call: &Call, heard: u64) -> bool {
        let is_code = matches!(call.kind, ToolKind::Shell | ToolKind::Program);
        let lines = call.text.lines().map(|line| if is_code { without_comment(line) } else { line });
        // `click 3 7` is not `click 7 3`: numbers keep their order.
        let (numbers, mut others): (Vec<_>, Vec<_>) = lines.flat_map(words).partition(|word| is_number(word));
        others.sort_unstable();
        others.dedup();
        let has_words = others.len() > 1;
        let bag = has_words.then(|| hash_all(others.into_iter().chain(numbers)));
        [bag, call.core].into_iter().flatten().filter(|&key| !self.heard.insert(mix(key, heard))).count() > 0
    }

    /// Whether the call is one of the latest with something put in at one place.
    fn has_grown(&mut self, call: &Call, heard: u64) -> bool {
        let new = call.text.as_bytes();
        let has_grown = self.latest.iter().any(|(old, answer)| {
            let old = old.as_bytes();
            let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
            // `item 1` does not grow into `item 10`.
            let has_word = || {
                new[start..new.len() - (old.len() - start)].iter().any(|byte| !byte.is_ascii_alphanumeric())
            };
            *answer == heard && new.len() > old.len() && new.ends_with(&old[start..]) && has_word()
        });
        self.latest.push_front((call.text.clone(), heard));
        self.latest.truncate(CALLS_KEPT);
        has_grown
    }

    fn renumbered(&mut self, call: &Call, answer: &Answer, heard: u64) -> Option<Novelty> {
        let key = series_of(call);
        let is_heard = !self.heard.insert(mix(key, heard));
        let mut series = self.series.remove(&key).unwrap_or_default();
        series.answers += u32::from(!is_heard);
        series.longest_answer = series.longest_answer.max(answer.masked.len());
        let names = names_in(call);
        let has_same_names = std::mem::replace(&mut series.names, names) == names;
        self.series.insert(key, series);
        if !is_heard {
            return None;
        }
        let is_script = words(&call.text).nth(SCRIPT_WORDS).is_some();
        let has_dried_up =
            series.answers >= PAGES && (is_script || answer.masked.len() * 4 < series.longest_answer);
        let is_empty_list = answer.is_acknowledgement() && answer.masked.contains("[]");
        if has_dried_up || (call.effect == Effect::Reads && answer.is_silent() && has_same_names) {
            Some(Novelty::PastTheEnd)
        } else {
            (is_script || is_empty_list).then_some(Novelty::Slight)
        }
    }

    /// Judges work for another agent by its words, since neither a task nor a report is ever the same twice.
    fn restated(&mut self, call: &Call, answer: &Answer) -> Option<Novelty> {
        let asked = self.delegated.add(&call.text).words;
        if answer.started.is_some() {
            // The report that comes later will tell.
            return (asked.new == 0).then_some(Novelty::Undecided);
        }
        let told = self.delegated.add(&answer.masked).words;
        let is_old_news = told.new == 0 && told.total >= PROSE_WORDS;
        let is_form_letter = answer.gist(call).is_some_and(|gist| !self.heard.insert(gist));
        match asked.new {
            0 if is_old_news => Some(Novelty::Reworded),
            1..=FEW_WORDS if is_old_news && !is_form_letter => Some(Novelty::Undecided),
            _ => None,
        }
    }
}

/// Equal for calls that differ only in their digits, or in parts of a command which do nothing.
pub(super) fn series_of(call: &Call) -> u64 {
    let parts = call.text.split(|c: char| c.is_ascii_digit()).filter(|part| !part.is_empty());
    parts.fold(call.tool, |hash, part| mix(hash, xxh3_64(part.as_bytes())))
}

/// A hash of the file names in a call. Another number in `logs/run17.txt` is another file, not another page.
fn names_in(call: &Call) -> u64 {
    let is_name = |word: &&str| word.contains(['/', '.', '_']) && word.contains(char::is_alphabetic);
    hash_all(call.text.split_whitespace().filter(is_name))
}

/// A line of a script up to its comment.
fn without_comment(line: &str) -> &str {
    let is_start = |&(at, _): &(usize, &str)| at == 0 || line[..at].ends_with([' ', '\t']);
    let start = |mark| line.match_indices(mark).find(is_start).map(|(at, _)| at);
    &line[..[start("# "), start("// "), start("/* ")].into_iter().flatten().min().unwrap_or(line.len())]
}
