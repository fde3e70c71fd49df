//! Reads a row as words, numbers and punctuation.

use super::memory::mix;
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
                for &letter in units[end..].iter().take_while(|&&unit| Class::of(unit) == Class::Letter) {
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
        // Most tokens have one blank after them, and skipping it here takes no branch.
        end += usize::from(units.get(end) == Some(&0x20));
    }
}

/// The value of one Chinese numeral: a digit, or ten, a hundred or a thousand.
#[inline]
pub(super) fn numeral(unit: u16) -> Option<u32> {
    Some(match char::from_u32(unit.into())? {
        '零' | '〇' => 0,
        '一' => 1,
        '二' => 2,
        '三' => 3,
        '四' => 4,
        '五' => 5,
        '六' => 6,
        '七' => 7,
        '八' => 8,
        '九' => 9,
        '十' => 10,
        '百' => 100,
        '千' => 1000,
        _ => return None,
    })
}

/// The number that the Chinese numerals at the start of `text` spell, and how many units they take.
fn chinese_number(text: &[u16]) -> (u32, usize) {
    let (mut total, mut digits, mut length) = (0u32, 0u32, 0);
    for value in text.iter().map_while(|&unit| numeral(unit)) {
        if value < 10 {
            digits = digits.wrapping_mul(10).wrapping_add(value);
        } else {
            total = total.wrapping_add(digits.max(1).wrapping_mul(value));
            digits = 0;
        }
        length += 1;
    }
    (total.wrapping_add(digits), length)
}
