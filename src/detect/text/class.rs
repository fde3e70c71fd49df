//! What kind of character a UTF-16 unit is, in any script, without Unicode tables.

use super::lines::is_blank;

/// The part that a unit plays in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Blank,
    /// A letter of a script that puts blanks between its words.
    Letter,
    /// A letter of a script that does not: Chinese, Japanese, Thai and their neighbours.
    Glyph,
    Digit,
    /// Punctuation that prose uses.
    Mark,
    /// Punctuation of code, formulas, tables and drawings.
    Symbol,
}

const ASCII: [Class; 128] = {
    let mut classes = [Class::Mark; 128];
    let mut byte = 0;
    while byte < 128u8 {
        classes[byte as usize] = match byte {
            b'\t'..=b'\r' | b' ' => Class::Blank,
            b'a'..=b'z' | b'A'..=b'Z' => Class::Letter,
            b'0'..=b'9' => Class::Digit,
            b'{' | b'}' | b'[' | b']' | b'<' | b'>' | b'=' | b'+' | b'/' | b'\\' | b'|' => Class::Symbol,
            b'_' | b'^' | b'$' | b'%' | b'&' | b'@' | b';' => Class::Symbol,
            _ => Class::Mark,
        };
        byte += 1;
    }
    classes
};

impl Class {
    #[inline]
    pub(super) fn of(unit: u16) -> Self {
        match unit {
            0..0x80 => ASCII[usize::from(unit)],
            0x4e00..=0x9fff => Self::Glyph,
            _ => Self::of_rarer(unit),
        }
    }

    fn of_rarer(unit: u16) -> Self {
        match unit {
            _ if is_blank(unit) => Self::Blank,
            _ if digit(unit).is_some() => Self::Digit,
            0xd7 | 0xf7 | 0x2190..=0x25ff => Self::Symbol,
            0x0e00..=0x109f | 0x1780..=0x17ff | 0x3005..=0x3007 | 0x3040..=0x4dbf | 0xf900..=0xfaff => {
                Self::Glyph
            }
            0x80..=0xbf | 0x060c | 0x061b | 0x061f | 0x06d4 | 0x0964 | 0x0965 | 0x2000..=0x2bff => Self::Mark,
            // Surrogates are nearly always emoji.
            0x3000..=0x303f | 0xd800..=0xf8ff | 0xfe00..=0xfe6f | 0xff00..=0xff65 | 0xffe0.. => Self::Mark,
            _ => Self::Letter,
        }
    }

    pub(super) fn is_letter(self) -> bool {
        matches!(self, Self::Letter | Self::Glyph)
    }
}

/// The value of an ASCII, Arabic, Persian, Devanagari, Bengali, Thai or full-width digit.
pub(super) fn digit(unit: u16) -> Option<u16> {
    const ZEROS: [u16; 7] = [0x30, 0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];
    ZEROS.iter().map(|zero| unit.wrapping_sub(*zero)).find(|value| *value < 10)
}

/// The unit as a byte, or 0 if it is not ASCII, so that it can be matched against byte literals.
#[inline]
pub(super) fn ascii(unit: u16) -> u8 {
    if unit < 0x80 { unit as u8 } else { 0 }
}

/// Whether a trimmed line starts with a bar or a box-drawing character.
pub(super) fn starts_table_row(line: &[u16]) -> bool {
    matches!(line, [0x7c | 0x2500..0x2580, ..])
}
