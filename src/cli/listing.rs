//! How an incident is put to a person, on the terminal and in a report.

use std::io::{self, Write};

use console::style;
use indicatif::HumanCount;

use super::terminal::local_time;
use crate::incident::{Action, Incident};
use crate::notice::Language;
use crate::quote::one_line;
use crate::replay::Found;

/// What the guard did.
pub(super) fn did(action: Action) -> &'static str {
    match action {
        Action::Notice => "added a notice",
        Action::Deny => "refused the call",
        Action::Cut => "cut and retried",
        Action::Stop => "ended the turn",
    }
}

/// What the guard would do.
pub(super) fn would(action: Action, language: Language) -> &'static str {
    match action {
        Action::Notice => language.pick("would add a notice", "会发送提醒"),
        Action::Deny => language.pick("would refuse the call", "会拒绝该调用"),
        Action::Cut => language.pick("would cut and retry", "会截断并重试"),
        Action::Stop => language.pick("would end the turn", "会结束本轮"),
    }
}

/// Where a runaway reply began and was caught, and how long it went on.
pub(super) fn extent(found: &Found, language: Language) -> Option<String> {
    let (span, after_cut) = found.incident.span.zip(found.after_cut)?;
    let [onset, offset, more] = [span.onset, span.offset, after_cut].map(|units| HumanCount(units as u64));
    Some(language.pick(
        format!("began at character {onset}, caught at {offset}, went on for {more} more"),
        format!("循环始于第 {onset} 个字符，在第 {offset} 个字符处被发现，之后又输出了 {more} 个字符"),
    ))
}

/// The line that opens a session's incidents.
pub(super) fn write_session(
    out: &mut dyn Write,
    id: &str,
    title: Option<&str>,
    is_first: bool,
) -> io::Result<()> {
    let title = title.map_or(String::new(), |title| format!("  {}", one_line(title, 60)));
    writeln!(out, "{}{}{title}", if is_first { "" } else { "\n" }, style(one_line(id, 100)).bold())
}

/// One incident: when it was and what is `done` about it, what was found, and the excerpt.
pub(super) fn write_incident(
    out: &mut dyn Write,
    time: u64,
    incident: &Incident,
    done: &str,
) -> io::Result<()> {
    let done = if incident.action == Action::Notice { style(done).yellow() } else { style(done).red() };
    writeln!(out, "  {}  {}  {done}", local_time(time), style(incident.kind).bold())?;
    writeln!(out, "      {}", one_line(&incident.summary, 200))?;
    writeln!(out, "      {} {}", style(">").dim(), one_line(&incident.excerpt, 300))
}
