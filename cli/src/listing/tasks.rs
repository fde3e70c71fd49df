//! One row for each task, with those that are unfinished first.

use std::io::{self, Write};

use console::style;
use indicatif::HumanCount;
use serde_json::json;

use crate::terminal::{local_time, write_json};
use dsh_unloop::account::{Task, TaskEnd, count};
use dsh_unloop::quote::{one_line, plain};

fn is_finished(task: &Task) -> bool {
    task.ending == Some(TaskEnd::Finished)
}

fn ending(task: &Task) -> String {
    match task.ending.unwrap_or(TaskEnd::Unended) {
        TaskEnd::Finished => "finished",
        TaskEnd::WrappedUp => "wrapped up: budget",
        TaskEnd::Loop => "stopped: loop",
        TaskEnd::Budget => "stopped: budget",
        TaskEnd::Failed => {
            return format!("failed: {}", one_line(task.error.as_deref().unwrap_or("error"), 30));
        }
        TaskEnd::Cancelled => "cancelled",
        TaskEnd::OutputLimit => "hit the output limit",
        TaskEnd::Unended => "running, or killed",
    }
    .into()
}

/// As a table, or else as lines of JSON and a summary.
pub(crate) fn write_tasks(out: &mut dyn Write, mut tasks: Vec<Task>, as_json: bool) -> io::Result<()> {
    tasks.sort_by_cached_key(|task| (is_finished(task), task.start, task.id.clone()));
    let unfinished = tasks.iter().filter(|task| !is_finished(task)).count();
    if as_json {
        tasks.iter().try_for_each(|task| write_json(out, task))?;
        return write_json(out, &json!({ "summary": { "tasks": tasks.len(), "unfinished": unfinished } }));
    }
    let Some(width) = tasks.iter().map(|task| ending(task).len()).max() else { return Ok(()) };
    writeln!(
        out,
        "{}",
        style(format!("{}, {unfinished} unfinished.", count(tasks.len() as u64, "task"))).bold()
    )?;
    let head = format!("{:16}  {:width$}  requests       tokens  loops  task and folder", "started", "ended");
    writeln!(out, "  {}", style(head).dim())?;
    for task in &tasks {
        let ending = style(format!("{:width$}", ending(task)));
        let tokens = format!(
            "{}{}",
            if task.cost.estimated_tokens > 0 { "~" } else { "" },
            HumanCount(task.cost.tokens)
        );
        writeln!(
            out,
            "  {:16.16}  {}  {:>8}  {tokens:>11}  {:>5}  {}  {}",
            local_time(task.start),
            if is_finished(task) { ending.green() } else { ending.red() },
            HumanCount(task.cost.requests).to_string(),
            task.loops,
            one_line(task.title.as_ref().unwrap_or(&task.id), 100),
            style(plain(task.folder.as_deref().unwrap_or_default())).dim(),
        )?;
        let in_the_web_ui = || format!("open {} in the web UI, and send a message", one_line(&task.id, 100));
        if !is_finished(task) && task.parent.is_none() {
            writeln!(
                out,
                "      {} {}",
                style("resume:").dim(),
                task.resume.clone().unwrap_or_else(in_the_web_ui)
            )?;
        }
    }
    writeln!(out)
}
