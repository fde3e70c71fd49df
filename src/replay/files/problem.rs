//! Why a log, or a part of one, could not be read.

use std::io;

use super::NEWEST_FORMAT;
use super::lines::LINE_BYTES;
use crate::panics::Panic;
use crate::quote::one_line;

/// The cause, worded to follow the file's name.
#[derive(Debug, derive_more::Display)]
#[expect(missing_docs, reason = "the wording says what each is")]
pub enum LogProblem {
    #[display("cannot be read: {_0}")]
    Io(io::Error),
    #[display("has a damaged zstd frame at line {line} ({error}); the rest was not read")]
    Zstd { line: u64, error: io::Error },
    #[display("has a line over the limit of {} MiB (line {line}); the rest was not read", LINE_BYTES >> 20)]
    LongLine { line: u64 },
    #[display("is empty, or ends before its session header does")]
    Empty,
    #[display("is not a session log: it is neither zstd nor JSON lines")]
    NotJson,
    #[display("is not a session log: its first line is no session header")]
    NoHeader,
    #[display("is a zip archive, which is read only from a file named *.zip")]
    Archive,
    #[display("is a fork that inherited too many incidents to tell from its own; the rest was not read")]
    LongFork,
    #[display(
        "is in log format v{_0}, which is newer than this dsh-unloop knows (v0 to v{NEWEST_FORMAT}); \
         update dsh-unloop to read it"
    )]
    FutureFormat(u64),
    #[display("has no valid JSON event on line {first} {}; the other lines were read", cause(error, *count))]
    BadLines { first: u64, count: u64, error: serde_json::Error },
    #[display("met a fault in dsh-unloop; please report it{}", _0.as_ref().map(detail).unwrap_or_default())]
    Fault(Option<Panic>),
}

/// The position that serde_json adds is within one field, and would only mislead.
fn cause(error: &serde_json::Error, lines: u64) -> String {
    let error = error.to_string();
    let cause = one_line(error.rsplit_once(" at line ").map_or(&*error, |(cause, _)| cause), 100);
    if lines > 1 { format!("({cause}) and on {} more", lines - 1) } else { format!("({cause})") }
}

fn detail(panic: &Panic) -> String {
    format!(": {}", one_line(&panic.to_string(), 400))
}
