//! Reads the JSON arguments of calls as they stream, so that they have the lines and letters of the text they carry.

use crate::detect::text::class::ascii;
use crate::detect::text::search::length_before;

/// Where in an escape the last character left off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Escape {
    #[default]
    Outside,
    Backslash,
    Hex {
        value: u16,
        missing: u8,
    },
}

/// The arguments of one call after another.
#[derive(Debug, Default)]
pub(super) struct Arguments {
    escape: Escape,
    in_string: bool,
    depth: u32,
}

impl Arguments {
    /// How many characters at the start of `raw` stand for themselves and change nothing, if no escape is open.
    #[inline]
    pub(super) fn plain_length(raw: &[u16]) -> usize {
        length_before(raw, ['\\', '"', '{', '}'])
    }

    pub(super) fn is_in_escape(&self) -> bool {
        self.escape != Escape::Outside
    }

    /// The character that `raw` completes, if any, and whether it ends a call. A malformed escape yields some
    /// character all the same.
    #[inline]
    pub(super) fn read(&mut self, raw: u16) -> Option<(u16, bool)> {
        let (next, unit) = match (self.escape, ascii(raw)) {
            (Escape::Outside, b'\\') => (Escape::Backslash, None),
            (Escape::Outside, byte) => return Some((raw, self.ends_call(byte))),
            (Escape::Backslash, b'u') => (Escape::Hex { value: 0, missing: 4 }, None),
            (Escape::Backslash, b'n') => (Escape::Outside, Some(b'\n'.into())),
            (Escape::Backslash, b't' | b'r') => (Escape::Outside, Some(b' '.into())),
            (Escape::Backslash, _) => (Escape::Outside, Some(raw)),
            (Escape::Hex { value, missing }, byte) => {
                let value = value << 4 | char::from(byte).to_digit(16).unwrap_or(0) as u16;
                match missing {
                    1 => (Escape::Outside, Some(value)),
                    _ => (Escape::Hex { value, missing: missing - 1 }, None),
                }
            }
        };
        self.escape = next;
        Some((unit?, false))
    }

    fn ends_call(&mut self, byte: u8) -> bool {
        match byte {
            b'"' => self.in_string = !self.in_string,
            b'{' if !self.in_string => self.depth = self.depth.saturating_add(1),
            b'}' if !self.in_string && self.depth > 0 => {
                self.depth -= 1;
                return self.depth == 0;
            }
            _ => {}
        }
        false
    }
}
