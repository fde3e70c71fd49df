//! `dsh-unloop incidents`: what the live guard did, from its journal.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::Path;

use console::style;
use serde::Deserialize;
use serde_json::Value;

use super::home::dsh_home;
use super::listing::{did, would, write_incident, write_session};
use super::tally::Tally;
use super::terminal::{count, warn, write_json};
use super::{Failure, Status};
use crate::incident::{Action, Incident, Kind};
use crate::journal::{Journal, VERSION};
use crate::notice::Language;
use crate::quote::plain;

const EXAMPLES: &str = "\
Examples:
  dsh-unloop incidents --last 10
  dsh-unloop incidents --session 72dd4712 --json

Reads unloop/incidents.jsonl under DSH_HOME. Exits 0, or 2 if it could not be read.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Incidents {
    /// Only those of sessions whose id contains this
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Only the latest N
    #[arg(long, value_name = "N")]
    last: Option<usize>,
    /// Print the journal's entries, one JSON object a line
    #[arg(long)]
    json: bool,
}

/// The fields of an entry that a person is shown.
#[derive(Debug, Deserialize)]
struct Entry {
    version: u32,
    time: u64,
    session: String,
    kind: Kind,
    action: Action,
    summary: String,
    #[serde(default)]
    excerpt: String,
    acted: bool,
}

/// The journal is bounded, so it is read whole.
#[derive(Debug, Default)]
struct Contents {
    entries: Vec<(Entry, Value)>,
    skipped: u64,
}

impl Contents {
    fn read(&mut self, path: &Path) -> io::Result<()> {
        for line in BufReader::new(File::open(path)?).split(b'\n') {
            let line = line?;
            let (line, _) = encoding_rs::UTF_8.decode_with_bom_removal(&line);
            let whole: Value = serde_json::from_str(&line).unwrap_or_default();
            match Entry::deserialize(&whole) {
                Ok(entry) if entry.version <= VERSION => self.entries.push((entry, whole)),
                _ => self.skipped += u64::from(!line.trim().is_empty()),
            }
        }
        Ok(())
    }
}

impl Incidents {
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Status, Failure> {
        let files = Journal::under(&dsh_home()).files();
        let (mut contents, mut status) = (Contents::default(), Status::Clean);
        for path in &files {
            if let Some(error) = contents.read(path).err().filter(|error| error.kind() != ErrorKind::NotFound)
            {
                warn(format_args!("{} cannot be read: {error}.", path.display()));
                status = Status::Trouble;
            }
        }
        let (Contents { mut entries, skipped }, journal) = (contents, plain(files[1].display()));
        if skipped > 0 {
            warn(format_args!(
                "skipped {} of {journal}: torn, or from a newer dsh-unloop.",
                count(skipped, "line")
            ));
        }
        entries.retain(|(entry, _)| self.session.as_ref().is_none_or(|id| entry.session.contains(id)));
        entries.drain(..self.last.map_or(0, |last| entries.len().saturating_sub(last)));
        if self.json {
            entries.iter().try_for_each(|(_, whole)| write_json(out, whole))?;
        } else if !entries.is_empty() {
            write_entries(out, entries.into_iter().map(|(entry, _)| entry))?;
        } else if status == Status::Clean {
            let of =
                self.session.as_ref().map_or(String::new(), |id| format!(" of the session {}", plain(id)));
            writeln!(
                out,
                "No incidents{of} in {journal}.\n`dsh-unloop doctor` tells whether the guard is on."
            )?;
        }
        Ok(status)
    }
}

/// Oldest first, so that the latest end up beside the prompt.
fn write_entries(out: &mut dyn Write, entries: impl Iterator<Item = Entry>) -> io::Result<()> {
    let (mut tally, mut sessions, mut last) = (Tally::default(), BTreeSet::new(), None);
    for Entry { time, session, kind, action, summary, excerpt, acted, .. } in entries {
        if last.as_ref() != Some(&session) {
            write_session(out, &session, None, last.is_none())?;
        }
        let incident = Incident { kind, action, summary, excerpt, span: None };
        let done = if acted {
            did(action).into()
        } else {
            format!("only observed; {}", would(action, Language::En))
        };
        write_incident(out, time, &incident, &done)?;
        tally.add(&incident);
        sessions.insert(session.clone());
        last = Some(session);
    }
    writeln!(out, "\n{}", style(tally.sentence(sessions.len() as u64)).bold())
}
