//! The mistakes in a patch file for which DSH starts, but without the config that was written.

use serde_json::{Map, Value};

use super::patch::{self, PatchRow, ROW_ID};
use super::yaml;
use dsh_unloop::NAME;
use dsh_unloop::config::Config;

/// What DSH reads in a row. It passes over any other field without a word.
const FIELDS: [&str; 8] = ["id", "name", "config", "disabled", "group", "inject", "intercept", "isolate"];
/// Keys of ours that any plugin might have.
const COMMON_KEYS: [&str; 7] = ["mode", "preset", "journal", "language", "maxTokens", "window", "debug"];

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

fn is_key(word: &str) -> bool {
    Config::keys().any(|key| key == word)
}

/// Whether `word` is the id or a name of the plugin, give or take case, punctuation and two slips.
pub(super) fn resembles_ours(word: &str) -> bool {
    let letters: String = word.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    let letters = letters.trim_start_matches("dsh");
    letters.contains(ROW_ID)
        || ["loopguard", "循环防护"].contains(&letters)
        || (letters.len() < 2 * ROW_ID.len() && strsim::damerau_levenshtein(letters, ROW_ID) <= 2)
}

/// Whether `row`, which changes no row that a patch inserts, was meant for this plugin. It may be for one of the
/// host's own, whose ids are not known here.
fn is_meant_for_us(row: &PatchRow, rows: &[PatchRow]) -> bool {
    let mut words =
        row.fields.iter().flat_map(|field| [Some(field.key.as_str()), field.value.as_str()]).flatten();
    let keys: Vec<_> =
        row.fields.iter().filter_map(|field| field.value.as_object()).flat_map(Map::keys).collect();
    let in_force = patch::configuring(&patch::own_rows(rows)).and_then(|own| own.config.as_ref());
    let is_lost = |key: &&String| {
        let is_only_ours = row.id.is_none() || !COMMON_KEYS.contains(&key.as_str());
        is_only_ours && in_force.is_none_or(|config| config.get(key).is_none())
    };
    words.any(resembles_ours)
        || (keys.iter().all(|key| is_key(key)) && keys.iter().any(is_lost))
        || (row.id.is_none() && row.fields.iter().any(|field| is_key(&field.key)))
}

/// Why the host ignores what `row`, one of `rows`, means to say to the plugin.
pub(super) fn ignored(row: &PatchRow, rows: &[PatchRow]) -> Vec<Mistake> {
    let whole_row = |cause: String, fix: String| {
        vec![Mistake { problem: format!("DSH ignores the row at {}: {cause}", row.place()), fix }]
    };
    if row.id.as_deref() != Some(ROW_ID) {
        let has_target =
            rows.iter().any(|other| other.is_inserted && other.id.is_some() && other.id == row.id);
        if row.is_inserted || has_target || row.old_plugin().is_some() || !is_meant_for_us(row, rows) {
            return Vec::new();
        }
        return match &row.id {
            Some(id) => whole_row(format!("its id is {id:?}"), format!("change the id to {ROW_ID}")),
            None => {
                whole_row("it has no id".into(), format!("make it one row that opens with `- id: {ROW_ID}`"))
            }
        };
    }
    if let Some(name) = row.name.as_deref().filter(|&name| name != NAME && !row.is_inserted) {
        return whole_row(format!("its name is {name}"), "delete that row's `name:` line".into());
    }
    let strays = row.fields.iter().filter(|field| !FIELDS.contains(&field.key.as_str()));
    let mistake = |field: &patch::Field| {
        let (key, place) = (&field.key, row.place_of(field.line));
        let (cause, fix) = match &field.value {
            _ if is_key(key) => ("it is not under `config:`", format!("indent {key} under a `config:` line")),
            Value::Object(_) => ("a row has no such field", format!("change {key} to config")),
            _ => (
                "a row has no such field",
                "put settings under `config:`, or switch the plugin off with `disabled: true`".into(),
            ),
        };
        Mistake { problem: format!("DSH ignores {key} at {place}: {cause}"), fix }
    };
    strays.map(mistake).collect()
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
    rows.iter()
        .flat_map(|row| ignored(row, rows))
        .chain(own.iter().filter_map(|row| overridden(row, last?)))
        .collect()
}
