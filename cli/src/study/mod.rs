//! `dsh-unloop study`: what loops have cost, what each preset would make of them, and what to set.

mod advice;
mod comparison;
mod distribution;
mod report;
mod results;
mod text;
mod timeline;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use askama::Template;

use super::sessions::Sessions;
use super::settings::Settings;
use super::terminal::write_json;
use super::{CommandError, Status, home};
use dsh_unloop::account::Words;
use dsh_unloop::quote::plain;
use results::Results;

const EXAMPLES: &str = "\
Examples:
  dsh-unloop study
  dsh-unloop study --profile web --html report.html
  dsh-unloop study ~/.dsh/sessions --set language=zh --set repeatDensity=0.6 --html report.html

Exits 0, or 2 on a usage error or if a file could not be read.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Study {
    #[command(flatten)]
    sessions: Sessions,
    #[command(flatten)]
    settings: Settings,
    /// Also write a self-contained report, with charts and each loop in context
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

impl Study {
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Status, CommandError> {
        let chosen = self.settings.choose()?;
        let page = self.html.as_deref().map(home::expand);
        page.as_deref().map(check_page).transpose()?;
        let (mut results, setup) = Results::prepare(&chosen.config);
        let coverage = self.sessions.replay(&setup, |log, news| {
            results.add(log, news);
            Ok(())
        })?;
        results.finish(coverage);
        let page = page.filter(|_| results.coverage.totals.sessions > 0);
        if let Some(path) = &page {
            let report = report::ReportPage::new(&results, &chosen);
            let write = |mut file: BufWriter<File>| report.write_into(&mut file).and_then(|()| file.flush());
            File::create(path)
                .map(BufWriter::new)
                .and_then(write)
                .map_err(|error| unwritable(path, &error))?;
        }
        let advice = advice::recommend(&results, &chosen.config, Words::default());
        if self.json {
            write_json(out, &results.to_json(&chosen.config, &advice))?;
        } else if results.coverage.totals.sessions > 0 {
            text::write(out, &results, &chosen, &advice)?;
            if let Some(path) = page {
                writeln!(
                    out,
                    "\nWrote {}. It quotes your sessions.",
                    plain(home::absolute(&path).display())
                )?;
            }
        }
        Ok(if results.coverage.unreadable > 0 { Status::Trouble } else { Status::Clean })
    }
}

fn unwritable(path: &Path, error: &io::Error) -> CommandError {
    CommandError::Usage(format!("cannot write the report {}: {error}.", path.display()))
}

/// Refuses before the replay what would fail after it. `study --html LOG` is an easy slip.
fn check_page(path: &Path) -> Result<(), CommandError> {
    let is_log = path
        .extension()
        .is_some_and(|extension| ["jsonl", "zstd", "zst"].iter().any(|log| extension == *log));
    if is_log || path.is_dir() {
        let path = path.display();
        return Err(CommandError::Usage(format!(
            "--html takes the file to write, such as report.html, and not {path}."
        )));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    folder.map(Path::metadata).transpose().map(drop).map_err(|error| unwritable(path, &error))
}
