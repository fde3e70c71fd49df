//! What kind of character a UTF-16 unit is, in any script, without Unicode tables.

/// The part that a unit plays in a text. Those after `Half` part one clause from the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    #[default]
    Blank,
    /// A Chinese or Japanese character.
    Syllable,
    /// A letter of a script that puts blanks between its words.
    Letter,
    Digit,
    /// Half of a surrogate pair, which is nearly always an emoji.
    Half,
    /// A letter of a script that has neither blanks nor punctuation: Thai and its neighbours.
    Glyph,
    Break,
    /// Ends a sentence.
    Stop,
    /// Ends a sentence if a blank follows.
    Dot,
    /// Any other punctuation or symbol.
    Mark,
}

/// Every unit's class, so that asking takes no branch.
static CLASSES: [Class; 1 << 16] = {
    let mut classes = [Class::Letter; 1 << 16];
    let mut unit = 0;
    while unit < classes.len() {
        classes[unit] = Class::compute(unit as u16);
        unit += 1;
    }
    classes
};

impl Class {
    #[inline]
    pub(super) fn of(unit: u16) -> Self {
        CLASSES[usize::from(unit)]
    }

    /// Beyond UTF-16's single units there are mostly emoji.
    pub(super) fn of_char(c: char) -> Self {
        u16::try_from(c).map_or(Self::Mark, Self::of)
    }

    const fn compute(unit: u16) -> Self {
        match unit {
            0x3005..=0x3007 | 0x3040..=0x4dbf | 0x4e00..=0x9fff | 0xf900..=0xfaff => Self::Syllable,
            0x0a => Self::Break,
            // What JavaScript's `trim()` removes. Unlike Rust, it takes U+FEFF and leaves U+0085.
            0x09..=0x0d | 0x20 | 0xa0 | 0x1680 | 0x2000..=0x200a => Self::Blank,
            0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000 | 0xfeff => Self::Blank,
            // ASCII, Arabic, Persian, Devanagari, Bengali, Thai and full-width.
            0x30..0x3a
            | 0x660..0x66a
            | 0x6f0..0x6fa
            | 0x966..0x970
            | 0x9e6..0x9f0
            | 0xe50..0xe5a
            | 0xff10..0xff1a => Self::Digit,
            0..0x80 => match unit as u8 {
                b'a'..=b'z' | b'A'..=b'Z' => Self::Letter,
                b'.' | b'!' | b'?' => Self::Dot,
                _ => Self::Mark,
            },
            0xd7 | 0xf7 => Self::Mark,
            0x0e00..=0x109f | 0x1780..=0x17ff => Self::Glyph,
            0xd800..0xe000 => Self::Half,
            0x3002 | 0xff01 | 0xff1f => Self::Stop,
            0x80..=0xbf | 0x060c | 0x061b | 0x061f | 0x06d4 | 0x0964 | 0x0965 | 0x2000..=0x2bff => Self::Mark,
            0x3000..=0x303f | 0xe000..=0xf8ff | 0xfe00..=0xfe6f | 0xff00..=0xff65 | 0xffe0.. => Self::Mark,
            _ => Self::Letter,
        }
    }

    pub(super) fn is_letter(self) -> bool {
        self == Self::Letter || self.is_unspaced()
    }

    pub(super) fn is_word(self) -> bool {
        matches!(self, Self::Syllable | Self::Letter)
    }

    pub(super) fn is_data(self) -> bool {
        matches!(self, Self::Digit | Self::Half)
    }

    /// Whether it is a letter of a script that puts no blanks between its words.
    pub(super) fn is_unspaced(self) -> bool {
        matches!(self, Self::Glyph | Self::Syllable)
    }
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
