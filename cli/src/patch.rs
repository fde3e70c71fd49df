//! The rows of a cordis.patch.yml, and what they make of this plugin's row.

use std::path::{Path, PathBuf};

use saphyr::MarkedYaml;
use serde_json::Value;

use super::yaml;
use dsh_unloop::NAME;

pub(super) const FILE_NAME: &str = "cordis.patch.yml";
pub(super) const ROW_ID: &str = "unloop";
/// The packages that this one replaces, each with the id of its row.
pub(super) const OLD_PLUGINS: [(&str, &str); 2] =
    [("dsh-brake", "dsh-brake"), ("dsh-loop-guard", "loop-guard")];

/// An entry that adds a row, or changes the row with its id.
#[derive(Clone, Debug)]
pub(super) struct PatchRow {
    pub(super) file: PathBuf,
    pub(super) line: usize,
    pub(super) is_inserted: bool,
    pub(super) id: Option<String>,
    pub(super) name: Option<String>,
    pub(super) config: Option<Value>,
    pub(super) disabled: Option<Value>,
    /// All of these and any others, as they were written.
    pub(super) fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub(super) key: String,
    pub(super) value: Value,
    pub(super) line: usize,
}

/// Every row in `entries`, those under an `insert` or in a group included, in order.
pub(super) fn rows(file: &Path, entries: &[MarkedYaml], is_inserted: bool) -> Vec<PatchRow> {
    let rows_of = |entry: &MarkedYaml| {
        let field = |key| yaml::get(entry, key).map(yaml::to_json);
        let word = |key| field(key)?.as_str().map(String::from);
        let within = |key| {
            let list = yaml::get(entry, key)?.data.as_sequence()?;
            Some(rows(file, list, true))
        };
        within("insert").unwrap_or_else(|| {
            let row = PatchRow {
                file: file.into(),
                line: entry.span.start.line(),
                is_inserted,
                id: word("id"),
                name: word("name"),
                config: field("config"),
                disabled: field("disabled"),
                fields: fields(entry),
            };
            let members = within("config").filter(|_| field("group").is_some());
            [row].into_iter().chain(members.into_iter().flatten()).collect()
        })
    };
    entries.iter().flat_map(rows_of).collect()
}

/// The entries of the map `node`.
pub(super) fn fields(node: &MarkedYaml) -> Vec<Field> {
    let field = |(key, value): (&MarkedYaml, _)| {
        Some(Field {
            key: yaml::to_json(key).as_str()?.into(),
            value: yaml::to_json(value),
            line: key.span.start.line(),
        })
    };
    node.data.as_mapping().into_iter().flatten().filter_map(field).collect()
}

impl PatchRow {
    pub(super) fn place(&self) -> String {
        self.place_of(self.line)
    }

    pub(super) fn place_of(&self, line: usize) -> String {
        format!("line {line} of {}", self.file.display())
    }

    /// The old plugin that this row loads or configures, if it does.
    pub(super) fn old_plugin(&self) -> Option<&'static str> {
        let is_its = |&(package, id): &(&str, &str)| match &self.name {
            Some(name) => name == package,
            None => [Some(package), Some(id)].contains(&self.id.as_deref()),
        };
        OLD_PLUGINS.into_iter().find(is_its).map(|(package, _)| package)
    }
}

/// The rows that load or change this plugin. The host skips a patch whose `name` is another plugin's.
pub(super) fn own_rows(rows: &[PatchRow]) -> Vec<&PatchRow> {
    let mut id = Some(ROW_ID);
    let is_own = |row: &&'_ PatchRow| row.name.as_deref().is_none_or(|name| name == NAME);
    let mut own = Vec::new();
    for row in rows.iter().filter(is_own) {
        let is_named = row.is_inserted && row.name.is_some();
        if is_named || (row.id.is_some() && row.id.as_deref() == id) {
            id = row.id.as_deref().or(id);
            own.push(row);
        }
    }
    own
}

/// The row whose config is in force: a later one replaces an earlier one whole.
pub(super) fn configuring<'a>(own: &[&'a PatchRow]) -> Option<&'a PatchRow> {
    own.iter().rev().copied().find(|row| row.config.is_some())
}

/// The row that has the last word on `disabled`, unless that word is no.
pub(super) fn disabling<'a>(own: &[&'a PatchRow]) -> Option<&'a PatchRow> {
    let last = own.iter().rev().copied().find(|row| row.disabled.is_some())?;
    // The host takes it as JavaScript would, where "false" in quotes is true.
    let is_no = |value: &Value| value.is_null() || *value == false || *value == 0 || *value == "";
    last.disabled.as_ref().is_some_and(|value| !is_no(value)).then_some(last)
}
