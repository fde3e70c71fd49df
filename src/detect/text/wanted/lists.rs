//! The length of a list in a message or a tool result.

/// Fewer items than this are no list.
const SHORTEST: usize = 4;
/// The lines that a tool may put around what it returns, such as tags and an exit code.
const FRAME_LINES: usize = 5;
/// The most bytes in an item of a list that is written on one line.
const INLINE_ITEM: usize = 48;
/// How many places in a result are looked at, to tell a list from source code.
const SAMPLES: usize = 12;
const SAMPLE_BYTES: usize = 64;

fn as_count(items: usize) -> u32 {
    if items < SHORTEST { 0 } else { u32::try_from(items).unwrap_or(u32::MAX) }
}

/// The longest list in a message: lines with bullets or numbers, lines with no gap, or short items between commas.
pub(super) fn in_message(text: &str) -> u32 {
    let is_marked = |line: &&str| line.starts_with(|c: char| c.is_numeric() || "-*•#".contains(c));
    let marked = text.lines().map(str::trim_start).filter(is_marked).count();
    let block = longest_run(text.lines().map(|line| !line.trim().is_empty()));
    let is_item = |item: &str| item.len() <= INLINE_ITEM && !item.contains(". ") && !item.contains('。');
    // The first and the last item are joined to the sentence around the list.
    let inline = longest_run(text.split([',', ';', '，', '、', '；']).map(is_item)) + 2;
    as_count(marked.max(block).max(if inline >= 2 * SHORTEST { inline } else { 0 }))
}

fn longest_run(flags: impl Iterator<Item = bool>) -> usize {
    let lengths = flags.scan(0, |run, is_set| {
        *run = if is_set { *run + 1 } else { 0 };
        Some(*run)
    });
    lengths.max().unwrap_or(0)
}

/// The lines of a result, or the elements of an array on one line. Source code is no list.
pub(super) fn in_result(text: &str) -> u32 {
    let bytes = text.as_bytes();
    let count = |byte| memchr::memchr_iter(byte, bytes).count() + 1;
    match count(b'\n') {
        ..SHORTEST if text.starts_with('[') => {
            as_count(count(if text.starts_with("[{") { b'}' } else { b',' }))
        }
        lines if lines < SHORTEST + FRAME_LINES || is_code(bytes) => 0,
        lines => as_count(lines),
    }
}

/// Whether a third of the samples hold a call, an assignment or the end of a statement.
fn is_code(bytes: &[u8]) -> bool {
    let has_code = |sample: &&[u8]| {
        sample.windows(2).any(|pair| matches!(pair, [b'a'..=b'z', b'('] | [b' ', b'='] | [b';', b'\n']))
    };
    let samples =
        bytes.chunks(bytes.len().div_ceil(SAMPLES)).map(|part| &part[..part.len().min(SAMPLE_BYTES)]);
    samples.filter(has_code).count() * 3 >= SAMPLES
}
