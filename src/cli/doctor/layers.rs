//! The files that can configure or disable the row, in the order in which DSH applies them: each bundle's
//! patch, the profile's, the home's, and up to DSH 0.1.5 the settings page's own file.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Check;
use super::install::{Profile, manifest};
use crate::NAME;
use crate::cli::patch::{self, OLD_PLUGINS, ROW_ID, Row};
use crate::cli::yaml;
use crate::config::Config;

pub(super) fn check(home: &Path, profile: &Profile) -> Vec<Check> {
    let own_patch = profile.folder.join(patch::FILE_NAME);
    let (mut rows, mut checks) = (Vec::new(), Vec::new());
    for file in bundle_patches(profile).chain([own_patch.clone(), home.join(patch::FILE_NAME)]) {
        match read_patch(&file) {
            Ok(more) => rows.extend(more),
            Err(failure) => checks.push(failure),
        }
    }
    let own = patch::own_rows(&rows);
    checks.extend(rows.iter().filter_map(Row::slip).map(|(problem, mend)| Check::failed(problem, mend)));
    checks.extend(own.iter().filter(|row| row.is_inserted).skip(1).map(|row| {
        let mend =
            format!("delete it from its insert list, and put any config under a top-level `- id: {ROW_ID}`");
        Check::failed(format!("{} inserts {NAME} a second time", row.place()), mend)
    }));
    checks.extend(patch::disabling(&own).map(disabled));
    // With a layer unread, the config in force is not known.
    let is_known = !checks.iter().any(Check::is_failed);
    checks.extend(check_config(home, &own).into_iter().filter(|check| is_known || check.is_failed()));

    let leftovers: Vec<_> =
        profile.old_packages().chain(rows.iter().filter_map(|row| old_row(row, &own_patch))).collect();
    let [(brake, _), (loop_guard, _)] = OLD_PLUGINS;
    checks.extend(
        (is_known && leftovers.is_empty())
            .then(|| Check::Passed(format!("nothing is left of {brake} or {loop_guard}"))),
    );
    checks.extend(leftovers);
    checks
}

/// The host's own bundles are inside the host, and know nothing of this row. An old plugin's goes with it.
fn bundle_patches(profile: &Profile) -> impl Iterator<Item = PathBuf> {
    let is_old = |bundle: &&str| OLD_PLUGINS.iter().any(|(old, _)| old == bundle);
    profile.bundles().filter(move |bundle| !is_old(bundle)).flat_map(|bundle| {
        let folder = profile.package_folder(bundle);
        let declared = &manifest(&folder).and_then(Result::ok).unwrap_or_default()["dsh"]["bundle"]["patch"];
        let files = declared.as_array().map_or(std::slice::from_ref(declared), Vec::as_slice);
        files
            .iter()
            .filter_map(Value::as_str)
            .map(|file| folder.join(file).components().collect())
            .collect::<Vec<_>>()
    })
}

/// The text of a file that DSH reads if it is there.
fn read_optional(file: &Path) -> Result<Option<String>, Check> {
    let unreadable =
        |cause, mend| Check::failed(format!("DSH cannot read {}: {cause}", file.display()), mend);
    match patch::read_text(file) {
        Ok((text, encoding)) if encoding == encoding_rs::UTF_8 => Ok(Some(text)),
        Ok((_, encoding)) => Err(unreadable(format!("it is in {}", encoding.name()), "save it as UTF-8")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(unreadable(error.to_string(), "make it a file that you may read, or delete it")),
    }
}

fn not_yaml(file: &Path, cause: &str) -> Check {
    Check::failed(format!("{} {cause}", file.display()), "correct that line")
}

fn read_patch(file: &Path) -> Result<Vec<Row>, Check> {
    let Some(text) = read_optional(file)? else { return Ok(Vec::new()) };
    let document = yaml::parse(&text).map_err(|cause| not_yaml(file, &cause))?;
    let Some(entries) = document.as_ref().and_then(|document| document.data.as_sequence()) else {
        let mend = match document {
            Some(_) => format!("write it as\n  - id: {ROW_ID}\n    config:\n      mode: remind"),
            None => "add a line that holds only []".into(),
        };
        return Err(Check::failed(
            format!("{} is not a list of rows, so DSH does not start", file.display()),
            mend,
        ));
    };
    match entries.iter().find(|entry| !entry.data.is_mapping()) {
        Some(stray) => {
            Err(not_yaml(file, &format!("has an entry that is no row at line {}", stray.span.start.line())))
        }
        None => Ok(patch::rows(file, entries, false)),
    }
}

fn disabled(row: &Row) -> Check {
    if row.disabled.as_ref().is_some_and(yaml::is_computed) {
        return Check::Note(format!(
            "a !!js expression in the row at {} may disable the plugin",
            row.place()
        ));
    }
    Check::failed(
        format!("the row at {} disables the plugin", row.place()),
        "delete that row's `disabled:` line",
    )
}

fn old_row(row: &Row, own_patch: &Path) -> Option<Check> {
    let problem = format!("a row of {} is left at {}", row.old_plugin()?, row.place());
    let mend = match row.config {
        Some(_) => format!(
            "delete the row; its config works unchanged under `- id: {ROW_ID}` in {}",
            own_patch.display()
        ),
        None => "delete the row".into(),
    };
    Some(Check::failed(problem, format!("{mend}\nA file left with no rows must hold []")))
}

fn check_config(home: &Path, own: &[&Row]) -> Vec<Check> {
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
    checks.push(in_force.map_or_else(
        |failure| failure,
        |config| {
            let main = serde_json::json!(config);
            let main =
                ["mode", "preset", "cutStreams"].map(|key| format!("{key} {}", main[key]).replace('"', ""));
            Check::Passed(format!("the config is valid: {}\nfrom {origin}", main.join(", ")))
        },
    ));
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

/// DSH 0.2 moves this section into the profile's patch at its first start, with the same effect.
fn saved_section(file: &Path) -> Result<Option<Value>, Check> {
    let Some(text) = read_optional(file)? else { return Ok(None) };
    let document = yaml::parse(&text).map_err(|cause| not_yaml(file, &cause))?;
    let section = document.as_ref().and_then(|document| yaml::get(document, ROW_ID)).map(yaml::to_json);
    Ok(section.filter(|section| !section.is_null()))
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
