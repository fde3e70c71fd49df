//! The files that can configure or disable the row, in the order in which DSH applies them: each bundle's
//! patch, the profile's, the home's, and up to DSH 0.1.5 the settings page's own file.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::files::read_patch;
use super::install::{Profile, manifest};
use super::{Check, config, leftovers};
use crate::NAME;
use crate::cli::patch::{self, OLD_PLUGINS, ROW_ID, Row};
use crate::cli::yaml;

pub(super) fn check(home: &Path, profile: &Profile) -> Vec<Check> {
    let own_patch = profile.folder.join(patch::FILE_NAME);
    let (mut rows, mut checks) = (Vec::new(), Vec::new());
    for file in bundle_patches(profile).chain([own_patch, home.join(patch::FILE_NAME)]) {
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
    let judged = config::check(home, &own).into_iter().chain(leftovers::check(profile, &rows));
    checks.extend(judged.filter(|check| is_known || check.is_failed()));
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
