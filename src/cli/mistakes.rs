//! The mistakes in a patch file for which DSH starts, but without the config that was written.

use serde_json::Value;

use super::patch::{self, PatchRow, ROW_ID};
use super::yaml;
use crate::NAME;

#[derive(Debug)]
pub(super) struct Mistake {
    pub(super) problem: String,
    /// The edit to make.
    pub(super) fix: String,
}

impl std::fmt::Display for Mistake {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}. To fix it, {}.", self.problem, self.fix)
    }
}

/// Why the host ignores what `row` means to say to the plugin, if it does.
pub(super) fn ignored(row: &PatchRow) -> Option<Mistake> {
    let (id, name, place) = (row.id.as_deref()?, row.name.as_deref(), row.place());
    let whole_row = |cause: String, fix: String| {
        Some(Mistake { problem: format!("DSH ignores the row at {place}: {cause}"), fix })
    };
    if !row.is_inserted && id == NAME {
        whole_row(format!("its id is {NAME}"), format!("change the id to {ROW_ID}"))
    } else if id != ROW_ID {
        None
    } else if let Some(name) = name.filter(|&name| name != NAME && !row.is_inserted) {
        whole_row(format!("its name is {name}"), "delete that row's `name:` line".into())
    } else {
        let key = row.stray_key?;
        let problem = format!("DSH ignores {key} in the row at {place}: it is not under `config:`");
        Some(Mistake { problem, fix: format!("indent {key} under a `config:` line") })
    }
}

/// The keys of `row` that are lost because the config of `last` replaces its own. One file may override
/// another on purpose, so between files only the loss of `mode` counts.
pub(super) fn overridden(row: &PatchRow, last: &PatchRow) -> Option<Mistake> {
    let in_force = last.config.as_ref().filter(|config| !yaml::is_expression(config))?;
    let written = row.config.as_ref().and_then(Value::as_object)?;
    let lost: Vec<_> = written.keys().filter(|key| in_force.get(key).is_none()).map(String::as_str).collect();
    let is_mistake = lost.contains(&"mode") || (row.file == last.file && !lost.is_empty());
    is_mistake.then(|| Mistake {
        problem: format!(
            "DSH ignores {} in the row at {}: the config of the row at {} replaces that row's config whole",
            lost.join(", "),
            row.place(),
            last.place()
        ),
        fix: "copy the keys that you want into the later row's config, and delete the earlier config".into(),
    })
}

pub(super) fn all(rows: &[PatchRow]) -> Vec<Mistake> {
    let own = patch::own_rows(rows);
    let last = patch::configuring(&own);
    rows.iter().filter_map(ignored).chain(own.iter().filter_map(|row| overridden(row, last?))).collect()
}
