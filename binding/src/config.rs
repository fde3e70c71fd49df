//! The config, for the Standard Schema and the settings form.

use napi_derive::napi;

use crate::fault;
use dsh_unloop::config::{Config, MODE_VARIABLE, Naming, Problem, Problems};
use dsh_unloop::language::Language;

/// One thing wrong with a config.
#[napi(object)]
pub struct ConfigProblem {
    /// The key at fault, unless the block as a whole is.
    pub key: Option<String>,
    /// Names the key, its value and what is allowed.
    pub message: String,
}

/// The outcome of `checkConfig` or `checkSettings`.
#[napi(object)]
pub struct CheckedConfig {
    /// The clean config with its defaults, as JSON, if nothing is wrong.
    pub json: Option<String>,
    /// Everything that is wrong.
    pub problems: Vec<ConfigProblem>,
}

impl From<Result<Config, Problems>> for CheckedConfig {
    fn from(outcome: Result<Config, Problems>) -> Self {
        let convert = |Problem { key, message }| ConfigProblem { key, message };
        match outcome {
            Ok(config) => Self { json: serde_json::to_string(&config).ok(), problems: Vec::new() },
            Err(Problems(problems)) => {
                Self { json: None, problems: problems.into_iter().map(convert).collect() }
            }
        }
    }
}

fn read(json: &str, naming: Naming) -> Result<Config, Problems> {
    let unreadable =
        |error| Problems(vec![Problem { key: None, message: format!("config cannot be read: {error}.") }]);
    let (config, problems) = Config::read(&serde_json::from_str(json).map_err(unreadable)?, naming);
    if problems.is_empty() { Ok(config) } else { Err(Problems(problems)) }
}

pub(super) fn parse(json: &str) -> Result<Config, Problems> {
    read(json, Naming::Keys).map_err(|mut problems| {
        let message =
            "Fix the row unloop in the profile's cordis.patch.yml. Until then dsh-unloop is not guarding.";
        problems.0.push(Problem { key: None, message: message.into() });
        problems
    })
}

/// Checks a `config` block, given as JSON. The last problem has no key, and says that the plugin is not guarding.
/// `modeOverride`, the value of `DSH_UNLOOP_MODE`, is checked too, but left to the engine to apply.
#[napi(catch_unwind)]
pub fn check_config(json: String, mode_override: Option<String>) -> CheckedConfig {
    fault::point("checkConfig");
    let Err(Problems(mut problems)) = Config::default().with_mode(mode_override.as_deref()) else {
        return parse(&json).into();
    };
    let message = format!("Fix or unset {MODE_VARIABLE}. Until then dsh-unloop is not guarding.");
    problems.extend(parse(&json).err().map_or(vec![Problem { key: None, message }], |Problems(more)| more));
    Err(Problems(problems)).into()
}

/// Checks settings, given as JSON, that would replace the config of a running guard. The problems are
/// in English unless `language` is `zh`.
#[napi(catch_unwind)]
pub fn check_settings(json: String, language: Option<String>) -> CheckedConfig {
    fault::point("checkSettings");
    let language = if language.as_deref() == Some("zh") { Language::Zh } else { Language::En };
    read(&json, Naming::Labels(language)).into()
}

/// What to say of the section of settings.yaml that holds `json`, if it is wrong.
#[napi(catch_unwind)]
pub fn settings_warning(json: String) -> Option<String> {
    fault::point("settingsWarning");
    let problems = read(&json, Naming::Keys).err()?.to_string().replace('\n', " ");
    Some(format!(
        "the section unloop of settings.yaml is not applied; the guard keeps its config. {problems}"
    ))
}

/// The JSON Schema of a `config` block, as JSON.
#[napi(catch_unwind)]
pub fn config_schema() -> String {
    fault::point("configSchema");
    Config::schema().to_string()
}
