//! JSON strings as JavaScript holds them: a lone surrogate is kept, so that offsets stay right.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Visitor};

/// A JSON string in WTF-8, which is UTF-8 that may also encode a lone surrogate.
#[derive(Debug, Default)]
pub(crate) struct Text<'a>(Cow<'a, [u8]>);

impl<'a> Text<'a> {
    pub(crate) fn of(text: &'a str) -> Self {
        Self(Cow::Borrowed(text.as_bytes()))
    }

    /// The well-formed runs, each with the lone surrogate that ends it.
    fn runs(&self) -> impl Iterator<Item = (&str, Option<u16>)> {
        let mut rest = Some(&*self.0);
        std::iter::from_fn(move || {
            let bytes = rest.take()?;
            let end = match simdutf8::compat::from_utf8(bytes) {
                Ok(text) => return Some((text, None)),
                Err(error) => error.valid_up_to(),
            };
            let (&[_, high, low], after) = bytes[end..].split_first_chunk()?;
            rest = Some(after);
            let surrogate = 0xd000 | (u16::from(high & 0x3f) << 6) | u16::from(low & 0x3f);
            Some((str::from_utf8(&bytes[..end]).ok()?, Some(surrogate)))
        })
    }

    pub(crate) fn append_to(&self, units: &mut Vec<u16>) {
        for (run, surrogate) in self.runs() {
            let start = units.len();
            units.resize(start + run.len(), 0);
            let written = encoding_rs::mem::convert_str_to_utf16(run, &mut units[start..]);
            units.truncate(start + written);
            units.extend(surrogate);
        }
    }

    /// With U+FFFD for a lone surrogate, as N-API hands a string to the live guard.
    pub(crate) fn lossy(&self) -> Cow<'_, str> {
        self.spelled(|_| char::REPLACEMENT_CHARACTER.into())
    }

    /// With an escape for a lone surrogate, as `JSON.stringify` writes a call's arguments.
    pub(crate) fn escaped(&self) -> Cow<'_, str> {
        self.spelled(|unit| format!("\\u{unit:04x}"))
    }

    fn spelled(&self, spell: impl Fn(u16) -> String) -> Cow<'_, str> {
        self.runs().fold(Cow::Borrowed(""), |mut text, (run, surrogate)| {
            text += run;
            if let Some(unit) = surrogate {
                text.to_mut().push_str(&spell(unit));
            }
            text
        })
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Bytes;
        impl<'de> Visitor<'de> for Bytes {
            type Value = Text<'de>;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a string")
            }

            fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
                Ok(Text(bytes.into()))
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
                Ok(Text(bytes.to_vec().into()))
            }
        }
        // Asked for a string, serde_json refuses a lone surrogate. Asked for bytes, it writes WTF-8.
        deserializer.deserialize_bytes(Bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_surrogate_is_one_unit() {
        let text: Text = serde_json::from_str(r#""é\ud83d\n😀\udc00\ud83d\ude00\ud800""#).unwrap();
        let mut units = vec![1];
        text.append_to(&mut units);
        assert_eq!(units, [1, 0xe9, 0xd83d, 10, 0xd83d, 0xde00, 0xdc00, 0xd83d, 0xde00, 0xd800]);
        assert_eq!(text.lossy(), "é�\n😀�😀�");
        assert_eq!(text.escaped(), "é\\ud83d\n😀\\udc00😀\\ud800");
    }
}
