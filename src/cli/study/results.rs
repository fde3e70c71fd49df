//! What a study gathers from the logs.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::distribution::Distribution;
use crate::cli::sessions::Coverage;
use crate::cli::tally::Tally;
use crate::config::{Config, Policy, Preset};
use crate::incident::Kind;
use crate::notice::Language;
use crate::replay::{Found, Log, Progress, Session, Setup};

/// A page with more would be slow to open, and nobody would read it.
const INCIDENTS_SHOWN: u64 = 2000;

/// What one preset, or a config with a `repeatDensity` of its own, would raise.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Trial {
    pub(super) preset: String,
    pub(super) repeat_density: f64,
    pub(super) in_force: bool,
    #[serde(flatten)]
    pub(super) tally: Tally,
}

/// A session with incidents under the config in force.
#[derive(Debug)]
pub(super) struct Troubled {
    pub(super) path: PathBuf,
    pub(super) session: Session,
    pub(super) found: Vec<Found>,
}

#[derive(Debug, Default)]
pub(super) struct Results {
    pub(super) coverage: Coverage,
    pub(super) densities: Distribution,
    pub(super) trials: Vec<Trial>,
    pub(super) troubled: Vec<Troubled>,
    /// Incidents in `troubled`.
    pub(super) shown: u64,
    chinese_sessions: u64,
}

/// The three presets as they come, and `config` itself if it is none of them.
pub(super) fn setup(config: &Config) -> Setup {
    let presets = [Preset::Conservative, Preset::Balanced, Preset::Aggressive];
    let mut configs =
        Vec::from(presets.map(|preset| Config { preset, repeat_density: None, ..config.clone() }));
    configs.extend(config.repeat_density.map(|_| config.clone()));
    let studied = configs.iter().position(|other| other == config);
    Setup { policies: configs.into_iter().map(Policy::from).collect(), studied }
}

impl Results {
    pub(super) fn new(setup: &Setup) -> Self {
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

    pub(super) fn add(&mut self, log: &Log, news: Progress) {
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
    pub(super) fn kinds(&self) -> BTreeSet<Kind> {
        self.trials.iter().flat_map(|trial| trial.tally.kinds.keys().copied()).collect()
    }

    /// That of most sessions.
    pub(super) fn language(&self) -> Language {
        if self.chinese_sessions * 2 > self.coverage.totals.sessions { Language::Zh } else { Language::En }
    }

    pub(super) fn to_json(&self) -> Value {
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
