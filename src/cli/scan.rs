//! `dsh-unloop scan`: what the guard would have done in saved sessions.

use std::io::{self, Write};
use std::path::PathBuf;

use console::style;
use indicatif::HumanCount;
use serde::Serialize;

use super::listing::{extent, would, write_incident, write_session};
use super::sessions::{Coverage, Sessions};
use super::settings::Settings;
use super::tally::Tally;
use super::terminal::{count, percent, write_json};
use super::{Failure, Status};
use crate::notice::Language;
use crate::quote::plain;
use crate::replay::{Found, Log, Session, Setup};

const EXAMPLES: &str = "\
Examples:
  dsh-unloop scan
  dsh-unloop scan ~/.dsh/sessions --config ~/.dsh/profiles/web/cordis.patch.yml
  dsh-unloop scan session.v4.jsonl.zstd --set mode=deny --set preset=aggressive --json

Reads log formats v0 to v4, plain or zstd, and never writes to a log. A line may be up to 256 MiB.
Exits 0 with no incident, 1 with some, and 2 on a usage error or if a file could not be read.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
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
    write_session(out, &session.id, session.title.as_deref(), is_first)?;
    writeln!(out, "{}", style(plain(log.path.display())).dim())
}

fn write_found(out: &mut dyn Write, found: &Found) -> io::Result<()> {
    write_incident(out, found.time, &found.incident, would(found.incident.action, Language::En))?;
    extent(found, Language::En).map_or(Ok(()), |extent| writeln!(out, "      {extent}"))
}

fn write_totals(out: &mut dyn Write, coverage: &Coverage, tally: &Tally, troubled: u64) -> io::Result<()> {
    if troubled > 0 {
        writeln!(out)?;
    }
    writeln!(out, "{coverage}")?;
    writeln!(out, "{}", style(tally.sentence(troubled)).bold())?;
    if tally.incidents > 0 {
        let (after, all) = (tally.after_cut, coverage.totals.output);
        let (share, all) = (percent(after, all), HumanCount(all));
        writeln!(out, "Output after the point of a cut: {} ({share} of {all}).", count(after, "character"))?;
    }
    Ok(())
}
