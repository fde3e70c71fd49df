//! A log file as a stream of lines, plain or in zstd frames.

use std::borrow::Cow;
use std::io::{self, BufReader, ErrorKind, Read};
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytesBuilder;
use zstd::zstd_safe::{DCtx, MAGICNUMBER, ResetDirective};

use super::{LogProblem, Meter, archive};

/// A longer line is refused.
pub(super) const LINE_BYTES: usize = 256 << 20;
const BUFFER_BYTES: usize = 96 << 10;
/// The room for lines, until a longer one comes.
const ROOM_BYTES: usize = 512 << 10;

/// Tells a meter how much of a file has been read, and ends the reading when it says so.
struct Metered<'a>(&'a mut dyn Read, &'a Meter<'a>);

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        if self.1(count) { Ok(count) } else { Err(io::Error::other("the scan was ended")) }
    }
}

/// One line that is not blank.
#[derive(Debug)]
pub(super) struct Line<'a> {
    pub(super) number: u64,
    pub(super) text: Cow<'a, str>,
    /// False for a last line that a crash may have cut short.
    pub(super) is_ended: bool,
}

/// What one thread lends to log after log, because setting it up costs more than reading a short one.
#[derive(Default)]
pub(super) struct Workspace {
    zstd: DCtx<'static>,
    buffer: Vec<u8>,
}

/// Unlike `BufRead::read_until`, it searches with vector instructions and does not copy a line.
pub(super) struct LogLines<'a> {
    reader: Box<dyn Read + 'a>,
    is_compressed: bool,
    buffer: &'a mut Vec<u8>,
    /// The part of `buffer` that has been filled and not yet handed out.
    unread: Range<usize>,
    number: u64,
}

impl<'a> LogLines<'a> {
    pub(super) fn open(
        file: &'a mut dyn Read,
        Workspace { zstd, buffer }: &'a mut Workspace,
        meter: &'a Meter<'a>,
    ) -> Result<Self, LogProblem> {
        let mut file = BufReader::with_capacity(BUFFER_BYTES, Metered(file, meter));
        // One read of a pipe may bring less than this.
        let mut magic = Vec::new();
        file.by_ref().take(4).read_to_end(&mut magic).map_err(LogProblem::Io)?;
        if magic == archive::MAGIC {
            return Err(LogProblem::Archive);
        }
        let is_compressed = magic == MAGICNUMBER.to_le_bytes();
        let file = io::Cursor::new(magic).chain(file);
        let reader: Box<dyn Read> = if is_compressed {
            zstd.reset(ResetDirective::SessionOnly).expect("a session can always be reset");
            Box::new(zstd::Decoder::with_context(file, zstd))
        } else {
            Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(file))
        };
        buffer.resize(ROOM_BYTES, 0);
        buffer.shrink_to_fit();
        Ok(Self { reader, is_compressed, buffer, unread: 0..0, number: 0 })
    }

    pub(super) fn next(&mut self) -> Result<Option<Line<'_>>, LogProblem> {
        loop {
            self.number += 1;
            let (line, is_ended) = self.take_line()?;
            if !self.buffer[line.clone()].trim_ascii_start().is_empty() {
                let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(self.buffer[line].trim_ascii());
                return Ok(Some(Line { number: self.number, text, is_ended }));
            }
            if !is_ended {
                return Ok(None);
            }
        }
    }

    /// Where the bytes up to the next line feed are, and whether there was one.
    fn take_line(&mut self) -> Result<(Range<usize>, bool), LogProblem> {
        let mut length = 0;
        loop {
            let end = memchr::memchr(b'\n', &self.buffer[self.unread.clone()][length..]);
            length = end.map_or(self.unread.len(), |end| length + end);
            if length > LINE_BYTES {
                return Err(LogProblem::LongLine { line: self.number });
            }
            if end.is_some() || self.fill()? == 0 {
                let line = self.unread.start..self.unread.start + length;
                self.unread.start = line.end + usize::from(end.is_some());
                return Ok((line, end.is_some()));
            }
        }
    }

    /// Reads more, and tells how much.
    fn fill(&mut self) -> Result<usize, LogProblem> {
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
        }
        if self.unread.end == self.buffer.len() {
            self.buffer.resize(self.unread.end + ROOM_BYTES, 0);
        }
        let count = match self.reader.read(&mut self.buffer[self.unread.end..]) {
            Ok(count) => count,
            Err(error) if error.kind() == ErrorKind::Interrupted => return self.fill(),
            // A torn last frame.
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => 0,
            Err(error) if self.is_compressed && error.raw_os_error().is_none() => {
                return Err(LogProblem::Zstd { line: self.number, error });
            }
            Err(error) => return Err(LogProblem::Io(error)),
        };
        self.unread.end += count;
        Ok(count)
    }
}
