//! The files that can configure or disable the row, in the order in which DSH applies them: each bundle's
//! patch, the profile's, the home's, and up to DSH 0.1.5 the settings page's own file.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::files::{misnamed_patches, read_patch, saved_section};
use super::install::{Profile, manifest};
use super::{Check, config, leftovers};
use crate::patch::{self, OLD_PLUGINS, PatchRow, ROW_ID};
use crate::terminal::warn;
use crate::{mistakes, yaml};
use dsh_unloop::NAME;
use dsh_unloop::quote::plain;

pub(super) fn profiles_in(home: &Path) -> Vec<Profile> {
    let entries = fs::read_dir(home.join("profiles")).into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries.map(|entry| entry.path()).collect();
    folders.sort();
    folders.into_iter().filter_map(Profile::at).collect()
}

/// The rows of every patch that can be read, and a failure for each of the others.
fn read_rows(home: &Path, profile: &Profile) -> (Vec<PatchRow>, Vec<Check>) {
    let own_patch = profile.folder.join(patch::FILE_NAME);
    let (mut rows, mut failures) = (Vec::new(), Vec::new());
    for file in bundle_patches(profile).chain([own_patch, home.join(patch::FILE_NAME)]) {
        match read_patch(&file) {
            Ok(more) => rows.extend(more),
            Err(failure) => failures.push(failure),
        }
    }
    (rows, failures)
}

/// A warning for each piece of config that was written for the plugin in the profile at `folder`, and that
/// DSH does not hand to it. The host says nothing of these, so the plugin does when it loads.
pub fn ignored_config(home: &Path, folder: &Path) -> Vec<String> {
    let Some(profile) = Profile::at(folder.into()) else { return Vec::new() };
    let (rows, mut failures) = read_rows(home, &profile);
    failures.extend(misnamed(home, &profile).chain(saved_section(&home.join(config::SETTINGS_FILE)).err()));
    let unread = failures.into_iter().filter_map(Check::into_mistake);
    let orphans = rows.iter().filter_map(|row| leftovers::orphaned_config(&profile, row));
    unread.chain(mistakes::all(&rows)).chain(orphans).map(plain).collect()
}

fn misnamed(home: &Path, profile: &Profile) -> impl Iterator<Item = Check> {
    [&profile.folder, home]
        .map(|folder| misnamed_patches(&folder.join(patch::FILE_NAME)))
        .into_iter()
        .flatten()
}

/// The config block that DSH would hand the plugin in the profile `name`, or a sentence on why that is not known.
pub(crate) fn profile_config(home: &Path, name: &str) -> Result<Value, String> {
    let profiles = profiles_in(home);
    let profile = profiles.iter().find(|profile| profile.name == name).ok_or_else(|| {
        let names: Vec<_> = profiles.iter().map(|profile| profile.name.as_str()).collect();
        let others = if names.is_empty() { "none".into() } else { names.join(", ") };
        format!("there is no profile {name} in {}, which has {others}.", home.join("profiles").display())
    })?;
    let (rows, failures) = read_rows(home, profile);
    let own = patch::own_rows(&rows);
    let block = failures.into_iter().next().map_or_else(|| config::block_in_force(home, &own), Err);
    ignored_config(home, &profile.folder).into_iter().for_each(warn);
    if !profile.lists_plugin() || patch::disabling(&own).is_some() {
        warn(format_args!("the profile {name} may not load {NAME}; this replay runs it all the same."));
    }
    block.map_err(|_| {
        format!("the config of the profile {name} cannot be read. `{NAME} doctor --profile {name}` says why.")
    })
}

pub(super) fn check(home: &Path, profile: &Profile) -> Vec<Check> {
    let (rows, mut checks) = read_rows(home, profile);
    let own = patch::own_rows(&rows);
    checks.extend(mistakes::all(&rows).into_iter().map(Check::Failed).chain(misnamed(home, profile)));
    checks.extend(own.iter().filter(|row| row.is_inserted).skip(1).map(|row| {
        let fix =
            format!("delete it from its insert list, and put any config under a top-level `- id: {ROW_ID}`");
        Check::failed(format!("{} inserts {NAME} a second time", row.place()), fix)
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

fn disabled(row: &PatchRow) -> Check {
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
