//! The config, for the settings page.

use napi_derive::napi;
use serde_json::{Value, json};

use crate::fault;
use dsh_unloop::config::{Config, Naming};
use dsh_unloop::language::Language;

/// The page, which gives its language, knows settings by their labels.
pub(super) fn naming(language: Option<&str>) -> Naming {
    match language {
        None => Naming::Keys,
        Some("zh") => Naming::Labels(Language::Zh),
        Some(_) => Naming::Labels(Language::En),
    }
}

/// Text that is no JSON, as with half a surrogate pair in it, is a wrong config like any other.
pub(super) fn parse(json: String) -> Value {
    serde_json::from_str(&json).unwrap_or_else(|_| json.into())
}

/// Reads a `config` block, given as JSON. The answer, in JSON too, has the `config` that its valid keys make and
/// the `problems` of the others.
#[napi(catch_unwind)]
pub fn check_settings(json: String, language: Option<String>) -> String {
    fault::point("checkSettings");
    let (config, problems) = Config::read(&parse(json), naming(language.as_deref()));
    json!({ "config": config, "problems": problems }).to_string()
}

/// The JSON Schema of a `config` block, as JSON.
#[napi(catch_unwind)]
pub fn config_schema() -> String {
    fault::point("configSchema");
    Config::schema().to_string()
}
