//! Reads JSON escapes as they stream, so that arguments have the lines and letters of the text they carry.

use crate::detect::text::class::ascii;

/// Where in an escape the last unit left off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Unescape {
    #[default]
    Outside,
    Backslash,
    Hex {
        value: u16,
        missing: u8,
    },
}

impl Unescape {
    /// The unit that `raw` completes, if any. A malformed escape yields some unit all the same.
    #[inline]
    pub(super) fn read(&mut self, raw: u16) -> Option<u16> {
        let (next, unit) = match (*self, ascii(raw)) {
            (Self::Outside, b'\\') => (Self::Backslash, None),
            (Self::Backslash, b'u') => (Self::Hex { value: 0, missing: 4 }, None),
            (Self::Backslash, b'n') => (Self::Outside, Some(b'\n'.into())),
            (Self::Backslash, b't' | b'r') => (Self::Outside, Some(b' '.into())),
            (Self::Outside | Self::Backslash, _) => (Self::Outside, Some(raw)),
            (Self::Hex { value, missing }, byte) => {
                let value = value << 4 | char::from(byte).to_digit(16).unwrap_or(0) as u16;
                match missing {
                    1 => (Self::Outside, Some(value)),
                    _ => (Self::Hex { value, missing: missing - 1 }, None),
                }
            }
        };
        *self = next;
        unit
    }
}
