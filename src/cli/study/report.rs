//! A study as one web page, in English or Chinese. The template escapes all that it is given, and the
//! page's own policy forbids scripts and requests besides.

use askama::Template;
use indicatif::HumanCount;

use super::results::Results;
use crate::cli::listing::{extent, would};
use crate::cli::terminal::{local_time, percent};
use crate::config::Config;
use crate::notice::Language;
use crate::quote::{plain, plain_lines};
use crate::replay::Found;

/// The plot within the chart's view box.
const PLOT_LEFT: f64 = 20.0;
const PLOT_WIDTH: f64 = 840.0;
const PLOT_BOTTOM: f64 = 250.0;
const PLOT_HEIGHT: f64 = 185.0;

#[derive(Template)]
#[template(path = "report.html.jinja", escape = "html")]
pub(super) struct Report<'a> {
    results: &'a Results,
    config: &'a Config,
    language: Language,
    /// Under the config in force.
    incidents: u64,
    after_cut: u64,
}

impl<'a> Report<'a> {
    pub(super) fn new(results: &'a Results, config: &'a Config) -> Self {
        let in_force = results.trials.iter().find(|trial| trial.in_force).map(|trial| &trial.tally);
        let (incidents, after_cut) = in_force.map_or((0, 0), |tally| (tally.incidents, tally.after_cut));
        Self { results, config, language: config.language.or(results.language()), incidents, after_cut }
    }

    fn say(&self, english: &'static str, chinese: &'static str) -> &'static str {
        self.language.pick(english, chinese)
    }

    fn is_chinese(&self) -> bool {
        self.language == Language::Zh
    }

    fn number(&self, number: impl std::borrow::Borrow<u64>) -> HumanCount {
        HumanCount(*number.borrow())
    }

    fn share_after_cut(&self) -> String {
        percent(self.after_cut, self.results.coverage.totals.output)
    }

    fn line(&self, text: impl std::fmt::Display) -> String {
        plain(text)
    }

    fn lines(&self, text: &str) -> String {
        plain_lines(text)
    }

    fn time(&self, found: &Found) -> String {
        local_time(found.time)
    }

    fn x(&self, density: impl std::borrow::Borrow<f64>) -> i32 {
        (PLOT_LEFT + density.borrow() * PLOT_WIDTH).round() as i32
    }

    fn y(&self, height: impl std::borrow::Borrow<f64>) -> i32 {
        (PLOT_BOTTOM - height.borrow() * PLOT_HEIGHT).round() as i32
    }

    fn action(&self, found: &Found) -> &'static str {
        would(found.incident.action, self.language)
    }

    fn span(&self, found: &Found) -> Option<String> {
        extent(found, self.language)
    }
}
