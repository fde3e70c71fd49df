//! Reads a row as words, numbers and punctuation.

use super::memory::mix;
use super::numbers::{chinese_number, numeral};
use super::rows::Row;
use crate::detect::text::class::{Class, digit};

/// A word, a number or one mark. Blanks are skipped.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) class: Class,
    pub(super) hash: u64,
    /// The value of digits or of Chinese numerals.
    pub(super) number: Option<u32>,
    pub(super) start: usize,
    pub(super) end: usize,
}

/// Calls `visit` with each token of `row`. In a script without blanks, each letter is a token.
#[inline]
pub(super) fn for_each_token(row: &Row, mut visit: impl FnMut(Token)) {
    let units = row.units;
    let mut end = 0;
    while let Some(&unit) = units.get(end) {
        let (start, class) = (end, Class::of(unit));
        let (mut hash, mut number) = (mix(1, unit.into()), None);
        end += 1;
        match class {
            Class::Blank => continue,
            Class::Letter => {
                while let Some(&letter) = units.get(end).filter(|&&unit| Class::of(unit) == Class::Letter) {
                    hash = mix(hash, letter.into());
                    end += 1;
                }
            }
            Class::Digit => {
                let digits = units[start..].iter().map_while(|&unit| digit(unit));
                let (value, length) = digits.fold((0u32, 0), |(value, length), digit| {
                    // Modulo a prime: wrapping would lose the first digits of a long number.
                    (
                        ((u64::from(value) * 10 + u64::from(digit)) % u64::from(u32::MAX - 4)) as u32,
                        length + 1,
                    )
                });
                (number, end) = (Some(value), start + length);
            }
            Class::Glyph if numeral(unit).is_some() => {
                let (value, length) = chinese_number(&units[start..]);
                (number, end) = (Some(value), start + length);
            }
            Class::Glyph | Class::Mark | Class::Symbol => {}
        }
        let hash = number.map_or(hash, |value| mix(2, value.into()));
        visit(Token { class, hash, number, start, end });
    }
}
