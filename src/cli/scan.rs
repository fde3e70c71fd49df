//! `dsh-unloop scan`: what the guard would have done in saved sessions.

use std::io::{self, Write};
use std::path::PathBuf;

use console::style;
use indicatif::HumanCount;
use serde::Serialize;

use super::sessions::{Coverage, Sessions};
use super::settings::Settings;
use super::tally::Tally;
use super::terminal::{count, percent, plain, would, write_incident, write_json};
use super::{Failure, Status};
use crate::quote::one_line;
use crate::replay::{Found, Log, Session, Setup};

#[derive(Debug, clap::Args)]
pub(super) struct Scan {
    #[command(flatten)]
    sessions: Sessions,
    #[command(flatten)]
    settings: Settings,
    /// Print one JSON object a line: the incidents, then a summary
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    session: &'a str,
    #[serde(flatten)]
    found: &'a Found,
}

#[derive(Serialize)]
struct Summary<'a> {
    #[serde(flatten)]
    coverage: &'a Coverage,
    #[serde(flatten)]
    tally: &'a Tally,
}

impl Scan {
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Status, Failure> {
        let setup = Setup { policies: vec![self.settings.config()?.into()], studied: None };
        let (mut tally, mut troubled, mut last) = (Tally::default(), 0, PathBuf::new());
        let coverage = self.sessions.replay(&setup, |log, news| {
            for found in &news.found {
                tally.add_found(found);
                if self.json {
                    write_json(
                        out,
                        &Line { file: &log.path.to_string_lossy(), session: &news.session.id, found },
                    )?;
                    continue;
                }
                if last != log.path {
                    write_heading(out, log, &news.session, troubled == 0)?;
                    (troubled, last) = (troubled + 1, log.path.clone());
                }
                write_found(out, found)?;
            }
            out.flush()
        })?;
        if self.json {
            write_json(
                out,
                &serde_json::json!({ "summary": Summary { coverage: &coverage, tally: &tally } }),
            )?;
        } else if coverage.totals.sessions > 0 {
            write_totals(out, &coverage, &tally, troubled)?;
        }
        Ok(match (coverage.unreadable, tally.incidents) {
            (0, 0) => Status::Clean,
            (0, _) => Status::Findings,
            _ => Status::Trouble,
        })
    }
}

fn write_heading(out: &mut dyn Write, log: &Log, session: &Session, is_first: bool) -> io::Result<()> {
    let title = session.title.as_ref().map_or(String::new(), |title| format!("  {}", one_line(title, 60)));
    writeln!(out, "{}{}{title}", if is_first { "" } else { "\n" }, style(one_line(&session.id, 100)).bold())?;
    writeln!(out, "{}", style(plain(log.path.display())).dim())
}

fn write_found(out: &mut dyn Write, found: &Found) -> io::Result<()> {
    write_incident(out, found.time, &found.incident, would(found.incident.action))?;
    let Some((span, after_cut)) = found.incident.span.zip(found.after_cut) else { return Ok(()) };
    let [onset, offset, more] = [span.onset, span.offset, after_cut].map(|units| HumanCount(units as u64));
    writeln!(out, "      began at character {onset}, caught at {offset}, went on for {more} more")
}

/// "Read 2 sessions: 9 messages, 7 calls."
pub(super) fn write_coverage(out: &mut dyn Write, coverage: &Coverage) -> io::Result<()> {
    let totals = &coverage.totals;
    let mut parts = vec![count(totals.messages, "message"), count(totals.calls, "call")];
    parts.extend((totals.attempts > 0).then(|| count(totals.attempts, "uncommitted attempt")));
    write!(out, "Read {}: {}.", count(totals.sessions, "session"), parts.join(", "))?;
    if coverage.unreadable > 0 {
        write!(out, " {} could not be read in full.", count(coverage.unreadable, "path"))?;
    }
    writeln!(out)
}

fn write_totals(out: &mut dyn Write, coverage: &Coverage, tally: &Tally, troubled: u64) -> io::Result<()> {
    if troubled > 0 {
        writeln!(out)?;
    }
    write_coverage(out, coverage)?;
    writeln!(out, "{}", style(tally.sentence(troubled)).bold())?;
    if tally.incidents > 0 {
        let (after, all) = (tally.after_cut, coverage.totals.output);
        let (share, all) = (percent(after, all), HumanCount(all));
        writeln!(out, "Output after the point of a cut: {} ({share} of {all}).", count(after, "character"))?;
    }
    Ok(())
}
