//! What is left of the two plugins that this one replaces.

use super::Check;
use super::install::{Profile, command};
use crate::NAME;
use crate::cli::patch::{FILE_NAME, OLD_PLUGINS, ROW_ID, Row};

/// A failure for each leftover, or else one pass.
pub(super) fn check(profile: &Profile, rows: &[Row]) -> Vec<Check> {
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
    let mend = format!("delete \"{old}\" from the list dsh.profile.bundles in {}", file.display());
    let problem = format!("{old}, which {NAME} replaces, is still among the bundles");
    profile.bundles().any(|bundle| bundle == old).then(|| Check::failed(problem, mend))
}

fn old_row(profile: &Profile, row: &Row) -> Option<Check> {
    let problem = format!("a row of {} is left at {}", row.old_plugin()?, row.place());
    let mend = match row.config {
        Some(_) => format!(
            "delete the row; its config works unchanged under `- id: {ROW_ID}` in {}",
            profile.folder.join(FILE_NAME).display()
        ),
        None => "delete the row".into(),
    };
    Some(Check::failed(problem, format!("{mend}\nA file left with no rows must hold []")))
}
