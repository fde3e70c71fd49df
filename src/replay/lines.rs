//! A log file as a stream of lines, plain or in zstd frames.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use zstd::zstd_safe::{DCtx, MAGICNUMBER, ResetDirective};

use super::{LogProblem, Meter, archive};

/// A longer line is refused.
pub(super) const LINE_BYTES: usize = 256 << 20;
const BUFFER_BYTES: usize = 64 << 10;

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

pub(super) struct LogLines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    is_compressed: bool,
    line: Vec<u8>,
    number: u64,
}

impl<'a> LogLines<'a> {
    /// `zstd` is lent because setting one up costs more than reading a short log.
    pub(super) fn open(
        file: &'a mut dyn Read,
        zstd: &'a mut DCtx<'static>,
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
        let bytes: Box<dyn Read> = if is_compressed {
            zstd.reset(ResetDirective::SessionOnly).expect("a session can always be reset");
            Box::new(zstd::Decoder::with_context(file, zstd))
        } else {
            Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(file))
        };
        let reader = BufReader::with_capacity(BUFFER_BYTES, bytes);
        Ok(Self { reader, is_compressed, line: Vec::new(), number: 0 })
    }

    pub(super) fn next(&mut self) -> Result<Option<Line<'_>>, LogProblem> {
        loop {
            self.number += 1;
            let is_ended = self.fill_line()?;
            if !self.line.trim_ascii_start().is_empty() {
                let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(self.line.trim_ascii());
                return Ok(Some(Line { number: self.number, text, is_ended }));
            }
            if !is_ended {
                return Ok(None);
            }
        }
    }

    /// Reads up to the next line feed, and tells whether there was one.
    fn fill_line(&mut self) -> Result<bool, LogProblem> {
        self.line.clear();
        match self.reader.by_ref().take(LINE_BYTES as u64 + 1).read_until(b'\n', &mut self.line) {
            Ok(_) if self.line.ends_with(b"\n") => Ok(true),
            Ok(length) if length > LINE_BYTES => Err(LogProblem::LongLine { line: self.number }),
            Ok(_) => Ok(false),
            // A torn last frame.
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(false),
            Err(error) if self.is_compressed && error.raw_os_error().is_none() => {
                Err(LogProblem::Zstd { line: self.number, error })
            }
            Err(error) => Err(LogProblem::Io(error)),
        }
    }
}
