//! The config that DSH would hand the plugin.

use std::path::Path;

use serde_json::Value;

use super::Check;
use super::files::saved_section;
use crate::cli::patch::{self, ROW_ID, Row};
use crate::cli::yaml;
use crate::config::Config;

pub(super) fn check(home: &Path, own: &[&Row]) -> Vec<Check> {
    let mut checks = Vec::new();
    let row = patch::configuring(own);
    let mut block = row.and_then(|row| row.config.clone()).unwrap_or_default();
    let mut origin = row.map_or("the defaults".into(), |row| format!("the row at {}", row.place()));
    let shadowed = own.iter().rev().filter(|row| row.config.is_some()).skip(1);
    checks.extend(shadowed.map(|row| {
        Check::Note(format!("the config at {} has no effect: {origin} replaces it", row.place()))
    }));
    let computed = yaml::remove_computed(&mut block);
    if !computed.is_empty() {
        checks.push(Check::Note(format!(
            "not checked, since only DSH evaluates !!js: {}",
            computed.join(", ")
        )));
    }
    let settings = home.join("settings.yaml");
    let in_force = validate(&block, &origin).and_then(|config| {
        let Some(saved) = saved_section(&settings)? else { return Ok(config) };
        let section =
            format!("the section {ROW_ID} of {}, which the settings page saves", settings.display());
        origin = format!("{origin}\nand over that {section}");
        validate(&overlay(block, saved), &section)
    });
    let valid =
        |config: Config| Check::Passed(format!("the config is valid: {}\nfrom {origin}", config.outline()));
    checks.push(in_force.map_or_else(|failure| failure, valid));
    checks
}

fn validate(block: &Value, origin: &str) -> Result<Config, Check> {
    Config::from_value(block).map_err(|problems| {
        Check::failed(
            format!("the config is not valid:\n{problems}"),
            format!("correct or delete each such key in {origin}"),
        )
    })
}

fn overlay(under: Value, over: Value) -> Value {
    match (under, over) {
        (Value::Object(mut merged), Value::Object(entries)) => {
            for (key, value) in entries {
                let slot = merged.entry(key).or_insert(Value::Null);
                *slot = overlay(slot.take(), value);
            }
            merged.into()
        }
        (_, over) => over,
    }
}
