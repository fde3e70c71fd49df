//! Warnings, times and JSON, safe to print.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use dsh_unloop::NAME;
use dsh_unloop::quote::{plain_lines, visible};

/// The machine's.
pub(super) static ZONE: LazyLock<TimeZone> = LazyLock::new(TimeZone::system);

/// A sentence on standard error.
pub(super) fn warn(message: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{NAME}: {}", plain_lines(&message.to_string()));
}

/// In the machine's time zone. A log may have no times.
pub(super) fn local_time(milliseconds: u64) -> String {
    let time = i64::try_from(milliseconds).ok().filter(|&ms| ms > 0).map(Timestamp::from_millisecond);
    time.and_then(Result::ok)
        .map_or("(no time)".into(), |time| ZONE.to_datetime(time).strftime("%Y-%m-%d %H:%M:%S").to_string())
}

/// One line of JSON. It may end up on a terminal too, so what could steer one is escaped.
pub(super) fn write_json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    let mut line = String::new();
    for c in serde_json::to_string(value)?.chars() {
        if visible(c) == c {
            line.push(c);
        } else {
            line += &format!("\\u{:04x}", u32::from(c));
        }
    }
    writeln!(out, "{line}")
}
