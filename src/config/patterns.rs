//! Patterns of tool names, and those that match nothing.

use wildmatch::WildMatchPattern;

use super::coerce::{did_you_mean, nearest};
use super::{Config, Naming, Problem};
use crate::quote::one_line;

/// Only `*` is a wildcard; no tool name holds a NUL. Chat spells `bash` as `Bash`, so letter case does not count.
pub(crate) type Pattern = WildMatchPattern<'*', '\0'>;

impl Config {
    /// A problem for each pattern that matches none of `tools`, the names that the host has registered.
    pub fn unmatched(&self, tools: &[String], naming: Naming) -> Vec<Problem> {
        let language = naming.language();
        // What follows the tool, as in `bash: make*`, is matched against a call's arguments.
        let tool_of =
            |pattern: &str| pattern.split(' ').next().unwrap_or_default().trim_end_matches(':').to_owned();
        let matches = |pattern: &String| {
            let pattern = Pattern::new_case_insensitive(&tool_of(pattern));
            tools.iter().any(|tool| pattern.matches(tool))
        };
        // An empty list is how the page takes back a tool that the layer beneath has.
        let labelled = self.ignore_arguments.iter().filter(|(_, names)| !names.is_empty());
        let lists = [
            ("includeTools", Vec::from_iter(&self.include_tools)),
            ("excludeTools", Vec::from_iter(&self.exclude_tools)),
            ("pollingTools", Vec::from_iter(&self.polling_tools)),
            ("ignoreArguments", labelled.map(|(tool, _)| tool).collect()),
        ];
        let problem = |key: &str, pattern: &str| {
            let (name, tool) = (naming.name(key), one_line(&tool_of(pattern), 60));
            let mut message = language.pick(
                format!("{name} names {tool}, which matches no tool that DSH has registered. "),
                format!("{name}中的 {tool} 与 DSH 已注册的工具都不匹配。"),
            );
            if key == "includeTools" && !self.include_tools.iter().any(matches) {
                message += language.pick("So no call is guarded. ", "因此所有调用都不受防护。");
            }
            message.extend(
                nearest(&tool, tools.iter().map(String::as_str)).map(|meant| did_you_mean(meant, language)),
            );
            Problem { key: Some(key.into()), message: message.trim_end().into() }
        };
        let each =
            lists.iter().flat_map(|(key, patterns)| patterns.iter().map(move |pattern| (key, pattern)));
        each.filter(|(_, pattern)| !matches(pattern)).map(|(key, pattern)| problem(key, pattern)).collect()
    }
}
