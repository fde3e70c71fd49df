//! DSH's YAML files, read as strictly as DSH reads them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Check;
use crate::patch::{self, Field, PatchRow, ROW_ID};
use crate::{mistakes, yaml};
use dsh_unloop::config::Config;

/// The text of a file that DSH reads if it is there.
fn read_optional(file: &Path) -> Result<Option<String>, Check> {
    let unreadable = |cause, fix| Check::failed(format!("DSH cannot read {}: {cause}", file.display()), fix);
    match yaml::read_text(file) {
        Ok((text, encoding)) if encoding == encoding_rs::UTF_8 => Ok(Some(text)),
        Ok((_, encoding)) => Err(unreadable(format!("it is in {}", encoding.name()), "save it as UTF-8")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(unreadable(error.to_string(), "make it a file that you may read, or delete it")),
    }
}

fn not_yaml(file: &Path, cause: &str) -> Check {
    Check::failed(format!("{} {cause}", file.display()), "correct that line")
}

pub(super) fn read_patch(file: &Path) -> Result<Vec<PatchRow>, Check> {
    let Some(text) = read_optional(file)? else { return Ok(Vec::new()) };
    let document = yaml::parse(&text).map_err(|cause| not_yaml(file, &cause))?;
    let Some(entries) = document.as_ref().and_then(|document| document.data.as_sequence()) else {
        let fix = match document {
            Some(_) => format!("write it as\n  - id: {ROW_ID}\n    config:\n      mode: stop"),
            None => "add a line that holds only []".into(),
        };
        return Err(Check::failed(
            format!("{} is not a list of rows, so DSH does not start", file.display()),
            fix,
        ));
    };
    match entries.iter().find(|entry| !entry.data.is_mapping()) {
        Some(stray) => {
            Err(not_yaml(file, &format!("has an entry that is no row at line {}", stray.span.start.line())))
        }
        None => Ok(patch::rows(file, entries, false)),
    }
}

/// DSH 0.2 moves this section into the profile's patch at its first start, with the same effect.
pub(super) fn saved_section(file: &Path) -> Result<Option<Value>, Check> {
    let Some(text) = read_optional(file)? else { return Ok(None) };
    let document = yaml::parse(&text).map_err(|cause| not_yaml(file, &cause))?;
    let sections: Vec<_> = document.iter().flat_map(patch::fields).collect();
    let is_misspelt = |Field { key, value, .. }: &&Field| {
        key != ROW_ID && mistakes::resembles_ours(key) && Config::keys().any(|key| value.get(key).is_some())
    };
    if let Some(Field { key, line, .. }) = sections.iter().find(is_misspelt) {
        let problem = format!("DSH ignores the section {key} at line {line} of {}", file.display());
        return Err(Check::failed(problem, format!("put its keys under `{ROW_ID}:`")));
    }
    Ok(sections
        .into_iter()
        .find(|section| section.key == ROW_ID && !section.value.is_null())
        .map(|own| own.value))
}

/// Files beside the patch `file` that are named almost like it, as some editors would save it, and that configure
/// the plugin.
pub(super) fn misnamed_patches(file: &Path) -> Vec<Check> {
    let names = ["cordis.patch.yaml", "cordis.patch.yml.txt", "cordis-patch.yml", "cordis_patch.yml"];
    let is_ours = |other: &PathBuf| read_patch(other).is_ok_and(|rows| !patch::own_rows(&rows).is_empty());
    let failure = |other: PathBuf| {
        Check::failed(
            format!("DSH does not read {}", other.display()),
            format!("move its rows to {}", file.display()),
        )
    };
    names.into_iter().map(|name| file.with_file_name(name)).filter(is_ours).map(failure).collect()
}
