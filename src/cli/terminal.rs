//! Words and numbers as a person reads them. Whatever comes from a file passes through [`plain`].

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;

use console::{StyledObject, style};
use indicatif::HumanCount;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::NAME;
use crate::incident::{Action, Incident};
use crate::quote::one_line;

/// `text` on one line, with nothing in it that steers a terminal. Its spaces stay, as a path needs.
pub(super) fn plain(text: impl Display) -> String {
    let text = text.to_string().replace(['\t', '\n'], " ");
    text.split(' ').map(|word| one_line(word, usize::MAX)).collect::<Vec<_>>().join(" ")
}

/// As [`plain`], but line by line.
pub(super) fn plain_lines(text: &str) -> String {
    text.split('\n').map(plain).collect::<Vec<_>>().join("\n")
}

/// A sentence on standard error.
pub(super) fn warn(message: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{NAME}: {}", plain_lines(&message.to_string()));
}

/// "1 call", "1,200 calls".
pub(super) fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(number), if number == 1 { "" } else { "s" })
}

pub(super) fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

/// In the machine's time zone. A log may have no times.
pub(super) fn local_time(milliseconds: u64) -> String {
    static ZONE: LazyLock<TimeZone> = LazyLock::new(TimeZone::system);
    let time = i64::try_from(milliseconds).ok().filter(|&ms| ms > 0).map(Timestamp::from_millisecond);
    time.and_then(Result::ok)
        .map_or("(no time)".into(), |time| ZONE.to_datetime(time).strftime("%Y-%m-%d %H:%M:%S").to_string())
}

fn coloured(action: Action, words: &str) -> StyledObject<&str> {
    match action {
        Action::Notice => style(words).yellow(),
        Action::Deny | Action::Cut | Action::Stop => style(words).red(),
    }
}

/// What the guard would do, in words.
pub(super) fn would(action: Action) -> &'static str {
    match action {
        Action::Notice => "would add a notice",
        Action::Deny => "would refuse the call",
        Action::Cut => "would cut and retry",
        Action::Stop => "would end the turn",
    }
}

/// One incident: when it was and what is `done` about it, what was found, and the excerpt.
pub(super) fn write_incident(
    out: &mut dyn Write,
    time: u64,
    incident: &Incident,
    done: &str,
) -> io::Result<()> {
    let (kind, done) = (style(incident.kind).bold(), coloured(incident.action, done));
    writeln!(out, "  {}  {kind}  {done}", local_time(time))?;
    writeln!(out, "      {}", one_line(&incident.summary, 200))?;
    writeln!(out, "      {} {}", style(">").dim(), one_line(&incident.excerpt, 300))
}

/// One line of JSON. It may end up on a terminal too, so what [`plain`] would hide is escaped.
pub(super) fn write_json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    let mut line = String::new();
    for c in serde_json::to_string(value)?.chars() {
        if c <= '~' || c.is_alphanumeric() || plain(c).starts_with(c) {
            line.push(c);
        } else {
            line += &format!("\\u{:04x}", u32::from(c));
        }
    }
    writeln!(out, "{line}")
}
