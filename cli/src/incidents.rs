//! `dsh-unloop incidents`: how each task ended, and the loops that the live guard met, from its journal.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, ErrorKind, Write};

use clap::ValueEnum;
use serde_json::json;

use super::home::dsh_home;
use super::listing::{SessionTree, Since, write_facts, write_line, write_tasks, write_totals, write_tree};
use super::sessions::Sessions;
use super::terminal::{local_time, warn, write_json};
use super::{CommandError, Status};
use dsh_unloop::Policy;
use dsh_unloop::account::{Actions, Pieces, Totals, Words, count, join_echoes};
use dsh_unloop::incident::Action;
use dsh_unloop::journal::{Entry, Filed, Journal};
use dsh_unloop::quote::plain;
use dsh_unloop::replay::Setup;

const EXAMPLES: &str = "\
Examples:
  dsh-unloop incidents --last 10
  dsh-unloop incidents --since 12h --fail-on stop
  dsh-unloop incidents --session 72dd4712 --json

Reads the folders unloop and sessions under DSH_HOME.
Exits 0, 1 if --fail-on was met, or 2 if the journal could not be read.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Incidents {
    /// Only sessions whose id contains this, and their subagents
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    #[command(flatten)]
    since: Since,
    /// Show only the latest N tasks and loops, or with --json the latest N incidents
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
    /// Print one JSON object a line: the tasks, then a summary
    #[arg(long, conflicts_with = "loops")]
    tasks: bool,
}

/// As [`Action`]. Healthy work waits too, so `any` leaves that out.
#[derive(Clone, Copy, Debug, ValueEnum)]
enum Severity {
    Wait,
    #[value(alias = "any")]
    Notice,
    Fold,
    #[value(alias = "refusal")]
    Deny,
    Cut,
    Stop,
}

impl Incidents {
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Status, CommandError> {
        let (journal, mut lines) = (Journal::under(&dsh_home()), Vec::new());
        let failure = journal.incidents(|line| lines.push(line)).err();
        let (recorded, failure) = match journal.loops(|_| true) {
            Ok(recorded) => (recorded, failure),
            Err(error) => (Vec::new(), failure.or(Some(error))),
        };
        failure.iter().for_each(|error| warn(format_args!("{error}.")));
        let file = plain(journal.files()[1].display());
        if let skipped @ 1.. = lines.iter().filter(|line| line.is_none()).count() as u64 {
            warn(format_args!(
                "skipped {} of {file}: torn, or from a newer dsh-unloop.",
                count(skipped, "line")
            ));
        }
        let (entries, stored): (Vec<_>, Vec<_>) = lines.into_iter().flatten().unzip();

        let parents: HashMap<_, _> = recorded
            .iter()
            .filter_map(|filed| Some((filed.session.clone(), filed.parent.clone()?)))
            .collect();
        let is_selected = |session: &String, time| {
            // The bound ends a circle of parents.
            let lineage = std::iter::successors(Some(session), |child| parents.get(*child));
            lineage.take(parents.len() + 1).any(|session| self.selects(session, time))
        };
        let fails = self.fail_on.is_some_and(|least| {
            let is_grave = |action: Action| action as u8 >= least as u8;
            entries.iter().any(|it| is_grave(it.incident.action) && is_selected(&it.session, it.time))
        });
        let written = if self.json && !(self.loops || self.tasks) {
            let selected = entries.iter().zip(&stored).filter(|(it, _)| self.selects(&it.session, it.time));
            self.latest(selected.collect()).iter().try_for_each(|(_, whole)| write_json(out, whole))
        } else {
            let mut loops = all_loops(&entries, recorded);
            loops.retain(|filed| is_selected(&filed.session, filed.end));
            self.write_loops(out, loops, failure.is_none().then_some(&file))
        };
        // A script's verdict must not depend on whether `head` read to the end.
        written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })?;
        Ok(match (failure, fails) {
            (Some(_), _) => Status::Trouble,
            (None, true) => Status::Findings,
            (None, false) => Status::Clean,
        })
    }

    fn selects(&self, session: &str, time: u64) -> bool {
        self.since.includes(time) && self.session.as_ref().is_none_or(|wanted| session.contains(wanted))
    }

    fn latest<T>(&self, mut all: Vec<T>) -> Vec<T> {
        all.split_off(self.last.map_or(0, |last| all.len().saturating_sub(last)))
    }

    /// `file` is the journal, if all of it could be read.
    fn write_loops(&self, out: &mut dyn Write, loops: Vec<Filed>, file: Option<&str>) -> io::Result<()> {
        let shown = self.latest(loops.iter().collect());
        let totals: Totals = shown.iter().map(|filed| &filed.record).collect();
        if self.loops {
            shown.iter().try_for_each(|it| write_line(out, None, (&it.session, it.parent.as_deref()), it))?;
            return write_json(out, &json!({ "summary": totals }));
        }
        let mut tree = self.logged_sessions()?;
        loops.into_iter().for_each(|filed| tree.add_filed(filed));
        let mut tasks = tree.tasks(|task| self.selects(&task.id, task.end));
        tasks.sort_by_key(|task| task.end);
        write_tasks(out, self.latest(tasks), self.tasks)?;
        if self.tasks {
            return Ok(());
        }
        if totals.loops == 0 {
            let Some(file) = file else { return Ok(()) };
            let of =
                self.session.as_ref().map_or(String::new(), |id| format!(" of the session {}", plain(id)));
            let since = self.since.time.map_or(String::new(), |time| format!(" since {}", local_time(time)));
            return writeln!(
                out,
                "No incidents{of}{since} in {file}.\n`dsh-unloop doctor` tells whether the guard is on."
            );
        }
        let words = Words::default();
        tree.keep(totals.loops as usize, |record| u64::MAX - record.id);
        write_tree(out, &tree)?;
        write_totals(out, &totals, &words.facts(&totals, 0))?;
        if totals.tally.would.any() {
            writeln!(out, "Where the guard only observed:")?;
            write_facts(out, &words.would_totals(&totals))?;
        }
        Ok(())
    }

    /// Only its log knows how a task ended when the guard had no part in that.
    fn logged_sessions(&self) -> io::Result<SessionTree> {
        let (mut tree, since) = (SessionTree::default(), self.since.time.unwrap_or(0));
        if dsh_home().join("sessions").read_dir().is_ok_and(|mut folders| folders.next().is_some()) {
            let setup = Setup { policies: vec![Policy::default()], studied: None, explains: false, since };
            Sessions::default().replay(&setup, |log, news| {
                tree.add_from_log(&log.path, news.task, Vec::new());
                Ok(())
            })?;
        }
        Ok(tree)
    }
}

/// The `recorded` loops, and those that only their incidents tell of, the earliest first.
fn all_loops(entries: &[Entry], mut recorded: Vec<Filed>) -> Vec<Filed> {
    let by_id: HashMap<_, _> = recorded.iter().map(|it| (it.session.clone(), it.id)).zip(0..).collect();
    let (mut pieces, mut observed) = (BTreeMap::<_, Pieces>::new(), HashMap::<usize, Actions>::new());
    for Entry { time, session, incident, acted, loop_id, .. } in entries {
        match loop_id.and_then(|id| by_id.get(&(session.clone(), id))) {
            Some(&index) => observed.entry(index).or_default().add(incident.action),
            None if incident.has_record() => {
                pieces.entry(session).or_default().add(*time, incident, *acted, *loop_id)
            }
            None => {}
        }
    }
    // An earlier release went on counting after a stop that it only observed.
    for (index, actions) in observed {
        if recorded[index].tally.would.stops > 0 && actions.stops > 0 {
            recorded[index].tally.would = actions;
        }
    }
    for (session, pieces) in pieces {
        recorded.extend(pieces.loops.into_iter().map(|record| Filed {
            session: session.clone(),
            parent: None,
            record,
        }));
    }
    recorded.sort_by_key(|filed| filed.id);
    join_echoes(recorded, |one, other| one.session == other.session)
}
