//! `dsh-unloop study`: how repetitive the model's messages are, and what each preset would make of them.

mod distribution;
mod report;
mod results;
mod text;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use askama::Template;

use super::sessions::Sessions;
use super::settings::Settings;
use super::terminal::write_json;
use super::{Failure, Status, home};
use crate::quote::plain;
use results::{Results, setup};

const EXAMPLES: &str = "\
Examples:
  dsh-unloop study
  dsh-unloop study --html report.html
  dsh-unloop study ~/.dsh/sessions --set language=zh --set repeatDensity=0.6 --html report.html

Exits 0, or 2 on a usage error or if a file could not be read.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Study {
    #[command(flatten)]
    sessions: Sessions,
    #[command(flatten)]
    settings: Settings,
    /// Also write a self-contained report, with a chart and each incident in context
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

impl Study {
    pub(super) fn run(&self, out: &mut dyn Write) -> Result<Status, Failure> {
        let config = self.settings.config()?;
        let page = self.html.as_deref().map(home::expand);
        page.as_deref().map(check_page).transpose()?;
        let setup = setup(&config);
        let mut results = Results::new(&setup);
        results.coverage = self.sessions.replay(&setup, |log, news| {
            results.add(log, news);
            Ok(())
        })?;
        let page = page.filter(|_| results.coverage.totals.sessions > 0);
        if let Some(path) = &page {
            let report = report::Report::new(&results, &config);
            let write = |mut file: BufWriter<File>| report.write_into(&mut file).and_then(|()| file.flush());
            File::create(path)
                .map(BufWriter::new)
                .and_then(write)
                .map_err(|error| unwritable(path, &error))?;
        }
        if self.json {
            write_json(out, &results.to_json())?;
        } else if results.coverage.totals.sessions > 0 {
            text::write(out, &results, &config)?;
            if let Some(path) = page {
                writeln!(
                    out,
                    "\nWrote {}. It quotes your sessions.",
                    plain(std::path::absolute(path)?.display())
                )?;
            }
        }
        Ok(if results.coverage.unreadable > 0 { Status::Trouble } else { Status::Clean })
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::Usage(format!("cannot write the report {}: {error}.", path.display()))
}

/// Refuses before the replay what would fail after it. `study --html LOG` is an easy slip.
fn check_page(path: &Path) -> Result<(), Failure> {
    let is_log = path
        .extension()
        .is_some_and(|extension| ["jsonl", "zstd", "zst"].iter().any(|log| extension == *log));
    if is_log || path.is_dir() {
        let path = path.display();
        return Err(Failure::Usage(format!(
            "--html takes the file to write, such as report.html, and not {path}."
        )));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    folder.map(Path::metadata).transpose().map(drop).map_err(|error| unwritable(path, &error))
}
