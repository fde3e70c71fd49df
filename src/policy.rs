//! A config made ready for use: patterns compiled, the host's own tools added.

use crate::config::{Config, Mode, Pattern};
use crate::detect::calls::Call;
use crate::host::tools::{self, Tool};

/// What every guard consults. Guards hold none of it, so they outlive a change of config.
#[derive(Debug, Default)]
pub struct Policy {
    /// The config that this was made from.
    pub config: Config,
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
    polling: Vec<Pattern>,
    labels: Vec<(Pattern, Vec<String>)>,
}

impl From<Config> for Policy {
    fn from(config: Config) -> Self {
        let compile =
            |names: &[String]| names.iter().map(|name| Pattern::new_case_insensitive(name)).collect();
        Self {
            include: compile(&config.include_tools),
            exclude: compile(&config.exclude_tools),
            polling: compile(&config.polling_tools),
            labels: config
                .ignore_arguments
                .iter()
                .map(|(tool, names)| (Pattern::new_case_insensitive(tool), names.clone()))
                .collect(),
            config,
        }
    }
}

impl Policy {
    /// Whether a loop of calls or subagents may end the turn. `observe` records that it would.
    pub fn stops(&self) -> bool {
        self.config.mode != Mode::Remind
    }

    /// What is known of the tool `name`, or `None` if its calls are not tracked.
    pub fn tool<'a>(&'a self, name: &'a str) -> Option<Tool<'a>> {
        let any = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(name));
        if any(&self.exclude) || !(self.include.is_empty() || any(&self.include)) {
            return None;
        }
        let mut tool = tools::describe(name);
        tool.polls |= any(&self.polling);
        let added = self.labels.iter().filter(|(pattern, _)| pattern.matches(name));
        tool.labels.extend(added.flat_map(|(_, names)| names).map(String::as_str));
        Some(tool)
    }

    /// Whether `excludeTools` names this very call, as in `bash: sh flaky.sh*`.
    pub fn exempts(&self, call: &Call) -> bool {
        let spelling = || call.spelling.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut patterns = self.exclude.iter().filter(|pattern| pattern.pattern_chars().contains(&' '));
        patterns.any(|pattern| pattern.matches(&call.label()) || pattern.matches(&spelling()))
    }
}
