//! Splitting text into lines the way JavaScript's `split('\n')` and `trim()` do.

const NEWLINE: u16 = b'\n' as u16;

/// The trimmed, non-empty lines of `text`.
pub fn lines(text: &[u16]) -> impl Iterator<Item = &[u16]> {
    text.split(|&unit| unit == NEWLINE).map(trim).filter(|line| !line.is_empty())
}

/// Whether JavaScript's `trim()` removes this unit. Unlike Rust, it takes U+FEFF and leaves U+0085.
pub(super) fn is_blank(unit: u16) -> bool {
    matches!(
        unit,
        0x09..=0x0d | 0x20 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000 | 0xfeff
    )
}

fn trim(line: &[u16]) -> &[u16] {
    let start = line.iter().position(|&unit| !is_blank(unit)).unwrap_or(line.len());
    let end = line.iter().rposition(|&unit| !is_blank(unit)).map_or(start, |last| last + 1);
    &line[start..end]
}
