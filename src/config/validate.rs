//! Turns a `config` block into a [`Config`], and a list of everything that is wrong with it.

use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value};

use super::Config;
use super::coerce::{allowed, coerce, did_you_mean, hint, nearest};
use super::migrate::migrate;
use crate::language::Language;
use crate::quote::one_line;

/// The environment variable that overrides `mode` for one process.
pub const MODE_VARIABLE: &str = "DSH_UNLOOP_MODE";

/// One thing wrong with a config.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// The key at fault, unless the block as a whole is.
    pub key: Option<String>,
    /// Names the setting, its value and what is allowed.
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

/// How a problem names a setting.
#[derive(Clone, Copy, Debug)]
pub enum Naming {
    /// By its key, in English, for whoever edits a file.
    Keys,
    /// By its label on the settings page.
    Labels(Language),
}

impl Naming {
    pub(super) fn language(self) -> Language {
        match self {
            Self::Keys => Language::En,
            Self::Labels(language) => language,
        }
    }

    pub(super) fn name(self, key: &str) -> String {
        let Self::Labels(language) = self else { return key.into() };
        let schema = &Config::schema()["properties"][key];
        format!("“{}”", language.pick(&schema["title"], &schema["x-zh"][0]).as_str().unwrap_or(key))
    }
}

impl Config {
    /// Reads a `config` block. Null, for the block or for a key, means the default. Nothing is clamped.
    pub fn from_value(block: &Value) -> Result<Self, Problems> {
        let (config, problems) = Self::read(block, Naming::Keys);
        if problems.is_empty() { Ok(config) } else { Err(Problems(problems)) }
    }

    /// The config that the valid keys of `block` make, and what is wrong with the others.
    pub fn read(block: &Value, naming: Naming) -> (Self, Vec<Problem>) {
        let mut problems = Vec::new();
        let mut entries = block.as_object().cloned().unwrap_or_default();
        if !block.is_object() && !block.is_null() {
            let message = format!("config is {}, but it must be a map, such as `mode: deny`.", shown(block));
            problems.push(Problem { key: None, message });
        }
        migrate(&mut entries);
        let mut clean = Map::new();
        for (key, value) in entries {
            match read_entry(&key, &value, naming) {
                Ok(value) => clean.extend(value.map(|value| (key, value))),
                Err(message) => problems.push(Problem { key: Some(one_line(&key, 60)), message }),
            }
        }
        if let Some(problem) = denies_before_warning(&clean, naming) {
            clean.shift_remove("callDenyCount");
            problems.push(problem);
        }
        let written = clean.keys().cloned().collect();
        let config = serde_json::from_value(clean.into()).expect("each value fits its key's schema");
        (Self { written, ..config }.with_unwritten_counts(), problems)
    }

    /// This config with `mode`, the value of [`MODE_VARIABLE`], in the place of its own. Blank means unset.
    pub fn with_mode(self, mode: Option<&str>) -> Result<Self, Problems> {
        let Some(mode) = mode.filter(|mode| !mode.trim().is_empty()) else { return Ok(self) };
        let schema = &Self::schema()["properties"]["mode"];
        let wrong = |message| Problems(vec![Problem { key: None, message }]);
        let mode = read_value(MODE_VARIABLE, schema, &mode.into(), Language::En).map_err(wrong)?;
        Ok(Self { mode: serde_json::from_value(mode).map_err(|error| wrong(error.to_string()))?, ..self })
    }
}

/// Only two written counts can be at odds, since one that is not written follows the other.
fn denies_before_warning(clean: &Map<String, Value>, naming: Naming) -> Option<Problem> {
    let (warn, deny) = (clean.get("callWarnCount")?.as_u64()?, clean.get("callDenyCount")?.as_u64()?);
    let (notice, refusal) = (naming.name("callWarnCount"), naming.name("callDenyCount"));
    (deny <= warn).then(|| Problem {
        key: Some("callDenyCount".into()),
        message: naming.language().pick(
            format!("{refusal} is {deny}, but it must be greater than {notice}, which is {warn}."),
            format!("{refusal}为 {deny}，但必须大于{notice}（{warn}）。"),
        ),
    })
}

fn read_entry(key: &str, value: &Value, naming: Naming) -> Result<Option<Value>, String> {
    let (found, language) = (shown(value), naming.language());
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
    read_value(&naming.name(key), schema, value, language).map(Some)
}

fn read_value(name: &str, schema: &Value, value: &Value, language: Language) -> Result<Value, String> {
    coerce(schema, value).ok_or_else(|| {
        let found = shown(value);
        let (allowed, hint) = (allowed(schema, language), hint(schema, value, language).unwrap_or_default());
        let problem = language.pick(
            format!("{name} is {found}, but it must be {allowed}. {hint}"),
            format!("{name}为 {found}，但必须是{allowed}。{hint}"),
        );
        problem.trim_end().into()
    })
}

fn shown(value: &Value) -> String {
    one_line(&value.to_string(), 60)
}
