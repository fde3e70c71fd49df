//! Reads a stream as words, data and marks, and weighs them.

use crate::detect::class::{Class, ascii};
use crate::detect::hash::mix;

/// The weight of a letter, and of any other character, so that data gets eight times the room of prose.
pub(super) const LETTER: u32 = 32;
pub(super) const OTHER: u32 = LETTER / 8;
/// What a Chinese character weighs. No character weighs more.
pub(super) const HEAVIEST: u32 = 3 * LETTER;
/// A run of blanks ends here, and a run of letters this long is an encoding.
const LONGEST: u32 = 24;
/// Glyphs from here on stand for a syllable or a word. Those below, such as Thai, are written without punctuation.
const FIRST_SYLLABLE: u16 = 0x3000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// A word, or one Chinese character.
    Word,
    /// A number, or a name with a digit in it.
    Number,
    /// A piece of a run of letters or digits that is too long for a word, such as a hash or a gene.
    /// Or half an emoji.
    Encoding,
    Mark,
    /// The mark that ends a sentence.
    Stop,
    /// The blanks from the end of one line to the start of the next.
    Break,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) hash: u32,
    pub(super) weight: u32,
    /// Its characters, with the blanks before it. An escape is one.
    pub(super) length: u32,
}

/// The token that starts at `at`, and where it ends. There is none until the character after it has come.
#[inline(always)]
pub(super) fn token_at(text: &[u16], mut at: usize) -> Option<(Token, usize)> {
    let (mut unit, mut next) = character(text, at)?;
    let mut length = 0;
    let mut advance = |unit: &mut u16, length: &mut u32| {
        (at, *length) = (next, *length + 1);
        (*unit, next) = character(text, at)?;
        Some(Class::of(*unit))
    };
    let (mut class, mut breaks_line) = (Class::of(unit), false);
    while class == Class::Blank && length < LONGEST {
        breaks_line |= unit == 0x0a;
        class = advance(&mut unit, &mut length)?;
    }
    let (first, blanks) = (unit, length);
    let mut hash = u64::from(first);
    let (kind, weight) = match class {
        _ if breaks_line || class == Class::Blank => {
            hash = breaks_line.into();
            (if breaks_line { Kind::Break } else { Kind::Mark }, length * OTHER)
        }
        Class::Letter | Class::Digit => {
            let mut has_digit = class == Class::Digit;
            loop {
                class = advance(&mut unit, &mut length)?;
                if !matches!(class, Class::Letter | Class::Digit) || length == blanks + LONGEST {
                    break;
                }
                (hash, has_digit) =
                    (hash.wrapping_mul(33) ^ u64::from(unit), has_digit | (class == Class::Digit));
            }
            match length - blanks {
                // Sound data is often all zeros.
                1 if first == 0x30 => (Kind::Number, blanks * OTHER),
                LONGEST => (Kind::Encoding, length * if has_digit { OTHER } else { LETTER / 2 }),
                _ if has_digit => (Kind::Number, length * OTHER),
                letters => (Kind::Word, (letters + 1) * LETTER),
            }
        }
        _ => {
            advance(&mut unit, &mut length)?;
            match (class, first) {
                (Class::Glyph, FIRST_SYLLABLE..) => (Kind::Word, HEAVIEST),
                (Class::Glyph, _) => (Kind::Mark, LETTER),
                (_, 0xd800..0xe000) => (Kind::Encoding, length * OTHER),
                (_, 0x3002 | 0xff01 | 0xff1f) => (Kind::Stop, length * OTHER),
                (_, 0x21 | 0x2e | 0x3f) if unit == 0x20 => (Kind::Stop, length * OTHER),
                _ => (Kind::Mark, length * OTHER),
            }
        }
    };
    Some((Token { kind, hash: mix(1, hash) as u32, weight, length }, at))
}

/// The character at `at`, and where the next begins. JSON's escapes are read, so that a file has the same lines
/// and letters in a call's arguments as in a reply.
#[inline(always)]
fn character(text: &[u16], at: usize) -> Option<(u16, usize)> {
    match *text.get(at)? {
        0x5c => escape(&text[at + 1..]).map(|(unit, length)| (unit, at + length)),
        unit => Some((unit, at + 1)),
    }
}

#[cold]
fn escape(after: &[u16]) -> Option<(u16, usize)> {
    let digit = |value: u16, &unit: &u16| Some(value << 4 | char::from(ascii(unit)).to_digit(16)? as u16);
    Some(match ascii(*after.first()?) {
        b'n' => (0x0a, 2),
        b't' | b'r' => (0x20, 2),
        b'"' | b'\\' => (after[0], 2),
        b'u' => after.get(1..5)?.iter().try_fold(0, digit).map_or((0x5c, 1), |unit| (unit, 6)),
        _ => (0x5c, 1),
    })
}
