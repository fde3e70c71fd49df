//! Tells prose from code and data, which repeat by nature. The form only chooses a limit: every form has one.

use super::segments::{End, Segment, ends_in_stop, is_full_stop};
use super::tokens::{Token, TokenKind};
use crate::detect::text::class::{Class, ascii, starts_table_row};

/// About how many of the last letters decide the form.
const MEMORY: f32 = 300.0;

/// What a stretch of text is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Sentences, headings and list items.
    Prose,
    /// Punctuation, emoji and blanks outside a code block.
    Symbols,
    /// Code, markup and formulas.
    Code,
    /// Tables, numbers, logs and encodings.
    Data,
    /// The arguments of a call.
    File,
    /// One short call after another.
    Calls,
}

const FORMS: [Form; 6] = [Form::Prose, Form::Symbols, Form::Code, Form::Data, Form::File, Form::Calls];

/// The counts of one segment that decide its form.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub(super) words: u32,
    letters: u32,
    pub(super) digits: u32,
    /// Marks that prose does not use, or not without a blank after them.
    symbols: u32,
}

impl Tally {
    #[inline]
    pub(super) fn add(&mut self, token: &Token, units: &[u16]) {
        match token.kind {
            TokenKind::Word => (self.words, self.letters) = (self.words + 1, self.letters + token.letters),
            TokenKind::Number if Class::of(units[token.start]) == Class::Glyph => {
                (self.letters, self.digits) = (self.letters + token.letters, self.digits + 1)
            }
            TokenKind::Number => self.digits += token.letters,
            TokenKind::Mark => {
                let is_tight = matches!(ascii(units[token.start]), b',' | b':')
                    && units.get(token.end).is_some_and(|&next| ascii(next).is_ascii_alphanumeric());
                self.symbols += u32::from(is_tight || Class::of(units[token.start]) == Class::Symbol);
            }
        }
    }
}

/// What earlier segments have opened, and how much of each form they held.
#[derive(Debug, Default)]
pub(super) struct Layout {
    in_fence: bool,
    /// Whether the line is a row of a table, and whether it starts as code does.
    line: (bool, bool),
    recent: [f32; FORMS.len()],
}

impl Layout {
    /// The form that most of the latest text has, now that a segment of `form` has been added.
    pub(super) fn prevailing(&mut self, form: Form, letters: f32) -> Form {
        self.recent
            .iter_mut()
            .for_each(|share| *share = *share * MEMORY / (MEMORY + letters) + f32::MIN_POSITIVE * 1e9);
        self.recent[form as usize] += letters;
        let shares = FORMS.into_iter().zip(self.recent);
        shares
            .fold(
                (form, self.recent[form as usize]),
                |best, other| if other.1 > best.1 { other } else { best },
            )
            .0
    }

    /// The form of a segment of a reply or its reasoning. `tally` leaves out a list's label.
    pub(super) fn read(&mut self, segment: &Segment, tally: &Tally, has_label: bool) -> Form {
        let (indent, text) = segment.split_blanks();
        let at = |index: usize| text.get(index).map_or(0, |&unit| ascii(unit));
        let is_fence = [at(0), at(1), at(2)] == *b"```";
        if segment.starts_line() {
            // A named fence always opens, so one stray mark does not turn the rest of the reply inside out.
            self.in_fence =
                if is_fence { at(3).is_ascii_alphabetic() || !self.in_fence } else { self.in_fence };
            let is_indented = matches!(indent, [.., 0x20, 0x20] | [.., 0x09])
                && !has_label
                && !matches!(at(0), b'-' | b'*');
            let has_cells = tally.symbols <= 12
                && !ends_in_stop(text)
                && text.iter().map(|&unit| u16::from(unit == 0x09) + u16::from(unit == 0x7c)).sum::<u16>()
                    >= 2;
            self.line = (starts_table_row(text) || has_cells || is_record(text, has_label), is_indented);
        }
        let (is_table, is_set_off) = (self.line.0, self.line.1 || self.in_fence || is_fence);
        let Tally { words, letters, digits, symbols } = *tally;
        let has_stop = ends_in_stop(text) || text.last().is_some_and(|&unit| is_full_stop(unit));
        let starts_plainly = has_label || !at(0).is_ascii_punctuation() || !is_set_off;
        let is_sentence = has_stop && starts_plainly && at(text.len().wrapping_sub(1)) != b'"';
        let is_lone_tag = at(0) == b'<' && words == 1 && segment.end == End::Line;
        match () {
            _ if is_table && segment.end != End::RunOn => Form::Data,
            _ if is_sentence && letters > 0 && symbols * 3 <= letters && digits <= letters * 3 => Form::Prose,
            _ if digits > letters => Form::Data,
            _ if letters == 0 && segment.end == End::RunOn && !self.in_fence => Form::Symbols,
            _ if is_set_off
                || segment.end == End::Line && matches!(at(text.len().wrapping_sub(1)), b';' | b'{') =>
            {
                Form::Code
            }
            _ if letters == 0 && !has_label => Form::Symbols,
            _ if symbols * 12 > letters && !is_lone_tag => Form::Code,
            _ => Form::Prose,
        }
    }
}

/// Whether a line is one of a log, which starts with a time, or a frame of a stack trace.
fn is_record(text: &[u16], has_label: bool) -> bool {
    let starts = |opening: &[u8]| {
        text.len() > opening.len() && opening.iter().zip(text).all(|(&byte, &unit)| unit == u16::from(byte))
    };
    let is_time = |units: &[u16]| {
        Class::of(units[0]) == Class::Digit && ascii(units[1]) == b':' && ascii(units[4]) == b':'
    };
    starts(b"File \"")
        || starts(b"at ") && text.contains(&b':'.into())
        || !has_label && text.windows(5).take(16).any(is_time)
}
