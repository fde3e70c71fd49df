//! A config made ready for use: presets resolved, patterns compiled, the host's own tools added.

use wildmatch::WildMatchPattern;

use super::{Config, Mode, Preset};
use crate::detect::calls::{Call, CallRules};
use crate::detect::duplicates::DuplicateRule;
use crate::detect::text::DenseRule;
use crate::host::tools;
use crate::host::tools::Tool;

/// Only `*` is a wildcard; no tool name holds a NUL. Chat spells `bash` as `Bash`, so letter case does not count.
pub(super) type Pattern = WildMatchPattern<'*', '\0'>;

/// What every guard consults. Guards hold none of it, so they outlive a change of config.
#[derive(Debug)]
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

impl Default for Policy {
    fn default() -> Self {
        Config::default().into()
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

    /// The thresholds of the call detectors.
    pub fn call_rules(&self) -> CallRules {
        let config = &self.config;
        CallRules {
            warn_count: config.call_warn_count,
            deny_count: config.call_deny_count,
            warn_again_every: config.call_re_warn_every,
            cycle_window: config.sequence_length,
            cycle_rounds: config.sequence_count,
            stall_calls: config.stall_calls,
            stop_after: config.stop_after,
            wait_factor: config.wait_factor as f32,
            max_wait_ms: (config.max_wait_minutes * 60_000.0) as u64,
            progress_aware: config.progress_aware,
        }
    }

    /// The thresholds of `duplicate-context`.
    pub fn duplicate_rule(&self) -> DuplicateRule {
        DuplicateRule {
            copies: self.config.duplicate_text_threshold,
            window_ms: self.config.duplicate_text_window_ms,
            cooldown_ms: self.config.duplicate_text_cooldown_ms,
            min_units: self.config.minimum_duplicate_chars as usize,
        }
    }

    /// The thresholds of `dense-output`.
    pub fn dense_rule(&self) -> DenseRule {
        let of_preset = match self.config.preset {
            Preset::Conservative => 0.5,
            Preset::Balanced => 0.35,
            Preset::Aggressive => 0.25,
        };
        DenseRule {
            window: self.config.window as usize,
            density: self.config.repeat_density.unwrap_or(of_preset),
            line_repeats: self.config.line_repeat_threshold as usize,
        }
    }

    /// What the limits of a stream are multiplied by.
    pub fn room(&self) -> f32 {
        match self.config.preset {
            Preset::Conservative => 2.0,
            Preset::Balanced => 1.0,
            Preset::Aggressive => 0.7,
        }
    }
}
