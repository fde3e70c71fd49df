//! Splits text into words, and tells names from amounts and from what differs on every run, by form alone.

use super::class::Class;
use super::hash::{hash, mix};

/// What kind of thing a word is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    /// A word without digits, or one Chinese or Japanese character.
    Plain,
    /// `17`, `3.5` or `137M`.
    Number(f32),
    Percent(f32),
    /// A name with a number in it: `shard3`, `v1.2`. It holds a hash of all but the digits, which names its family.
    Numbered(u32),
    /// Something drawn at random, such as a UUID.
    Id,
    /// A time or a duration.
    Clock,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Word {
    /// Equal whatever the letter case.
    pub(super) hash: u64,
    pub(super) form: Form,
    /// Whether it goes on with the name before it, as in `eu-west`, `tile_3` and `src/lib`.
    pub(super) is_joined: bool,
}

impl Word {
    pub(super) fn value(self) -> Option<f32> {
        match self.form {
            Form::Number(value) | Form::Percent(value) => Some(value),
            _ => None,
        }
    }
}

/// A hex string this long names content, such as a commit or a screenshot, and changes only with it.
const DIGEST_DIGITS: usize = 40;
const TIME_UNITS: [&str; 15] =
    ["s", "ms", "us", "µs", "ns", "m", "h", "sec", "secs", "second", "seconds", "min", "minutes", "秒", "毫"];

pub(super) fn words(mut text: &str) -> impl Iterator<Item = Word> {
    std::iter::from_fn(move || {
        let is_joined =
            matches!(text.as_bytes(), [b'-' | b'_' | b'/', next, ..] if next.is_ascii_alphanumeric());
        text = text.trim_start_matches(|c| {
            !matches!(Class::of_char(c), Class::Syllable | Class::Letter | Class::Digit | Class::Glyph)
        });
        let (mut hash, mut length, mut has_digit) = (0u64, 0, false);
        for c in text.chars() {
            let class = Class::of_char(c);
            let is_inner = matches!(class, Class::Letter | Class::Digit);
            if is_inner || length == 0 {
                hash = hash.wrapping_mul(131) ^ (u64::from(c) | if c.is_ascii() { 0x20 } else { 0 });
                (length, has_digit) = (length + c.len_utf8(), has_digit | c.is_ascii_digit());
            }
            if !is_inner {
                break;
            }
        }
        let (hash, form, length) =
            if has_digit { figure(text, length) } else { (mix(0, hash), Form::Plain, length) };
        text = &text[length..];
        (length > 0).then_some(Word { hash, form, is_joined })
    })
}

/// The hash, form and length of the word with a digit whose first part has `length`.
/// `1,024.5`, `09:10:15` and a UUID are one word each.
fn figure(text: &str, mut length: usize) -> (u64, Form, usize) {
    while let [mark @ (b'.' | b':' | b'-' | b','), rest @ ..] = &text.as_bytes()[length..] {
        let part = &rest[..rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()];
        let belongs = match mark {
            b',' => part.len() == 3 && part.iter().all(u8::is_ascii_digit),
            b'-' if part.len() >= 4 && part.iter().all(u8::is_ascii_hexdigit) => true,
            _ => part.first().is_some_and(u8::is_ascii_digit),
        };
        if !belongs {
            break;
        }
        length += 1 + part.len();
    }
    let (word, after) = text.split_at(length);
    let (number, unit) =
        word.split_at(word.bytes().take_while(|byte| b"0123456789.,".contains(byte)).count());
    let value = if number.contains(',') { number.replace(',', "").parse() } else { number.parse() };
    let is_timestamp = matches!(number.as_bytes(), [b'1', b'6'..=b'9', ..])
        && matches!(number.find('.').unwrap_or(number.len()), 10 | 13 | 16 | 19);
    let form = match value {
        Ok(_) if is_timestamp || is_time_unit(if unit.is_empty() { after } else { unit }) => Form::Clock,
        _ if word.len() >= DIGEST_DIGITS => Form::Plain,
        Ok(value) if value >= 1e11 || !unit.is_empty() && value >= 1e4 => Form::Id,
        Ok(value) if unit.is_empty() && after.starts_with('%') => Form::Percent(value),
        Ok(value) if unit.len() <= 3 && unit.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            // `66,67p` names line 67.
            return (hash(number), Form::Number(value), length);
        }
        _ if word.contains(':') => Form::Clock,
        _ if looks_random(word.as_bytes()) => Form::Id,
        _ => Form::Numbered(family(word)),
    };
    (hash(word), form, length)
}

fn family(word: &str) -> u32 {
    let others = word.bytes().filter(|byte| !byte.is_ascii_digit());
    others.fold(0, |hash, byte| hash.wrapping_mul(131) ^ u32::from(byte.to_ascii_lowercase()))
}

fn is_time_unit(text: &str) -> bool {
    let text = text.strip_prefix(' ').unwrap_or(text);
    let length = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    match length {
        0 => {
            !text.as_bytes().first().is_none_or(u8::is_ascii)
                && TIME_UNITS.iter().any(|unit| text.starts_with(unit))
        }
        _ => TIME_UNITS.contains(&&text[..length]),
    }
}

/// Whether `word` changes between letters and digits more often than a name does, or is all hex.
fn looks_random(word: &[u8]) -> bool {
    let changes =
        word.windows(2).filter(|pair| pair[0].is_ascii_alphabetic() != pair[1].is_ascii_alphabetic());
    word.len() >= 6 && (changes.count() >= 2 || word.len() >= 7 && word.iter().all(u8::is_ascii_hexdigit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_told_apart_by_their_form() {
        use Form::*;
        let cases: [(&str, &[Form]); 8] = [
            ("Größe: данные, 完成!", &[Plain; 4]),
            ("1,024.5 of 3, 4", &[Number(1024.5), Plain, Number(3.0), Number(4.0)]),
            ("137M 40%", &[Number(137.0), Percent(40.0)]),
            ("shard3 v1.2", &[Numbered(family("Shard20")), Numbered(family("v10.0"))]),
            ("b82f2986-2e8b-abcd-3947-2cd219482da3 tmpvz3wgwb9", &[Id; 2]),
            ("2026-01-02T03:04:05.678Z 1767225600123 980ms", &[Clock; 3]),
            ("耗时3秒 2 seconds", &[Plain, Plain, Clock, Plain, Clock, Plain]),
            ("— … ", &[]),
        ];
        for (text, forms) in cases {
            assert_eq!(words(text).map(|word| word.form).collect::<Vec<_>>(), forms, "{text}");
        }
    }
}
