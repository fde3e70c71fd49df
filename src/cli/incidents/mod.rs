//! `dsh-unloop incidents`: the loops that the live guard met, from its journal.

mod entries;
mod grouping;
mod since;

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Write};

use clap::ValueEnum;
use serde_json::json;

use super::home::dsh_home;
use super::listing::{Branch, SessionTree, write_facts, write_line, write_totals, write_tree};
use super::terminal::{local_time, warn, write_json};
use super::{CommandError, Status};
use crate::account::{LoopRecord, LoopTotals, Words, count};
use crate::incident::Action;
use crate::journal::Journal;
use crate::quote::plain;
use crate::replay::SessionInfo;
use entries::Contents;
use grouping::Parents;

const EXAMPLES: &str = "\
Examples:
  dsh-unloop incidents --last 10
  dsh-unloop incidents --since 8h --fail-on stop
  dsh-unloop incidents --session 72dd4712 --json

Reads the folder unloop under DSH_HOME. Exits 0, 1 if --fail-on was met, or 2 if it could not be read.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Incidents {
    /// Only sessions whose id contains this, and their subagents
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Only from this long ago, such as 30m, 8h or 2d, or from a date, such as "2026-01-31 22:00"
    #[arg(long, value_name = "WHEN", value_parser = since::moment)]
    since: Option<u64>,
    /// Show only the latest N loops, or with --json the latest N incidents
    #[arg(long, value_name = "N")]
    last: Option<usize>,
    /// Exit 1 if the guard took this action or a later one in the list, or in observe mode would have
    #[arg(long, value_name = "ACTION", ignore_case = true)]
    fail_on: Option<Severity>,
    /// Print the journal's incidents, one JSON object a line
    #[arg(long)]
    json: bool,
    /// Print one JSON object a line: the loops, then a summary
    #[arg(long)]
    loops: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Severity {
    #[value(alias = "any")]
    Notice,
    #[value(alias = "refusal")]
    Deny,
    Cut,
    Stop,
}

impl From<Severity> for Action {
    fn from(severity: Severity) -> Self {
        [Self::Notice, Self::Deny, Self::Cut, Self::Stop][severity as usize]
    }
}

impl Incidents {
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Status, CommandError> {
        let journal = Journal::under(&dsh_home());
        let (mut contents, mut is_whole) = (Contents::default(), true);
        let mut unreadable = |path: &std::path::Path, error: io::Error| {
            if error.kind() != ErrorKind::NotFound {
                warn(format_args!("{} cannot be read: {error}.", path.display()));
                is_whole = false;
            }
        };
        for path in journal.files() {
            contents.read(&path).unwrap_or_else(|error| unreadable(&path, error));
        }
        let lists_loops = self.loops || !self.json;
        let recorded = if lists_loops || self.fail_on.is_some() { journal.loops() } else { Ok(Vec::new()) };
        let recorded =
            recorded.map_err(|error| unreadable(&journal.outcome_files()[1], error)).unwrap_or_default();
        let file = plain(journal.files()[1].display());
        if contents.skipped > 0 {
            let lines = count(contents.skipped, "line");
            warn(format_args!("skipped {lines} of {file}: torn, or from a newer dsh-unloop."));
        }

        let parents = Parents::of(&recorded);
        let is_selected = |session: &str, time| self.selects(parents.lineage(session), time);
        let fails = self.fail_on.is_some_and(|least| {
            contents.incidents.iter().any(|it| it.action >= least.into() && is_selected(&it.session, it.time))
        });
        let written = if lists_loops {
            let mut loops = grouping::loops(&contents.incidents, recorded);
            loops.retain(|(session, record)| is_selected(&session.id, record.end));
            loops.drain(..self.left_out(loops.len()));
            self.write_loops(out, loops, is_whole.then_some(&file))
        } else {
            let selected: Vec<_> =
                contents.incidents.iter().filter(|it| self.selects([&*it.session], it.time)).collect();
            selected[self.left_out(selected.len())..].iter().try_for_each(|it| write_json(out, &it.whole))
        };
        // A script's verdict must not depend on whether `head` read to the end.
        written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })?;
        Ok(match (is_whole, fails) {
            (false, _) => Status::Trouble,
            (true, true) => Status::Findings,
            (true, false) => Status::Clean,
        })
    }

    fn selects<'a>(&self, sessions: impl IntoIterator<Item = &'a str>, time: u64) -> bool {
        self.since.is_none_or(|since| time >= since)
            && self.session.as_ref().is_none_or(|wanted| sessions.into_iter().any(|id| id.contains(wanted)))
    }

    fn left_out(&self, all: usize) -> usize {
        self.last.map_or(0, |last| all.saturating_sub(last))
    }

    /// `file` is the journal, if all of it could be read.
    fn write_loops(
        &self,
        out: &mut dyn Write,
        loops: Vec<(SessionInfo, LoopRecord)>,
        file: Option<&str>,
    ) -> io::Result<()> {
        let mut totals = LoopTotals::default();
        loops.iter().for_each(|(_, record)| totals.add(record));
        if self.loops {
            loops.iter().try_for_each(|(session, record)| write_line(out, None, session, record))?;
            return write_json(out, &json!({ "summary": totals }));
        }
        if loops.is_empty() {
            let Some(file) = file else { return Ok(()) };
            let of =
                self.session.as_ref().map_or(String::new(), |id| format!(" of the session {}", plain(id)));
            let since = self.since.map_or(String::new(), |time| format!(" since {}", local_time(time)));
            return writeln!(
                out,
                "No incidents{of}{since} in {file}.\n`dsh-unloop doctor` tells whether the guard is on."
            );
        }
        let words = Words::default();
        write_tree(out, &tree_of(loops))?;
        write_totals(out, &totals, &words.facts(&totals, 0))?;
        if totals.would.any() {
            writeln!(out, "Where the guard only observed:")?;
            write_facts(out, &words.would_totals(&totals))?;
        }
        Ok(())
    }
}

fn tree_of(loops: Vec<(SessionInfo, LoopRecord)>) -> SessionTree {
    let mut branches: BTreeMap<String, Branch> = BTreeMap::new();
    for (session, record) in loops {
        session.parent.iter().for_each(|parent| _ = branches.entry(parent.clone()).or_default());
        let branch = branches.entry(session.id).or_default();
        branch.session.parent = session.parent.or(branch.session.parent.take());
        branch.loops.push(record.into());
    }
    let mut tree = SessionTree::default();
    for (id, branch) in branches {
        tree.add(Branch { session: SessionInfo { id, ..branch.session }, ..branch });
    }
    tree
}
