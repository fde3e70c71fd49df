//! Reads a stream as words, data and marks, and weighs them.

use std::hint::select_unpredictable as select;

use wide::u8x64;

use crate::detect::class::{Class, ascii};
use crate::detect::hash::mix;

/// The weight of a letter, and of any other character, so that data gets eight times the room of prose.
pub(super) const LETTER: u32 = 32;
pub(super) const OTHER: u32 = LETTER / 8;
const SYLLABLE: u32 = 3 * LETTER;
/// So many letters or digits in a row are a piece of an encoding, such as a hash or a gene.
const LONGEST: usize = 24;
/// The units of a step, and those that it takes with the rest of an escape at its end.
const BLOCK: usize = 64;
pub(super) const AHEAD: usize = BLOCK + 6;

/// A word, a number or one other character, with the blanks before it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Token {
    pub(super) hash: u64,
    /// The hash, but the same for all data.
    pub(super) shape: u64,
    pub(super) end: usize,
    pub(super) weight: u16,
    /// The weight of a word that follows a word. Code, tables and lists put marks between.
    pub(super) prose: u16,
    pub(super) length: u16,
    /// A word with a digit counts as a digit, and an encoding as half an emoji.
    pub(super) class: Class,
}

/// The most that a unit adds to a text's weight, near enough.
pub(super) fn most_weight(&unit: &u16) -> u32 {
    if unit < 0x3000 { LETTER } else { SYLLABLE }
}

/// Adds the tokens that end within the first block of `text`, which starts at `offset`, and at least one. Returns the
/// characters read, of which an escape is one. The kind and length of a word cannot be predicted, so no branch asks.
pub(super) fn read(text: &[u16; AHEAD], offset: usize, tokens: &mut Vec<Token>) -> usize {
    let (mut classes, mut sums) = ([Class::Blank; BLOCK], [0u64; BLOCK + 1]);
    for at in 0..BLOCK {
        (classes[at], sums[at + 1]) = (Class::of(text[at]), sums[at].rotate_left(7) ^ u64::from(text[at]));
    }
    let all = u8x64::from(classes.map(|class| class as u8));
    let bits = |class: Class| all.simd_eq(u8x64::splat(class as u8)).to_bitmask();
    let (blanks, breaks, digits) = (bits(Class::Blank), bits(Class::Break), bits(Class::Digit));
    let last = tokens.last().map_or(Class::Mark, |last| last.class);
    // An empty line is blanks, and a block of blanks is a token.
    let solid = !(blanks | breaks & (breaks << 1 | u64::from(last == Class::Break))) | 1 << (BLOCK - 1);
    let (outer, mut at, mut escaped, mut follows_word) =
        (!(bits(Class::Letter) | digits), 0, 0, last.is_word());
    while at < BLOCK {
        let start = (at + (solid >> at).trailing_zeros() as usize) % BLOCK;
        let inner = (outer >> start | 1 << LONGEST).trailing_zeros() as usize;
        let mut end = (start + inner.max(1)).min(BLOCK);
        if end == BLOCK && at > 0 {
            break;
        }
        let mut hash = sums[end] ^ sums[start].rotate_left(7 * (end - start) as u32);
        let mut class = select(digits >> start & ((1 << inner) - 1) != 0, Class::Digit, classes[start]);
        if hash == 0x5c
            && let Some((unit, units)) = escape(&text[start + 1..])
        {
            (hash, class, end, escaped) = (unit.into(), Class::of(unit), start + units, escaped + units - 1);
        }
        // Sound data is often all zeros.
        let mut weight = ((end - at) as u32 - u32::from(hash == 0x30)) * OTHER;
        weight = select(class == Class::Letter, (inner as u32 + 1) * LETTER, weight);
        weight = select(class == Class::Syllable, SYLLABLE, select(class == Class::Glyph, LETTER, weight));
        if inner == LONGEST {
            (weight, class) = (weight >> u32::from(class == Class::Letter), Class::Half);
        }
        let (hash, weight, length) = (mix(0, hash), weight as u16, (end - at) as u16);
        let (shape, prose) =
            (select(class.is_data(), 0, hash), select(follows_word & class.is_word(), weight, 0));
        tokens.push(Token { hash, shape, end: offset + end, weight, prose, length, class });
        (at, follows_word) = (end, class.is_word());
    }
    at - escaped
}

/// The character that JSON's escape stands for, and the units that it takes, given what comes `after` the backslash.
/// So a file has the same lines in a call's arguments as in a reply.
#[cold]
fn escape(after: &[u16]) -> Option<(u16, usize)> {
    let digit = |value: u16, &unit: &u16| Some(value << 4 | char::from(ascii(unit)).to_digit(16)? as u16);
    match ascii(after[0]) {
        b'n' => Some((0x0a, 2)),
        b't' | b'r' => Some((0x20, 2)),
        b'"' | b'\\' => Some((after[0], 2)),
        b'u' => Some((after[1..5].iter().try_fold(0, digit)?, 6)),
        _ => None,
    }
}
