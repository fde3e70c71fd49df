//! `dsh-unloop scan`: the tasks and loops in saved sessions, and what the guard did or would have done about them.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use super::chosen::Chosen;
use super::incident_counts::IncidentCounts;
use super::listing::{SessionTree, Since, write_facts, write_line, write_tasks, write_totals, write_tree};
use super::sessions::{Coverage, Sessions};
use super::settings::Settings;
use super::terminal::write_json;
use super::{CommandError, Status};
use dsh_unloop::account::{Totals, Words};
use dsh_unloop::config::Config;
use dsh_unloop::incident::Action;
use dsh_unloop::replay::{Found, Setup};

const EXAMPLES: &str = "\
Examples:
  dsh-unloop scan
  dsh-unloop scan --profile web --since 12h
  dsh-unloop scan ~/Downloads/dsh-session-72dd4712.zip --explain
  dsh-unloop scan session.v4.jsonl.zstd --set mode=deny --set preset=aggressive --json

Reads log formats v0 to v4, plain or zstd, and never writes to a log. A line may be up to 256 MiB.
Exits 0 with no incident but waits, 1 with any other, and 2 on a usage error or if a file could not be read.";

/// Loops are gathered so that subagents can go under their parents, and printed once there are this many.
const LOOPS_GATHERED: usize = 5000;

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Scan {
    #[command(flatten)]
    sessions: Sessions,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    since: Since,
    /// Show the evidence for incidents, line by line or call by call
    #[arg(long, conflicts_with = "loops")]
    explain: bool,
    /// Print one JSON object a line: the incidents, then a summary
    #[arg(long)]
    json: bool,
    /// Print one JSON object a line: the loops, then a summary
    #[arg(long)]
    loops: bool,
    /// Print one JSON object a line: the tasks, then a summary
    #[arg(long, conflicts_with_all = ["loops", "explain"])]
    tasks: bool,
}

#[derive(Serialize)]
struct IncidentLine<'a> {
    file: &'a str,
    session: &'a str,
    #[serde(flatten)]
    found: &'a Found,
}

#[derive(Serialize)]
struct Summary<'a, Counts> {
    #[serde(flatten)]
    coverage: &'a Coverage,
    #[serde(flatten)]
    counts: &'a Counts,
}

impl Scan {
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Status, CommandError> {
        let chosen = self.settings.choose()?;
        let policies = vec![Config { debug: self.explain, ..chosen.config.clone() }.into()];
        let setup =
            Setup { policies, studied: None, explains: self.explain, since: self.since.time.unwrap_or(0) };
        let (mut incidents, mut totals) = (IncidentCounts::default(), Totals::default());
        let (mut tree, mut has_findings) = (SessionTree::default(), false);
        let coverage = self.sessions.replay(&setup, |log, mut news| {
            news.found.retain(|found| self.since.includes(found.time));
            news.loops.retain(|record| self.since.includes(record.end));
            news.found.iter().for_each(|found| incidents.add(found));
            news.loops.iter().for_each(|record| totals.add(record));
            // Healthy work waits too.
            has_findings |= news.found.iter().any(|found| found.incident.action != Action::Wait);
            let (file, session) = (&log.path.to_string_lossy(), &news.task.id);
            if self.loops {
                let whose = (session.as_str(), news.task.parent.as_deref());
                news.loops.iter().try_for_each(|record| write_line(out, Some(file), whose, record))?;
            } else if self.json && !self.tasks {
                news.found
                    .iter()
                    .try_for_each(|found| write_json(out, &IncidentLine { file, session, found }))?;
            } else {
                tree.add_from_log(&log.path, news.task, news.loops);
                if tree.loops() >= LOOPS_GATHERED {
                    if !self.tasks {
                        write_tree(out, &tree)?;
                    }
                    tree.keep(0, |_| 0);
                }
            }
            out.flush()
        })?;
        let tasks = tree.tasks(|task| self.since.includes(task.end));
        if self.tasks {
            write_tasks(out, tasks, true)?;
        } else if self.loops {
            write_json(out, &json!({ "summary": Summary { coverage: &coverage, counts: &totals } }))?;
        } else if self.json {
            write_json(out, &json!({ "summary": Summary { coverage: &coverage, counts: &incidents } }))?;
        } else if coverage.totals.sessions > 0 || self.since.time.is_some() {
            write_tasks(out, tasks, false)?;
            write_tree(out, &tree)?;
            write_overview(out, &coverage, &totals, &chosen)?;
        }
        Ok(match (coverage.unreadable, has_findings) {
            (0, false) => Status::Clean,
            (0, true) => Status::Findings,
            _ => Status::Trouble,
        })
    }
}

/// What was read, what its loops really came to, and what the `chosen` config would have made of them.
pub(super) fn write_overview(
    out: &mut dyn Write,
    coverage: &Coverage,
    totals: &Totals,
    chosen: &Chosen,
) -> io::Result<()> {
    let words = Words::default();
    writeln!(out, "{coverage}")?;
    write_totals(out, totals, &words.facts(totals, coverage.totals.tokens))?;
    writeln!(out, "{}", chosen.describe(words))?;
    if totals.loops == 0 { Ok(()) } else { write_facts(out, &words.would_totals(totals)) }
}
