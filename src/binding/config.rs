//! The config, for the Standard Schema and the settings form.

use napi_derive::napi;

use super::fault;
use crate::config::{Config, Problem, Problems};

/// One thing wrong with a config.
#[napi(object)]
pub struct ConfigProblem {
    /// The key at fault, unless the block as a whole is.
    pub key: Option<String>,
    /// Names the key, its value and what is allowed.
    pub message: String,
}

/// The outcome of `checkConfig`.
#[napi(object)]
pub struct CheckedConfig {
    /// The clean config with its defaults, as JSON, if nothing is wrong.
    pub json: Option<String>,
    /// Everything that is wrong. The last entry has no key, and says that the plugin is not guarding.
    pub problems: Vec<ConfigProblem>,
}

pub(super) fn parse(json: &str) -> Result<Config, Problems> {
    let unreadable =
        |error| Problems(vec![Problem { key: None, message: format!("config cannot be read: {error}.") }]);
    let config = serde_json::from_str(json).map_err(unreadable).and_then(|block| Config::from_value(&block));
    config.map_err(|mut problems| {
        let message =
            "Mend the row unloop in the profile's cordis.patch.yml. Until then dsh-unloop is not guarding.";
        problems.0.push(Problem { key: None, message: message.into() });
        problems
    })
}

/// Checks a `config` block, given as JSON.
#[napi(catch_unwind)]
pub fn check_config(json: String) -> CheckedConfig {
    fault::point("checkConfig");
    match parse(&json) {
        Ok(config) => CheckedConfig { json: serde_json::to_string(&config).ok(), problems: Vec::new() },
        Err(Problems(problems)) => CheckedConfig {
            json: None,
            problems: problems
                .into_iter()
                .map(|Problem { key, message }| ConfigProblem { key, message })
                .collect(),
        },
    }
}

/// The JSON Schema of a `config` block, as JSON.
#[napi(catch_unwind)]
pub fn config_schema() -> String {
    fault::point("configSchema");
    Config::schema().to_string()
}
