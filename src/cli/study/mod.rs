//! `dsh-unloop study`: how repetitive the model's messages are, and what each preset would make of them.

mod distribution;
mod report;
mod text;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use askama::Template;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::sessions::{Coverage, Sessions};
use super::settings::Settings;
use super::tally::Tally;
use super::terminal::{plain, write_json};
use super::{Failure, Status, home};
use crate::config::{Config, Policy, Preset};
use crate::incident::Kind;
use crate::notice::Language;
use crate::replay::{Found, Log, Progress, Session, Setup};
use distribution::Distribution;

/// A page with more would be slow to open, and nobody would read it.
const INCIDENTS_SHOWN: u64 = 2000;

#[derive(Debug, clap::Args)]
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

/// What one preset, or a config with a `repeatDensity` of its own, would raise.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Trial {
    preset: String,
    repeat_density: f64,
    in_force: bool,
    #[serde(flatten)]
    tally: Tally,
}

/// A session with incidents under the config in force.
#[derive(Debug)]
struct Troubled {
    path: PathBuf,
    session: Session,
    found: Vec<Found>,
}

#[derive(Debug, Default)]
struct Results {
    coverage: Coverage,
    densities: Distribution,
    trials: Vec<Trial>,
    troubled: Vec<Troubled>,
    /// Incidents in `troubled`.
    shown: u64,
    chinese_sessions: u64,
}

/// The three presets as they come, and `config` itself if it is none of them.
fn setup(config: &Config) -> Setup {
    let presets = [Preset::Conservative, Preset::Balanced, Preset::Aggressive];
    let mut configs =
        Vec::from(presets.map(|preset| Config { preset, repeat_density: None, ..config.clone() }));
    configs.extend(config.repeat_density.map(|_| config.clone()));
    let studied = configs.iter().position(|other| other == config);
    Setup { policies: configs.into_iter().map(Policy::from).collect(), studied }
}

impl Results {
    fn new(setup: &Setup) -> Self {
        let trial = |(index, policy): (usize, &Policy)| Trial {
            preset: match policy.config.repeat_density {
                Some(_) => "custom".into(),
                None => format!("{:?}", policy.config.preset).to_lowercase(),
            },
            repeat_density: policy.dense_rule().density,
            in_force: setup.studied == Some(index),
            tally: Tally::default(),
        };
        Self { trials: setup.policies.iter().enumerate().map(trial).collect(), ..Self::default() }
    }

    fn add(&mut self, log: &Log, news: Progress) {
        news.densities.iter().for_each(|&density| self.densities.add(density));
        self.chinese_sessions += news.session.language.pick(0, news.totals.sessions);
        for found in news.found {
            let trial = &mut self.trials[found.policy];
            trial.tally.add_found(&found);
            if !trial.in_force || self.shown == INCIDENTS_SHOWN {
                continue;
            }
            self.shown += 1;
            match self.troubled.last_mut().filter(|last| last.path == log.path) {
                Some(last) => last.found.push(found),
                None => self.troubled.push(Troubled {
                    path: log.path.clone(),
                    session: news.session.clone(),
                    found: vec![found],
                }),
            }
        }
    }

    /// The kinds that any trial raised.
    fn kinds(&self) -> BTreeSet<Kind> {
        self.trials.iter().flat_map(|trial| trial.tally.kinds.keys().copied()).collect()
    }

    /// That of most sessions.
    fn language(&self) -> Language {
        if self.chinese_sessions * 2 > self.coverage.totals.sessions { Language::Zh } else { Language::En }
    }

    fn to_json(&self) -> Value {
        let percentiles: Map<_, _> =
            self.densities.percentiles().into_iter().map(|(name, value)| (name, value.into())).collect();
        let density = json!({
            "messages": self.densities.messages(),
            "percentiles": percentiles,
            "histogram": self.densities.histogram(),
        });
        json!({ "summary": self.coverage, "density": density, "presets": self.trials })
    }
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
