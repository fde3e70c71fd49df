//! Turns a `config` block into a [`Config`], or into a list of everything that is wrong with it.

use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value};

use super::Config;
use super::coerce::{allowed, coerce, did_you_mean, hint, nearest};
use crate::language::Language;
use crate::quote::one_line;

/// The environment variable that overrides `mode` for one process.
pub const MODE_VARIABLE: &str = "DSH_UNLOOP_MODE";

/// One thing wrong with a config.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// The key at fault, unless the block as a whole is.
    pub key: Option<String>,
    /// Names the key, its value and what is allowed.
    pub message: String,
}

/// Everything wrong with a config. Displays as one problem a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problems(pub Vec<Problem>);

impl fmt::Display for Problems {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.iter().map(|problem| problem.message.as_str()).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Problems {}

impl Config {
    /// Reads a `config` block. Null, for the block or for a key, means the default. Nothing is clamped.
    pub fn from_value(block: &Value) -> Result<Self, Problems> {
        Self::read(block, Language::En)
    }

    /// As [`Config::from_value`], with the problems of single keys worded in `language`.
    pub fn read(block: &Value, language: Language) -> Result<Self, Problems> {
        let whole = |message| Problems(vec![Problem { key: None, message }]);
        let entries = match block {
            Value::Null => return Ok(Self::default()),
            Value::Object(entries) => entries,
            other => {
                let found = shown(other);
                return Err(whole(format!("config is {found}, but it must be a map, such as `mode: deny`.")));
            }
        };
        let mut clean = Map::new();
        let mut problems = Vec::new();
        for (key, value) in entries {
            match read_entry(key, value, language) {
                Ok(value) => clean.extend(value.map(|value| (key.clone(), value))),
                Err(message) => problems.push(Problem { key: Some(one_line(key, 60)), message }),
            }
        }
        // A written `mode: remind` was released as a promise never to end a turn over calls.
        if clean.get("mode").is_some_and(|mode| mode == "remind") {
            clean.entry("stopLoops").or_insert(false.into());
        }
        let config: Self = serde_json::from_value(clean.into()).map_err(|error| whole(error.to_string()))?;
        let is_wrong = |key| problems.iter().any(|problem| problem.key.as_deref() == Some(key));
        if !is_wrong("callWarnCount") && !is_wrong("callDenyCount") {
            problems.extend(config.denies_before_warning(language));
        }
        if problems.is_empty() { Ok(config) } else { Err(Problems(problems)) }
    }

    /// This config with `mode`, the value of [`MODE_VARIABLE`], in the place of its own. Blank means unset.
    pub fn with_mode(self, mode: Option<&str>) -> Result<Self, Problems> {
        let Some(mode) = mode.filter(|mode| !mode.trim().is_empty()) else { return Ok(self) };
        let schema = &Self::schema()["properties"]["mode"];
        let wrong = |message| Problems(vec![Problem { key: None, message }]);
        let mode = read_value(MODE_VARIABLE, schema, &mode.into(), Language::En).map_err(wrong)?;
        Ok(Self { mode: serde_json::from_value(mode).map_err(|error| wrong(error.to_string()))?, ..self })
    }

    fn denies_before_warning(&self, language: Language) -> Option<Problem> {
        let (warn, deny) = (self.call_warn_count, self.call_deny_count);
        (deny <= warn).then(|| Problem {
            key: Some("callDenyCount".into()),
            message: language.pick(
                format!(
                    "callDenyCount is {deny}, but it must be greater than callWarnCount, which is {warn}."
                ),
                format!("callDenyCount 为 {deny}，但必须大于 callWarnCount（{warn}）。"),
            ),
        })
    }
}

fn read_entry(key: &str, value: &Value, language: Language) -> Result<Option<Value>, String> {
    let found = shown(value);
    let Some(schema) = Config::schema()["properties"].get(key) else {
        let list =
            language.pick("docs/configuration.md lists the keys.", "全部配置项见 docs/configuration.md。");
        let advice = nearest(key, Config::keys()).map_or(list.into(), |meant| did_you_mean(meant, language));
        let key = one_line(key, 60);
        return Err(language.pick(
            format!("{key} (set to {found}) is not a known key. {advice}"),
            format!("{key}（值为 {found}）不是已知的配置项。{advice}"),
        ));
    };
    if value.is_null() {
        return Ok(None);
    }
    read_value(key, schema, value, language).map(Some)
}

fn read_value(key: &str, schema: &Value, value: &Value, language: Language) -> Result<Value, String> {
    coerce(schema, value).ok_or_else(|| {
        let found = shown(value);
        let (allowed, hint) = (allowed(schema, language), hint(schema, value, language).unwrap_or_default());
        let problem = language.pick(
            format!("{key} is {found}, but it must be {allowed}. {hint}"),
            format!("{key} 为 {found}，但必须是{allowed}。{hint}"),
        );
        problem.trim_end().into()
    })
}

fn shown(value: &Value) -> String {
    one_line(&value.to_string(), 60)
}
