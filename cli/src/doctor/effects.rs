//! What a valid config comes to: whether loops are stopped, and what a task may spend.

use std::path::Path;

use serde_json::json;

use super::{Check, journal};
use dsh_unloop::Policy;
use dsh_unloop::config::{Config, MODE_VARIABLE, Mode};

const BUDGETS: [&str; 3] = ["maxRequests", "maxTokens", "maxMinutes"];

/// The mode that this shell gives every DSH started from it. Blank means unset.
pub(crate) fn mode_variable() -> Option<String> {
    let mode = std::env::var_os(MODE_VARIABLE)?.to_string_lossy().into_owned();
    (!mode.trim().is_empty()).then_some(mode)
}

pub(super) fn check(home: &Path, written: Config) -> Vec<Check> {
    let variable = mode_variable();
    let config = match written.with_mode(variable.as_deref()) {
        Ok(config) => config,
        Err(problems) => {
            return vec![Check::failed(problems.to_string(), format!("correct or unset {MODE_VARIABLE}"))];
        }
    };
    let mode = json!(config.mode);
    let overridden = variable.map(|_| {
        let mode = mode.as_str().unwrap_or_default();
        Check::Note(format!("{MODE_VARIABLE} is set, so a DSH started from this shell runs in mode {mode}"))
    });
    let budgets = budgets(&config);
    let unrecorded = match config.journal {
        true => journal::obstacle(home).map(Check::Failed),
        false => Some(Check::Note(
            "journal is off: `incidents` sees no new loop, and its --fail-on never fails".into(),
        )),
    };
    overridden.into_iter().chain(stops(config.into())).chain([budgets]).chain(unrecorded).collect()
}

fn stops(policy: Policy) -> Vec<Check> {
    let config = &policy.config;
    if config.mode == Mode::Observe {
        return vec![Check::OnlyObserves];
    }
    let warnings =
        if config.mode == Mode::Deny { "refusals or repeated notices" } else { "repeated notices" };
    let calls = if policy.stops() {
        Check::Passed(format!("a loop of calls ends the turn after {} {warnings}", config.stop_after))
    } else {
        Check::Note("mode remind never ends a turn over a loop of calls; `mode: stop` does".into())
    };
    let replies = (!config.cut_streams).then(|| {
        Check::Note("cutStreams is off: no runaway reply is cut, and no idle goal is stopped".into())
    });
    [calls].into_iter().chain(replies).collect()
}

fn budgets(config: &Config) -> Check {
    let values = json!(config);
    let set = BUDGETS.into_iter().filter_map(|key| Some(format!("{key} {}", values.get(key)?.as_f64()?)));
    match set.collect::<Vec<_>>().join(" or ") {
        set if set.is_empty() => Check::Passed(format!("no budget is set ({})", BUDGETS.join(", "))),
        set if config.mode == Mode::Observe => {
            Check::Note(format!("a task that reaches {set} is only recorded"))
        }
        set => Check::Passed(format!("a task is stopped at {set}")),
    }
}
