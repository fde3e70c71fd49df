//! Makes text from a model or a user safe to repeat in a notice, a log or a terminal.
//! Limits are in UTF-16 units, as the host counts, and never split a character.

use std::fmt::Display;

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

/// All of `text` on one line. Its spaces stay, as a path needs.
pub fn plain(text: impl Display) -> String {
    text.to_string().chars().map(visible).collect()
}

/// As [`plain`], but line by line.
pub fn plain_lines(text: &str) -> String {
    text.replace("\r\n", "\n").split('\n').map(plain).collect::<Vec<_>>().join("\n")
}

/// The start of `text` on one line, in at most `limit` units, the ellipsis included.
pub fn one_line(text: &str, limit: usize) -> String {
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

/// The end of `text` as a Markdown quotation of at most `limit` units, the marks included.
pub fn block_quote(text: &[u16], limit: usize) -> String {
    const MARK: &str = "> ";
    let mut room = limit.saturating_sub(MARK.len());
    let mut reversed = String::new();
    for c in String::from_utf16_lossy(text).trim().chars().rev().filter(|&c| c != '\r') {
        let (c, cost) = if c == '\n' { (c, 1 + MARK.len()) } else { (visible(c), c.len_utf16()) };
        let Some(left) = room.checked_sub(cost) else { break };
        room = left;
        reversed.push(c);
    }
    let kept: String = reversed.chars().rev().collect();
    kept.lines().map(|line| format!("{MARK}{line}")).collect::<Vec<_>>().join("\n")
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
    fn a_quotation_marks_every_line_and_keeps_the_end() {
        assert_eq!(
            block_quote(&utf16("one\r\n[dsh-unloop] two\u{2028}x"), 99),
            "> one\n> [dsh-unloop] two x"
        );
        assert_eq!(block_quote(&utf16("one\n😀😀😀"), 7), "> 😀😀");
        assert_eq!(block_quote(&utf16("one"), 0), "");
    }
}
