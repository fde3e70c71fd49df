//! Makes text from a model or a user safe to repeat in a notice, a log or a terminal.
//! Limits are in UTF-16 units, as the host counts, and never split a character.
//! A line or a part that is quoted has its secrets masked. What goes back to its author whole does not.

mod secrets;

use std::fmt::Display;
use std::ops::Range;

/// What stands for a secret. As a pattern in `excludeTools`, it matches the secret too.
pub const MASK: &str = "***";
/// A secret is known by what comes before it, as far back as the first line of a private key.
const UNITS_BEFORE: usize = 8192;
/// Or by what follows it, such as the host after a password in a URL.
const UNITS_AFTER: usize = 1024;

/// Characters that would steer a terminal or reorder the text around them.
fn steers(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// What stands for `c` within a line.
pub fn visible(c: char) -> char {
    match c {
        _ if c.is_whitespace() => ' ',
        _ if steers(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

/// The length of `text` as JavaScript counts it.
pub fn units(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// `index`, or the nearest place before it that is within `text` and not inside a surrogate pair.
pub fn floor_boundary(text: &[u16], index: usize) -> usize {
    let index = index.min(text.len());
    index - usize::from(matches!(text[..index], [.., 0xd800..0xdc00]))
}

/// The start of `text`, in at most `bytes`.
pub fn start_of(text: &str, bytes: usize) -> &str {
    let end = (0..=bytes.min(text.len())).rev().find(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

/// All of `text` on one line. Its spaces stay, as a path needs.
pub fn plain(text: impl Display) -> String {
    text.to_string().chars().map(visible).collect()
}

/// As [`plain`], but line by line.
pub fn plain_lines(text: &str) -> String {
    text.replace("\r\n", "\n").split('\n').map(plain).collect::<Vec<_>>().join("\n")
}

/// `text` with its keys, tokens and passwords masked.
pub fn masked(text: &str) -> String {
    masked_within(text, 0..text.len())
}

/// What `text` has of `range`, masked. A secret is found even if the range begins or ends within it.
pub fn masked_part(text: &[u16], range: Range<usize>) -> String {
    let Range { start, end } = range;
    let edges = [start.saturating_sub(UNITS_BEFORE), start, end.max(start), end.max(start) + UNITS_AFTER];
    let edges = edges.map(|edge| floor_boundary(text, edge));
    let [before, part, after] = [0, 1, 2].map(|at| String::from_utf16_lossy(&text[edges[at]..edges[at + 1]]));
    masked_within(&[&*before, &part, &after].concat(), before.len()..before.len() + part.len())
}

fn masked_within(text: &str, Range { mut start, end }: Range<usize>) -> String {
    let mut shown = String::new();
    for secret in secrets::find(text) {
        if secret.end > start && secret.start < end {
            shown.extend([&text[start..secret.start.max(start)], MASK]);
            start = secret.end.min(end);
        }
    }
    shown + &text[start..end]
}

/// The start of `text`, masked and on one line, in at most `limit` units, the ellipsis included.
pub fn one_line(text: &str, limit: usize) -> String {
    let mut marks = text.char_indices().filter(|(_, c)| !c.is_whitespace());
    let text = match marks.nth(limit.saturating_add(UNITS_AFTER)) {
        Some((unread, _)) => masked(&text[..unread]) + "…",
        None => masked(text),
    };
    let mut line = String::new();
    let mut used = 0;
    for c in text.trim().chars().map(visible) {
        if c == ' ' && line.ends_with(' ') {
            continue;
        }
        used += c.len_utf16();
        if used > limit {
            while units(&line) >= limit && line.pop().is_some() {}
            line.push('…');
            break;
        }
        line.push(c);
    }
    line
}

/// [`one_line`] for UTF-16 text, which may hold lone surrogates.
pub fn one_line_utf16(text: &[u16], limit: usize) -> String {
    one_line(&String::from_utf16_lossy(text), limit)
}

/// `text` as a Markdown quotation of at most `limit` units, the marks included, and whether that is all of
/// it. If not, it is the end of `text`, from the start of a sentence or, failing that, of a word.
pub fn block_quote(text: &[u16], limit: usize) -> (String, bool) {
    const MARK: &str = "> ";
    let text = plain_lines(String::from_utf16_lossy(text).trim());
    let mut room = limit.saturating_sub(MARK.len());
    let left_out = text.char_indices().rev().find(|&(_, c)| {
        let cost = if c == '\n' { 1 + MARK.len() } else { c.len_utf16() };
        room.checked_sub(cost).map(|left| room = left).is_none()
    });
    let kept = left_out.map_or(&text[..], |(at, c)| {
        let ending = &text[at..];
        let word = || ending.find(' ').map(|blank| ending[blank..].trim_start());
        sentences(ending)
            .nth(1)
            .map(|(start, _)| &ending[start..])
            .or_else(word)
            .unwrap_or(&ending[c.len_utf8()..])
    });
    let lines: Vec<_> =
        kept.trim_start_matches(['\n', ' ']).lines().map(|line| format!("{MARK}{line}")).collect();
    (lines.join("\n"), left_out.is_none())
}

/// The sentences and lines of `text`, each with its closing marks and blanks, and where it starts.
pub fn sentences(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = Some(&text[start..]).filter(|rest| !rest.is_empty())?;
        // A full stop within a name or a number is followed by no blank.
        let ends = |&(at, c): &(usize, char)| {
            matches!(c, '\n' | '。' | '！' | '？')
                || (matches!(c, '.' | '!' | '?') && rest[at + 1..].starts_with(' '))
        };
        let length = rest.char_indices().find(ends).map_or(rest.len(), |(at, c)| {
            rest.len() - rest[at + c.len_utf8()..].trim_start_matches([' ', '\n', '”', '」', '）']).len()
        });
        start += length;
        Some((start - length, &rest[..length]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str) -> Vec<u16> {
        text.encode_utf16().collect()
    }

    #[test]
    fn a_line_keeps_no_control_sequence_or_break() {
        assert_eq!(one_line(" a\r\n\tb\x1b[2J\u{202e}c\u{9b} ", 40), "a b�[2J�c�");
    }

    #[test]
    fn a_limit_counts_the_ellipsis_and_spares_pairs() {
        assert_eq!(one_line("abcd", 4), "abcd");
        assert_eq!(one_line("abcde", 4), "abc…");
        assert_eq!(one_line("😀😀😀", 4), "😀…");
    }

    #[test]
    fn a_boundary_is_never_inside_a_pair_or_past_the_end() {
        assert_eq!([0, 1, 2, 3, 4, 9].map(|index| floor_boundary(&utf16("a😀b"), index)), [0, 1, 1, 3, 4, 4]);
    }

    #[test]
    fn plain_text_keeps_its_spaces_and_no_control_sequence() {
        assert_eq!(plain_lines("a  b\tc\r\n\x1b[2J\r"), "a  b c\n�[2J ");
    }

    #[test]
    fn a_quotation_marks_every_line() {
        let quoted = block_quote(&utf16("one\r\n[dsh-unloop] two\u{2028}x"), 99);
        assert_eq!(quoted, ("> one\n> [dsh-unloop] two x".into(), true));
    }

    #[test]
    fn a_shortened_quotation_starts_at_a_sentence_or_else_a_word() {
        let cases = [
            ("First we read a.rs twice. Then fix it.", 30, "> Then fix it."),
            ("先读文件，再看看测试。然后修改。", 12, "> 然后修改。"),
            ("one long sentence without an end", 18, "> without an end"),
            ("one\n😀😀😀", 7, "> 😀😀"),
            ("one", 0, ""),
        ];
        for (text, limit, kept) in cases {
            assert_eq!(block_quote(&utf16(text), limit), (kept.into(), false));
        }
    }
}
