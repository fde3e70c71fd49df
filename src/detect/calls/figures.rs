//! Learns from the runs of one call which of its result's numbers tell of progress.
//!
//! A number that heads for an end is progress, since it cannot do so for ever: it falls, or rises towards
//! the total beside it. One that goes up by one may only count the runs. One that has turned back is noise.

use crate::detect::words::{Form, Word};

/// A result with more numbers has them added up in turn.
const PLACES: usize = 16;
/// The most words between a count and its total, as in `3 of 9` and `第 3 页，共 9 页`.
const WORDS_TO_TOTAL: u32 = 2;

/// How the numbers of a result differ from those of the run before, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Movement {
    #[default]
    Still,
    /// Only ids differ.
    Reissues,
    /// One goes up by one, or is part of a name.
    Counts,
    /// They jump about.
    Jumps,
    /// One rises, with no end in sight.
    Grows,
    /// One heads for an end.
    Advances,
}

/// The numbers of one result. Each mask has a bit for each place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Figures {
    values: [f32; PLACES],
    count: u32,
    words_since: u32,
    /// The sums of the hashes of its ids, and of its names with a number in them.
    ids: u32,
    names: u32,
    is_percent: u16,
    has_neighbour: u16,
    has_risen: u16,
    has_fallen: u16,
}

impl Figures {
    pub(super) fn add(&mut self, word: Word) {
        self.words_since += 1;
        match word.form {
            Form::Id => self.ids = self.ids.wrapping_add(word.hash as u32),
            Form::Numbered(_) => self.names = self.names.wrapping_add(word.hash as u32),
            _ => {}
        }
        let Some(value) = word.value() else { return };
        let place = self.count as usize % PLACES;
        self.values[place] += value;
        self.is_percent |= u16::from(matches!(word.form, Form::Percent(_))) << place;
        self.has_neighbour |= u16::from(self.words_since <= WORDS_TO_TOTAL + 1) << place >> 1;
        (self.count, self.words_since) = (self.count + 1, 0);
    }

    /// Compares with the run before, and takes over what that has learnt.
    pub(super) fn follow(&mut self, last: &Self) -> Movement {
        (self.has_risen, self.has_fallen) = (last.has_risen, last.has_fallen);
        if self.count != last.count {
            return Movement::Jumps;
        }
        let reissues = if self.ids == last.ids { Movement::Still } else { Movement::Reissues };
        let mut most = if self.names == last.names { reissues } else { Movement::Counts };
        for place in (0..PLACES).filter(|&place| self.values[place] != last.values[place]) {
            let (bit, value) = (1 << place, self.values[place]);
            let step = value - last.values[place];
            *(if step > 0.0 { &mut self.has_risen } else { &mut self.has_fallen }) |= bit;
            let total = self.values.get(place + 1).filter(|&&total| total == last.values[place + 1]);
            let has_total = self.has_neighbour & bit != 0 && total.is_some_and(|&total| value <= total);
            most = most.max(match () {
                () if self.has_risen & self.has_fallen & bit != 0 => Movement::Jumps,
                () if step < 0.0 || has_total || self.is_percent & bit != 0 => Movement::Advances,
                () if step == 1.0 => Movement::Counts,
                () => Movement::Grows,
            });
        }
        most
    }
}
