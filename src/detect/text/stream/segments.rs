//! Cuts a stream into segments: lines, the sentences within a line, and pieces of text that has neither.

use super::Channel;
use super::arguments::Arguments;
use crate::detect::text::class::{Class, ascii};
use crate::detect::text::search::length_before;

/// The most characters in a segment.
const LONGEST: usize = 192;
/// The characters that may end a segment: a line break, and the stops of several scripts.
const ENDINGS: [char; 10] = ['\n', '.', '!', '?', '\u{61f}', '\u{6d4}', '\u{964}', '。', '！', '？'];

/// What ended a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Line,
    Sentence,
    /// The brace that closes the arguments of a call.
    Call,
    /// Nothing did: it ran on to the greatest length.
    RunOn,
}

/// A line or a sentence, with the blanks and empty lines before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment<'a> {
    pub(super) units: &'a [u16],
    pub(super) end: End,
    /// Whether the segment before it ended a line.
    follows_line: bool,
}

impl Segment<'_> {
    /// The blanks before its text, and the text without the blanks after it.
    pub(super) fn split_blanks(&self) -> (&[u16], &[u16]) {
        let is_ink = |unit: &u16| Class::of(*unit) != Class::Blank;
        let end = self.units.iter().rposition(is_ink).map_or(0, |last| last + 1);
        self.units[..end].split_at(self.units[..end].iter().position(is_ink).unwrap_or(0))
    }

    pub(super) fn starts_line(&self) -> bool {
        self.follows_line || self.split_blanks().0.contains(&b'\n'.into())
    }

    /// Whether it is a Markdown heading, a line in bold, or a question that opens a line.
    pub(super) fn is_heading(&self) -> bool {
        let is_heading = match self.split_blanks().1 {
            [0x23, ..] | [0x2a, 0x2a, .., 0x2a, 0x2a] | [.., 0x3f] => self.end == End::Line,
            [.., 0xff1f] => true,
            _ => false,
        };
        is_heading && self.starts_line()
    }

    /// The length of the shortest text that it holds twice or more and nothing else, or else its own length.
    pub(super) fn period(&self) -> usize {
        // The first characters may be left over from the text before.
        let units = &self.units[self.units.len() / 8..];
        let is_period = |&by: &usize| units[by..].iter().zip(units).all(|(unit, earlier)| unit == earlier);
        (1..=units.len() / 2).find(is_period).unwrap_or(self.units.len())
    }
}

/// Holds the segment that is being written.
#[derive(Debug)]
pub(super) struct Segmenter {
    arguments: Option<Arguments>,
    units: [u16; LONGEST],
    length: usize,
    /// How many of the units belong to the segment that was returned last.
    spent: usize,
    follows_line: bool,
    /// How many raw characters have been taken.
    pub(super) offset: usize,
}

impl Segmenter {
    pub(super) fn new(channel: Channel) -> Self {
        let arguments = (channel == Channel::Arguments).then(Arguments::default);
        Self { arguments, units: [0; LONGEST], length: 0, spent: 0, follows_line: true, offset: 0 }
    }

    /// Takes characters off `chunk` until a segment is complete, and returns that with the offset of its end.
    #[inline]
    pub(super) fn next(&mut self, chunk: &mut &[u16]) -> Option<(Segment<'_>, usize)> {
        if self.spent > 0 {
            self.units.copy_within(self.spent..self.length, 0);
            self.length -= std::mem::take(&mut self.spent);
        }
        let end = loop {
            self.skim(chunk);
            let raw = *chunk.split_off_first()?;
            self.offset += 1;
            let read = self.arguments.as_mut().map_or(Some((raw, false)), |arguments| arguments.read(raw));
            if let Some(end) = read.and_then(|(unit, ends_call)| self.push(unit, ends_call)) {
                break end;
            }
        };
        self.spent = if end == End::RunOn { cut_by_content(&self.units) } else { self.length };
        let follows_line = std::mem::replace(&mut self.follows_line, end == End::Line);
        let segment = Segment { units: &self.units[..self.spent], end, follows_line };
        Some((segment, self.offset - (self.length - self.spent)))
    }

    /// The fast path: copies the characters that need no decision. `push` would do the same with each.
    #[inline]
    fn skim(&mut self, chunk: &mut &[u16]) {
        if ends_in_stop(&self.units[..self.length])
            || self.arguments.as_ref().is_some_and(Arguments::is_in_escape)
        {
            return;
        }
        let room = &mut self.units[self.length..LONGEST - 1];
        let ahead = &chunk[..chunk.len().min(room.len())];
        let ahead = &ahead[..self.arguments.as_ref().map_or(ahead.len(), |_| Arguments::plain_length(ahead))];
        let taken = length_before(ahead, ENDINGS);
        room[..taken].copy_from_slice(&ahead[..taken]);
        (self.length, self.offset, *chunk) = (self.length + taken, self.offset + taken, &chunk[taken..]);
    }

    #[inline]
    fn push(&mut self, unit: u16, ends_call: bool) -> Option<End> {
        self.units[self.length] = unit;
        let before = &self.units[..self.length];
        self.length += 1;
        match unit {
            _ if ends_call => Some(End::Call),
            0x0a if before.iter().rev().any(|&unit| Class::of(unit) != Class::Blank) => Some(End::Line),
            0x20 if ends_in_stop(before)
                && label_end(before) != before.len()
                && before.iter().rev().any(|&unit| Class::of(unit).is_letter()) =>
            {
                Some(End::Sentence)
            }
            _ if is_full_stop(unit) => Some(End::Sentence),
            _ => (self.length == LONGEST).then_some(End::RunOn),
        }
    }
}

/// Where to cut text that runs on: where the hash of the characters before is least, and between words if
/// possible. The place depends on the text alone, so each copy of a cycle is cut into the same segments.
fn cut_by_content(units: &[u16; LONGEST]) -> usize {
    let (mut hash, mut best) = (0u32, (u32::MAX, LONGEST));
    for (at, &unit) in units.iter().enumerate().skip(LONGEST / 4) {
        hash = (hash << 2).wrapping_add(u32::from(unit).wrapping_mul(0x9e37_79b9));
        let is_in_word = matches!(Class::of(unit), Class::Letter | Class::Glyph | Class::Digit);
        let rank = u32::from(is_in_word) << 31 | hash.wrapping_mul(0x85eb_ca6b) >> 1;
        if at >= LONGEST / 3 && rank <= best.0 {
            best = (rank, at + 1);
        }
    }
    best.1
}

/// Whether the last character, inside any closing quotes, brackets or emphasis, ends a sentence.
#[inline]
pub(super) fn ends_in_stop(units: &[u16]) -> bool {
    let is_closing = |unit: u16| matches!(ascii(unit), b'*' | b'"' | b')') || unit == 0x201d;
    let last = units.iter().rev().take(4).find(|&&unit| !is_closing(unit));
    last.is_some_and(|&unit| matches!(ascii(unit), b'.' | b'!' | b'?'))
}

/// The Arabic, Urdu, Devanagari and Chinese stops, which need no blank after them.
pub(super) fn is_full_stop(unit: u16) -> bool {
    unit >= 0x80 && ENDINGS.iter().any(|&stop| stop as u16 == unit)
}

/// Where the label of a list's item ends, as in `12.`, `(12)`, `**12、` or `ab.`, or 0 if there is none.
pub(super) fn label_end(units: &[u16]) -> usize {
    let is_opening =
        |&&unit: &&u16| Class::of(unit) == Class::Blank || matches!(unit, 0x23 | 0x28 | 0x2a | 0xff08);
    let start = units.iter().take_while(is_opening).count();
    let run = |belongs: fn(&&u16) -> bool| units[start..].iter().take_while(belongs).count();
    let length = match run(|&&unit| Class::of(unit) == Class::Digit) {
        // `OK.` and `Go.` are sentences, so only small letters come in twos.
        0 => run(|&&unit| ascii(unit).is_ascii_lowercase())
            .min(2)
            .max(run(|&&unit| ascii(unit).is_ascii_uppercase()).min(1)),
        digits => digits,
    };
    let is_closed = matches!(units.get(start + length), Some(0x29 | 0x2e | 0x3001 | 0xff09 | 0xff0e));
    let goes_on = units.get(start + length + 1).is_some_and(|&unit| ascii(unit).is_ascii_alphanumeric());
    if length > 0 && is_closed && !goes_on { start + length + 1 } else { 0 }
}
