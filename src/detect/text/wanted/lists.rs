//! The length of a list in a message or a tool result.

/// A tool puts up to this many lines around what it returns, and a sentence has fewer commas without being a list.
const SHORTEST: usize = 8;
/// The most bytes in an item of a list that is written on one line.
const INLINE_ITEM: usize = 48;
/// How many places in a result are looked at, to tell a list from source code.
const SAMPLES: usize = 12;
const SAMPLE_BYTES: usize = 64;

/// The lines of a message that have text, or else its longest run of short items between commas.
pub(super) fn in_message(text: &str) -> usize {
    let is_item = |item: &str| item.len() <= INLINE_ITEM && !item.contains(". ") && !item.contains('。');
    let items: Vec<_> = text.split([',', ';', '，', '、', '；']).map(is_item).collect();
    // The first and the last item are joined to the sentence around the list.
    let inline = items.split(|is_item| !is_item).map(|run| run.len() + 2).filter(|&run| run >= SHORTEST);
    inline.fold(text.lines().filter(|line| !line.trim().is_empty()).count(), usize::max)
}

/// The lines of a result, or the elements of an array on one line. Source code is no list.
pub(super) fn in_result(text: &str) -> usize {
    let count = |byte| memchr::memchr_iter(byte, text.as_bytes()).count() + 1;
    match count(b'\n') {
        ..=SHORTEST if text.starts_with('[') => count(if text.starts_with("[{") { b'}' } else { b',' }),
        lines if lines <= SHORTEST || is_code(text.as_bytes()) => 0,
        lines => lines,
    }
}

/// Whether a third of the samples hold a call, an assignment or the end of a statement.
fn is_code(bytes: &[u8]) -> bool {
    let is_syntax = |pair: &[u8]| matches!(pair, [b'a'..=b'z', b'('] | [b' ', b'='] | [b';', b'\n']);
    let parts = bytes.chunks(bytes.len().div_ceil(SAMPLES));
    parts.filter(|part| part.windows(2).take(SAMPLE_BYTES).any(is_syntax)).count() * 3 >= SAMPLES
}
