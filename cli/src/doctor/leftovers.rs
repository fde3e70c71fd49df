//! What is left of the two plugins that this one replaces.

use super::Check;
use super::install::{Profile, command};
use crate::mistakes::Mistake;
use crate::patch::{FILE_NAME, OLD_PLUGINS, PatchRow, ROW_ID};
use dsh_unloop::NAME;

/// A failure for each leftover, or else one pass.
pub(super) fn check(profile: &Profile, rows: &[PatchRow]) -> Vec<Check> {
    let packages = OLD_PLUGINS.into_iter().filter_map(|(old, _)| old_package(profile, old));
    let found: Vec<_> = packages.chain(rows.iter().filter_map(|row| old_row(profile, row))).collect();
    let [(brake, _), (loop_guard, _)] = OLD_PLUGINS;
    if found.is_empty() {
        vec![Check::Passed(format!("nothing is left of {brake} or {loop_guard}"))]
    } else {
        found
    }
}

fn old_package(profile: &Profile, old: &str) -> Option<Check> {
    if profile.dependency(old).is_some() {
        let problem = format!("{old}, which {NAME} replaces, is still installed");
        return Some(Check::failed(problem, command(&profile.name, "remove", old)));
    }
    let file = profile.folder.join("package.json");
    let fix = format!("delete \"{old}\" from the list dsh.profile.bundles in {}", file.display());
    let problem = format!("{old}, which {NAME} replaces, is still among the bundles");
    profile.bundles().any(|bundle| bundle == old).then(|| Check::failed(problem, fix))
}

/// The old plugin that `row` is for. A row that was meant for this plugin is some other mistake.
fn old_plugin(row: &PatchRow) -> Option<&'static str> {
    row.old_plugin().filter(|_| row.is_inserted || row.id.as_deref() != Some(ROW_ID))
}

fn move_config(profile: &Profile) -> String {
    let file = profile.folder.join(FILE_NAME);
    format!(
        "move its keys into the one config under `- id: {ROW_ID}` in {}, and delete the row",
        file.display()
    )
}

fn old_row(profile: &Profile, row: &PatchRow) -> Option<Check> {
    let problem = format!("a row of {} is left at {}", old_plugin(row)?, row.place());
    Some(match row.config {
        Some(_) => Check::failed(problem, move_config(profile)),
        None => Check::failed(problem, "delete the row\nA file left with no rows must hold []"),
    })
}

/// The config of an old plugin that is no longer loaded.
pub(super) fn orphaned_config(profile: &Profile, row: &PatchRow) -> Option<Mistake> {
    let old = old_plugin(row).filter(|_| row.config.is_some() && !row.is_inserted)?;
    let problem = format!("DSH ignores the row at {}: it is for {old}, which {NAME} replaces", row.place());
    let is_loaded = old_package(profile, old).is_some();
    (!is_loaded).then(|| Mistake { problem, fix: move_config(profile) })
}
