//! The one measure of progress: how much of a text has not been seen before.

use super::hash::mix;
use super::words::{Form, Word};

/// Fewer new words than this are no list.
pub(super) const SHORTEST_LIST: usize = 5;
/// For so many tasks a list may still be taken up.
const EARLIER_PAGES: u64 = 6;

/// Fingerprints in `8 * BUCKETS` bytes, four to a bucket, of which the least recently used gives way.
/// Forgetting only ever makes something look new, which errs towards leaving work alone.
#[derive(Debug, Default)]
pub(super) struct Memory<const BUCKETS: usize> {
    buckets: Vec<[u16; 4]>,
    /// Goes into every fingerprint, so that all is new again on the next page.
    page: u64,
}

/// What a text adds to a [`Memory`], in words.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Share {
    pub(super) total: u32,
    /// Words that have followed the same two words before.
    pub(super) known: u32,
    /// Words that had never been seen, each counted once.
    pub(super) fresh: u32,
    /// Known words that follow two known words in a new order.
    pub(super) rephrased: u32,
    /// Numbers that are new in their place.
    pub(super) figures: u32,
    /// Words that only quote, and are left out of the other counts.
    pub(super) quoted: u32,
}

impl Share {
    /// Whether `share` of its words are new, between `least` and a dozen. In data a new order is news.
    pub(super) fn is_news_as_data(self, share: f32, least: f32) -> bool {
        self.reaches((self.fresh + self.rephrased) as f32, share, [least, 12.0])
    }

    /// In prose a new order is how one says the same thing again.
    pub(super) fn as_prose(self) -> f32 {
        self.fresh as f32 + self.rephrased as f32 / 4.0
    }

    /// Whether a quarter of its words are new, or twenty.
    pub(super) fn is_news_as_prose(self) -> bool {
        self.reaches(self.as_prose(), 0.25, [1.0, 20.0])
    }

    fn reaches(self, news: f32, share: f32, [least, most]: [f32; 2]) -> bool {
        news >= (self.total as f32 * share).clamp(least.min(self.total.max(1) as f32), most)
    }

    /// Whether more than one word or number is new.
    pub(super) fn is_ample(self) -> bool {
        self.fresh + self.rephrased + self.figures > 1
    }

    /// Whether it has another name in an unchanged frame, as the next item of a list has.
    pub(super) fn is_next_item(self) -> bool {
        self.fresh > self.rephrased
    }
}

/// The end of a line so far.
#[derive(Default)]
pub(super) struct Phrase {
    /// Its last two words. Whatever holds a digit is alike in them, however many parts it has.
    shapes: (u64, u64),
    last: u64,
}

const FIGURE: u64 = 1;

impl Phrase {
    /// Moves on to `word`, and returns the hash of the three. Within a name it is that of two parts, so that the
    /// name is known again wherever it stands.
    pub(super) fn add(&mut self, word: Word) -> u64 {
        let shape = if word.form == Form::Plain { word.hash } else { FIGURE };
        let ((first, second), last) = (self.shapes, std::mem::replace(&mut self.last, word.hash));
        if (second, shape) != (FIGURE, FIGURE) {
            self.shapes = (second, shape);
        }
        let before = match word.is_joined {
            // `tile_3_4` differs from `tile_2_4`, but a fresh number does not make the word after it new.
            true if shape == FIGURE => mix(FIGURE, last),
            true => mix(FIGURE, second),
            false => mix(first, second),
        };
        before ^ word.hash
    }
}

/// Reads one text.
#[derive(Debug)]
pub(super) struct Reading {
    pub(super) share: Share,
    /// The first few of its words, of any form, that had never been seen.
    pub(super) newcomers: Vec<u64>,
    space: u64,
    /// Its fresh words by their lowest bits. One name on sixty lines is one piece of news.
    fresh: [u32; 64],
}

impl<const BUCKETS: usize> Memory<BUCKETS> {
    fn place(page: u64, space: u64, hash: u64) -> (usize, u16) {
        let hash = mix(space ^ page << 32, hash);
        (hash as usize % BUCKETS, ((hash >> 48) as u16).max(1))
    }

    pub(super) fn is_blank(&self) -> bool {
        self.buckets.is_empty()
    }

    pub(super) fn turn_page(&mut self) {
        self.page += 1;
    }

    fn has(&self, page: u64, space: u64, hash: u64) -> bool {
        let (bucket, print) = Self::place(page, space, hash);
        self.buckets.get(bucket).is_some_and(|bucket| bucket.contains(&print))
    }

    /// Whether `hash` is known. Each `space` is a memory of its own.
    pub(super) fn knows(&self, space: u64, hash: u64) -> bool {
        self.has(self.page, space, hash)
    }

    /// Whether it is known, or was on one of the last few pages.
    pub(super) fn recalls(&self, space: u64, hash: u64) -> bool {
        (self.page.saturating_sub(EARLIER_PAGES)..=self.page).any(|page| self.has(page, space, hash))
    }

    /// Remembers `hash`, and tells whether it is new.
    pub(super) fn learn(&mut self, space: u64, hash: u64) -> bool {
        if self.is_blank() {
            self.buckets = vec![[0; 4]; BUCKETS];
        }
        let (bucket, print) = Self::place(self.page, space, hash);
        let [a, b, c, d] = self.buckets[bucket];
        let (is_second, is_third) = (b == print, c == print);
        if a != print {
            self.buckets[bucket] =
                [print, a, if is_second { c } else { b }, if is_second || is_third { d } else { c }];
        }
        !(a == print || is_second || is_third || d == print)
    }
}

impl Reading {
    pub(super) fn new(space: u64) -> Self {
        Self { share: Share::default(), newcomers: Vec::new(), space, fresh: [0; 64] }
    }

    /// Takes the words of one line, each with whether it only quotes. No phrase spans two lines, so their order is no news.
    pub(super) fn line<const BUCKETS: usize>(
        &mut self,
        memory: &mut Memory<BUCKETS>,
        line: impl IntoIterator<Item = (Word, bool)>,
    ) {
        let mut phrase = Phrase::default();
        // Words to go until a phrase holds none that is already accounted for.
        let mut shadow = 0u32;
        for (word, is_quoted) in line {
            let is_plain = word.form == Form::Plain;
            let is_new_phrase = memory.learn(self.space, phrase.add(word));
            let share = &mut self.share;
            if is_quoted {
                (share.quoted, shadow) = (share.quoted + 1, 3);
            } else {
                (share.total, share.known) = (share.total + 1, share.known + u32::from(!is_new_phrase));
                let slot = &mut self.fresh[(word.hash >> 58) as usize];
                let is_new = memory.learn(self.space, word.hash);
                if is_new && word.form != Form::Clock && self.newcomers.len() < SHORTEST_LIST {
                    self.newcomers.push(word.hash);
                }
                if is_new && is_plain {
                    (share.fresh, *slot) = (share.fresh + 1, word.hash as u32);
                }
                match word.form {
                    Form::Plain if *slot == word.hash as u32 => shadow = 3,
                    Form::Plain => share.rephrased += u32::from(is_new_phrase && shadow == 0),
                    Form::Clock | Form::Id => {}
                    _ => share.figures += u32::from(is_new_phrase),
                }
            }
            shadow = shadow.saturating_sub(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::words::words;
    use super::*;

    #[test]
    fn new_words_a_new_order_and_new_numbers_are_counted_apart() {
        let mut memory = Memory::<256>::default();
        let mut read = |text: &str| {
            let mut reading = Reading::new(0);
            text.lines().for_each(|line| reading.line(&mut memory, words(line).map(|word| (word, false))));
            [reading.share.fresh, reading.share.rephrased, reading.share.figures]
        };
        assert_eq!(read("we read 3 files\nat 09:10 today"), [5, 0, 1]);
        assert_eq!(read("at 11:45 today\nWe read 3 files"), [0, 0, 0]);
        assert_eq!(read("we read 4 files"), [0, 0, 1]);
        assert_eq!(read("we burnt 3 files\nwe burnt 3 files"), [1, 0, 1]);
        assert_eq!(read("files we read"), [0, 3, 0]);
    }
}
