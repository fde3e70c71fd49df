//! Tells a counter, which is no news, from a value, which is.

use super::form::Tally;
use super::rows::Row;
use super::tokens::Token;
use crate::detect::text::class::{Class, ascii, digit};

/// How far back, in units, the previous count may stand.
const REACH: u32 = 4096;
const SLOTS: usize = 256;

/// The part that a rising number plays in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Counter {
    /// It numbers the row, as in `12.`, `Step 12:` or `第12条`.
    Label,
    /// It is part of what the row says.
    Subject,
    /// The row is little else.
    Index,
}

/// The numbers written lately, each with the offset of its row.
#[derive(Debug, Default)]
pub(super) struct Counters {
    recent: Vec<Option<(u32, u32)>>,
}

impl Counters {
    /// The role of the number `value` if it is a counter. `before` is the tally of its row so far.
    pub(super) fn role(
        &mut self,
        value: u32,
        token: &Token,
        row: &Row,
        before: &Tally,
        offset: usize,
    ) -> Option<Counter> {
        let is_first = !before.has_number;
        let rises = self.rises(value, offset as u32, is_first) && !ends_name(&row.units[..token.start]);
        let ahead = |by: usize| row.units.get(token.end + by).copied().unwrap_or(0);
        let has_dot = matches!(ascii(ahead(0)), b'.' | b')');
        // The label of a list's item is no news even when the list starts again.
        if is_first && has_dot && before.wording() == 0 && value < 1000 && digit(ahead(1)).is_none() {
            return Some(Counter::Label);
        }
        let closes = has_dot
            || matches!(ahead(0), 0x3a | 0x3001 | 0xff09 | 0xff1a)
            || Class::of(ahead(0)) == Class::Glyph;
        rises.then_some(if is_first && closes && before.is_one_word() {
            Counter::Label
        } else {
            Counter::Subject
        })
    }

    /// Whether `value` is one more than a recent number. Past the first number of a row it must also be fresh,
    /// or every small number in a calculation would pass for a counter.
    fn rises(&mut self, value: u32, offset: u32, is_first: bool) -> bool {
        self.recent.resize(SLOTS, None);
        let age = |value: u32| {
            let (kept, at) = self.recent[value as usize % SLOTS]?;
            Some(offset.wrapping_sub(at)).filter(|age| kept == value && *age <= REACH)
        };
        let rises =
            age(value.wrapping_sub(1)).is_some() && (is_first || age(value).is_none_or(|age| age == 0));
        self.recent[value as usize % SLOTS] = Some((value, offset));
        rises
    }
}

/// Whether a number after `before` is part of a name, as in `node7` or `worker-7`.
fn ends_name(before: &[u16]) -> bool {
    let stem = match before {
        [stem @ .., joint] if matches!(ascii(*joint), b'-' | b'_') => stem,
        _ => before,
    };
    stem.last().is_some_and(|&unit| ascii(unit).is_ascii_alphabetic())
}
