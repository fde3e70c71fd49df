//! The config that DSH would hand the plugin.

use std::path::Path;

use serde_json::Value;

use super::files::saved_section;
use super::{Check, effects};
use crate::patch::{self, PatchRow, ROW_ID};
use crate::yaml;
use dsh_unloop::config::Config;

pub(super) const SETTINGS_FILE: &str = "settings.yaml";

pub(super) fn check(home: &Path, own: &[&PatchRow]) -> Vec<Check> {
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
    let settings = home.join(SETTINGS_FILE);
    let in_force = saved_section(&settings).and_then(|saved| {
        if saved.is_some() {
            origin += &format!(
                "\nand over that the section {ROW_ID} of {}, which the settings page saves",
                settings.display()
            );
        }
        Config::from_value(&saved.into_iter().fold(block, overlay)).map_err(|problems| {
            let fix = format!("correct or delete each such key in {origin}");
            Check::failed(format!("the config is not valid:\n{problems}"), fix)
        })
    });
    match in_force {
        Ok(config) => {
            checks.push(Check::Passed(format!("the config is valid: {}\nfrom {origin}", config.outline())));
            checks.extend(effects::check(home, config));
        }
        Err(failure) => checks.push(failure),
    }
    checks
}

/// The block of the last row that has one, and over it what the settings page saved.
pub(super) fn block_in_force(home: &Path, own: &[&PatchRow]) -> Result<Value, Check> {
    let block = patch::configuring(own).and_then(|row| row.config.clone()).unwrap_or_default();
    Ok(saved_section(&home.join(SETTINGS_FILE))?.into_iter().fold(block, overlay))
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
