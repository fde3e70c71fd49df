//! Why a log, or a part of one, could not be read.

use std::{fmt, io};

use crate::panics::Panic;

use super::NEWEST_FORMAT;
use super::lines::LINE_BYTES;

/// The cause, worded to follow the file's name.
#[derive(Debug)]
#[expect(missing_docs, reason = "the wording below says what each is")]
pub enum LogProblem {
    Io(io::Error),
    Zstd { line: u64, error: io::Error },
    LongLine { line: u64 },
    Empty,
    NotJson,
    NoHeader,
    Archive,
    LongFork,
    FutureFormat(u64),
    BadLines { first: u64, count: u64, error: serde_json::Error },
    Fault(Option<Panic>),
}

impl fmt::Display for LogProblem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => write!(out, "cannot be read: {error}"),
            Self::Zstd { line, error } => {
                write!(out, "has a damaged zstd frame at line {line} ({error}); the rest was not read")
            }
            Self::LongLine { line } => {
                let limit = LINE_BYTES >> 20;
                write!(out, "has a line over the limit of {limit} MiB (line {line}); the rest was not read")
            }
            Self::Empty => out.write_str("is empty, or ends before its session header does"),
            Self::NotJson => out.write_str("is not a session log: it is neither zstd nor JSON lines"),
            Self::NoHeader => out.write_str("is not a session log: its first line is no session header"),
            Self::Archive => out.write_str("is a zip archive, which is read only from a file named *.zip"),
            Self::LongFork => out.write_str(
                "is a fork that inherited too many incidents to tell from its own; the rest was not read",
            ),
            Self::FutureFormat(version) => write!(
                out,
                "is in log format v{version}, which is newer than this dsh-unloop knows \
                 (v0 to v{NEWEST_FORMAT}); update dsh-unloop to read it"
            ),
            Self::BadLines { first, count, error } => {
                // The position that serde_json adds is within one field, and would only mislead.
                let error = error.to_string();
                let cause = error.rsplit_once(" at line ").map_or(&*error, |(cause, _)| cause);
                let cause = crate::quote::one_line(cause, 100);
                write!(out, "has no valid JSON event on line {first} ({cause})")?;
                if *count > 1 {
                    write!(out, " and on {} more", count - 1)?;
                }
                out.write_str("; the other lines were read")
            }
            Self::Fault(panic) => {
                out.write_str("met a fault in dsh-unloop; please report it")?;
                panic.iter().try_for_each(|panic| {
                    write!(out, ": {}", crate::quote::one_line(&panic.to_string(), 400))
                })
            }
        }
    }
}
