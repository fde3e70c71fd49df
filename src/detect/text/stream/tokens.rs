//! Reads a segment as words, numbers and marks.

use crate::detect::text::class::Class;
use crate::detect::text::hash::mix;

/// A run of letters longer than this is an encoding, not a word.
const LONGEST_WORD: usize = 40;
/// Glyphs from here on are Chinese characters. Those below are the letters of kana, Thai and their neighbours.
const FIRST_HAN: u16 = 0x3400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// A word, or one Chinese character.
    Word,
    /// A number, an id with a digit in it, or an encoding.
    Number,
    /// One character of punctuation, or half an emoji.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    pub(super) hash: u64,
    pub(super) start: usize,
    pub(super) end: usize,
    /// Its length in letters: a Chinese character says as much as three.
    pub(super) letters: u32,
}

/// Calls `visit` with each token of `units`. Blanks are skipped.
#[inline]
pub(super) fn for_each_token(units: &[u16], mut visit: impl FnMut(Token)) {
    let mut end = 0;
    while let Some(&first) = units.get(end) {
        let (start, mut hash, mut width) = (end, mix(1, first.into()), 1);
        end += 1;
        let kind = match Class::of(first) {
            Class::Blank => continue,
            Class::Mark | Class::Symbol => TokenKind::Mark,
            Class::Letter | Class::Digit => {
                let mut has_digit = Class::of(first) == Class::Digit;
                for &unit in &units[end..] {
                    let class = Class::of(unit);
                    if !matches!(class, Class::Letter | Class::Digit) {
                        break;
                    }
                    (hash, has_digit) = (mix(hash, unit.into()), has_digit | (class == Class::Digit));
                    end += 1;
                }
                let is_word = !has_digit && end - start <= LONGEST_WORD;
                if is_word { TokenKind::Word } else { TokenKind::Number }
            }
            Class::Glyph if numeral(first).is_some() => {
                for &unit in units[end..].iter().take_while(|&&unit| numeral(unit).is_some()) {
                    (hash, end) = (mix(hash, unit.into()), end + 1);
                }
                width = 3;
                TokenKind::Number
            }
            Class::Glyph if first >= FIRST_HAN => {
                width = 3;
                TokenKind::Word
            }
            // These scripts do not mark their words, so one pair of letters in four stands in for a gap.
            Class::Glyph => {
                for pair in units[start..].windows(2) {
                    let is_gap = mix(mix(1, pair[0].into()), pair[1].into()) >> 62 == 0;
                    if is_gap || pair[1] >= FIRST_HAN || Class::of(pair[1]) != Class::Glyph {
                        break;
                    }
                    hash = mix(hash, pair[1].into());
                    end += 1;
                }
                TokenKind::Word
            }
        };
        visit(Token { kind, hash, start, end, letters: (end - start) as u32 * width });
        // Most tokens have one blank after them, and skipping it here takes no branch.
        end += usize::from(units.get(end) == Some(&0x20));
    }
}

/// The value of a Chinese numeral.
#[inline]
pub(super) fn numeral(unit: u16) -> Option<u16> {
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
