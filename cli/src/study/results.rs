//! What a study gathers from the logs.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::advice::Hints;
use super::distribution::{Bar, Distribution};
use super::timeline::Timeline;
use crate::incident_counts::IncidentCounts;
use crate::listing::SessionTree;
use crate::sessions::Coverage;
use dsh_unloop::Policy;
use dsh_unloop::account::{Loop, Totals};
use dsh_unloop::config::{Config, Mode, Preset};
use dsh_unloop::incident::Kind;
use dsh_unloop::language::Language;
use dsh_unloop::replay::{Log, Progress, Setup};

/// A page with more would be slow to open, and nobody would read it.
const LOOPS_SHOWN: usize = 300;

/// What one preset, or a config with a `repeatDensity` of its own, would do.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Trial {
    pub(super) preset: String,
    pub(super) repeat_density: f64,
    pub(super) in_force: bool,
    #[serde(flatten)]
    pub(super) incidents: IncidentCounts,
    pub(super) loops: Totals,
}

#[derive(Debug, Default)]
pub(super) struct Results {
    pub(super) coverage: Coverage,
    pub(super) densities: Distribution,
    pub(super) trials: Vec<Trial>,
    /// If the chosen config lets loops run, what it would do in mode `stop` with `cutStreams` on.
    pub(super) with_all_on: Totals,
    /// These three are under the chosen config.
    pub(super) hints: Hints,
    pub(super) timeline: Timeline,
    pub(super) sessions: SessionTree,
    chosen: usize,
    /// Sessions in which the person wrote Chinese, less those in English.
    chinese_lead: i64,
}

/// The costliest first.
pub(super) fn by_cost(record: &Loop) -> u64 {
    u64::MAX - record.cost.tokens
}

impl Results {
    /// Tries the three presets as they come, and `config` itself if it is none of them.
    pub(super) fn prepare(config: &Config) -> (Self, Setup) {
        let presets = [Preset::Conservative, Preset::Balanced, Preset::Aggressive];
        let mut configs =
            Vec::from(presets.map(|preset| Config { repeat_density: None, ..config.with_preset(preset) }));
        configs.extend(config.repeat_density.map(|_| config.clone()));
        let chosen = configs.iter().position(|other| other == config).unwrap_or_default();
        let mut policies: Vec<_> = configs.into_iter().map(Policy::from).collect();
        let trial = |(index, policy): (usize, &Policy)| Trial {
            preset: match policy.config.repeat_density {
                Some(_) => "custom".into(),
                None => format!("{:?}", policy.config.preset).to_lowercase(),
            },
            repeat_density: policy.config.density(),
            in_force: index == chosen,
            incidents: IncidentCounts::default(),
            loops: Totals::default(),
        };
        let trials = policies.iter().enumerate().map(trial).collect();
        if !(policies[chosen].stops() && config.cut_streams) {
            let mode = if config.mode == Mode::Remind { Mode::Stop } else { config.mode };
            policies.push(Config { mode, cut_streams: true, ..config.clone() }.into());
        }
        (
            Self { trials, chosen, ..Self::default() },
            Setup { policies, studied: Some(chosen), explains: false, since: 0 },
        )
    }

    pub(super) fn add(&mut self, log: &Log, mut news: Progress) {
        news.densities.iter().for_each(|&density| self.densities.add(density));
        // A subagent's prompt is written by a model.
        if let Some(language) = news.task.language.filter(|_| news.task.parent.is_none()) {
            self.chinese_lead += language.pick(-1, 1) * news.totals.sessions as i64;
        }
        for found in &news.found {
            self.trials.get_mut(found.policy).into_iter().for_each(|trial| trial.incidents.add(found));
        }
        for record in &news.loops {
            self.trials
                .get_mut(record.policy)
                .map_or(&mut self.with_all_on, |trial| &mut trial.loops)
                .add(record);
        }
        news.loops.retain(|record| record.policy == self.chosen);
        for record in &news.loops {
            self.hints.add(record);
            if record.kind != Kind::OverBudget {
                self.timeline.add(record);
            }
        }
        self.sessions.add_from_log(&log.path, news.task, news.loops);
        if self.sessions.loops() >= 2 * LOOPS_SHOWN {
            self.sessions.keep(LOOPS_SHOWN, by_cost);
        }
    }

    pub(super) fn finish(&mut self, coverage: Coverage) {
        self.coverage = coverage;
        self.sessions.keep(LOOPS_SHOWN, by_cost);
    }

    /// The trial of the chosen config.
    pub(super) fn chosen(&self) -> &Trial {
        &self.trials[self.chosen]
    }

    /// Those that were judged, but are too short to have a density.
    pub(super) fn short_messages(&self) -> u64 {
        self.coverage.totals.messages - self.coverage.totals.unguarded - self.densities.messages()
    }

    /// The histogram, with the presets whose thresholds fall in each bar.
    pub(super) fn density_bars(&self) -> Vec<(Bar, Vec<&str>)> {
        let presets_in = |bar: Bar| {
            let within =
                self.trials.iter().filter(|trial| (bar.from..bar.to).contains(&trial.repeat_density));
            (bar, within.map(|trial| trial.preset.as_str()).collect())
        };
        self.densities.histogram().into_iter().map(presets_in).collect()
    }

    /// That in which the person wrote most sessions.
    pub(super) fn language(&self) -> Language {
        if self.chinese_lead > 0 { Language::Zh } else { Language::En }
    }

    pub(super) fn to_json(&self, config: &Config, recommendation: &[String]) -> Value {
        let percentiles: Map<_, _> =
            self.densities.percentiles().into_iter().map(|(name, value)| (name, value.into())).collect();
        let density = json!({
            "messages": self.densities.messages(),
            "percentiles": percentiles,
            "histogram": self.densities.histogram(),
        });
        json!({
            "summary": self.coverage,
            "density": density,
            "presets": self.trials,
            "config": config,
            "timeline": self.timeline.periods(),
            "recommendation": recommendation,
        })
    }
}
