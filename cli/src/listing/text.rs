//! Loops on the terminal.

use std::io::{self, Write};

use console::style;
use serde_json::Value;

use super::{Branch, SessionTree};
use crate::terminal::{local_time, write_json};
use dsh_unloop::account::{Ending, Loop, Totals, Words};
use dsh_unloop::incident::Incident;
use dsh_unloop::language::Language;
use dsh_unloop::quote::{one_line, plain};
use dsh_unloop::replay::{DetailedLoop, Found, Grounds};

const WORDS: Words = Words(Language::En);

/// Oldest first, so that the latest end up beside the prompt. A blank line follows each session.
pub(crate) fn write_tree(out: &mut dyn Write, tree: &SessionTree) -> io::Result<()> {
    for (depth, branch) in tree.in_order(|record| record.start) {
        let indent = "    ".repeat(depth);
        for line in heading(branch, depth).into_iter().chain(branch.loops.iter().flat_map(lines)) {
            writeln!(out, "{indent}{line}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn heading(Branch { task: session, path, .. }: &Branch, depth: usize) -> Vec<String> {
    let title = session.title.as_ref().map_or(String::new(), |title| format!("  {}", one_line(title, 60)));
    let id = style(one_line(&session.id, 100)).bold();
    let name = match &session.parent {
        Some(parent) if depth == 0 => format!("subagent {id} of {}{title}", one_line(parent, 100)),
        Some(_) => format!("subagent {id}{title}"),
        None => format!("{id}{title}"),
    };
    [name].into_iter().chain(path.iter().map(|path| style(plain(path.display())).dim().to_string())).collect()
}

fn lines(record: &DetailedLoop) -> Vec<String> {
    let tally = &record.tally;
    let ending = style(WORDS.ending(record.ending));
    let ending = match record.ending {
        Some(Ending::Recovered) => ending.green(),
        Some(Ending::RanOn) => ending.red(),
        Some(Ending::Stopped) | None => ending.yellow(),
    };
    let mut details = finding(&record.summary, &record.excerpt);
    if let Some(Incident { kind, summary, excerpt, .. }) = record.runaway_within() {
        details.extend(finding(&format!("and {kind}: {summary}"), excerpt));
    }
    let labelled = |label: &str, text: String| format!("{} {text}", style(format!("{label:<10}")).dim());
    details.push(labelled("cost:", WORDS.cost_of(record)));
    details.push(labelled("guard did:", WORDS.actions(tally.did)));
    if tally.would_save.any()
        || tally.cut_before_verdict > 0
        || (tally.would.any() && tally.would != tally.did)
    {
        details.push(labelled("would do:", WORDS.would(tally)));
    }
    details.extend(record.firsts.iter().flat_map(evidence));
    let opening = format!("  {}  {}  {ending}", local_time(record.start), style(record.kind).bold());
    [opening].into_iter().chain(details.iter().map(|line| format!("      {line}"))).collect()
}

fn finding(summary: &str, excerpt: &str) -> Vec<String> {
    let quoted = (!excerpt.is_empty()).then(|| format!("{} {}", style(">").dim(), one_line(excerpt, 300)));
    [one_line(summary, 200)].into_iter().filter(|line| !line.is_empty()).chain(quoted).collect()
}

fn evidence(found: &Found) -> Vec<String> {
    let Some(grounds) = found.evidence.as_deref() else { return Vec::new() };
    let mut lines = Vec::new();
    match grounds {
        Grounds::Decisions { decisions } => lines.extend(decisions.iter().map(|line| one_line(line, 300))),
        Grounds::Reply(explanation) => {
            lines.push(plain(&explanation.reason));
            lines.push(style("character  evidence  finding and text").dim().to_string());
            for step in &explanation.steps {
                lines.extend((step.skipped > 0).then(|| format!("{:>9}  ({} more)", "…", step.skipped)));
                lines.push(format!(
                    "{:>9}  {:>7}%  {}: {}",
                    step.offset, step.percent, step.finding, step.text
                ));
            }
        }
    }
    let action = found.incident.action;
    let opening = format!(
        "Evidence for the first {action}, at event {}: {}",
        found.seq,
        plain(&found.incident.summary)
    );
    [style(opening).bold().to_string()]
        .into_iter()
        .chain(lines.iter().map(|line| format!("  {line}")))
        .collect()
}

/// The number of loops, and then a line for each of `facts`.
pub(crate) fn write_totals(out: &mut dyn Write, totals: &Totals, facts: &[(&str, String)]) -> io::Result<()> {
    writeln!(out, "{}", style(WORDS.headline(totals)).bold())?;
    write_facts(out, if totals.loops > 0 { facts } else { &[] })
}

pub(crate) fn write_facts(out: &mut dyn Write, facts: &[(&str, String)]) -> io::Result<()> {
    facts.iter().try_for_each(|(label, text)| writeln!(out, "  {:<16}{text}", format!("{label}:")))
}

/// One loop as a line of JSON.
pub(crate) fn write_line(
    out: &mut dyn Write,
    file: Option<&str>,
    (session, parent): (&str, Option<&str>),
    record: &Loop,
) -> io::Result<()> {
    let names = [("file", file), ("session", Some(session)), ("parent", parent)];
    let names = names.into_iter().filter_map(|(field, name)| Some((field.to_owned(), name?.into())));
    write_json(out, &Value::from_iter(names.chain(record.to_json())))
}
