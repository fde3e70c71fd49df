//! The config of a replay, from `--profile` or `--config`, and `--set`.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::chosen::{Chosen, ConfigOrigin, ConfigSource};
use super::patch::{self, ROW_ID};
use super::terminal::warn;
use super::{CommandError, doctor, home, mistakes, yaml};
use dsh_unloop::account::Words;
use dsh_unloop::config::{Config, MODE_VARIABLE, forget_stop_loops};

/// The options that choose a config.
#[derive(Debug, clap::Args)]
pub(super) struct Settings {
    /// Take the config that DSH gives the plugin in this profile
    #[arg(long, value_name = "NAME", conflicts_with = "config")]
    profile: Option<String>,
    /// Take the config from a profile's cordis.patch.yml, or from a file that holds only a config block
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Set one config key, over --profile or --config; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, Value)>,
}

fn assignment(typed: &str) -> Result<(String, Value), &'static str> {
    let (key, value) = typed.split_once('=').ok_or("write it as KEY=VALUE, such as mode=deny")?;
    // A pattern such as `*_read` is not YAML, but is plain enough.
    let parsed = yaml::parse(value).map(|node| node.as_ref().map(yaml::to_json).unwrap_or_default());
    Ok((key.trim().into(), parsed.unwrap_or_else(|_| value.into())))
}

impl Settings {
    pub(super) fn choose(&self) -> Result<Chosen, CommandError> {
        let (mut block, base) = match (&self.profile, &self.config) {
            (Some(name), _) => {
                let block = doctor::profile_config(&home::dsh_home(), name).map_err(CommandError::Usage)?;
                (block, ConfigSource::Profile(name.clone()))
            }
            (None, Some(path)) => (block_in(path)?, ConfigSource::File(path.clone())),
            (None, None) => (Value::Null, ConfigSource::Defaults),
        };
        let sets_mode = self.set.iter().any(|(key, _)| key == "mode");
        // Only a profile's config is meant to be what DSH would run, and DSH heeds the variable.
        let mode = doctor::mode_variable().filter(|_| self.profile.is_some() && !sets_mode);
        let overrides = [mode.as_ref().map(|_| MODE_VARIABLE), (!self.set.is_empty()).then_some("--set")];
        let origin = ConfigOrigin { base, overrides: overrides.into_iter().flatten().collect() };
        if block.is_null() {
            block = Map::new().into();
        }
        if let Some(entries) = block.as_object_mut() {
            if sets_mode {
                forget_stop_loops(entries);
            }
            entries.extend(self.set.iter().cloned());
        }
        let given = origin.name(Words::default());
        let computed = yaml::remove_computed(&mut block);
        if !computed.is_empty() {
            return Err(CommandError::Usage(format!(
                "in {given}, {} comes from a !!js expression, which only DSH can evaluate. \
                 Give the value itself, in the file or with --set KEY=VALUE.",
                computed.join(" and ")
            )));
        }
        let config = Config::from_value(&block).and_then(|config| config.with_mode(mode.as_deref()));
        config.map(|config| Chosen { config, origin }).map_err(|problems| {
            let lines: String = problems.0.iter().map(|problem| format!("\n  {}", problem.message)).collect();
            CommandError::Usage(format!("the config from {given} is not valid:{lines}"))
        })
    }
}

/// The config block that a file holds, or is.
fn block_in(path: &Path) -> Result<Value, CommandError> {
    let path = home::expand(path);
    let path = &if path.is_dir() { path.join(patch::FILE_NAME) } else { path };
    let failure = |cause: String| CommandError::Usage(format!("the config {} {cause}.", path.display()));
    let (text, _) = yaml::read_text(path).map_err(|error| failure(format!("cannot be read: {error}")))?;
    let Some(document) = yaml::parse(&text).map_err(failure)? else { return Ok(Value::Null) };
    let has = |key| yaml::get(&document, key);
    let entries = match document.data.as_sequence() {
        Some(entries) => entries,
        None if has("id").or(has("insert")).is_some() => std::slice::from_ref(&document),
        None => {
            let whole = yaml::to_json(&document);
            // A `config:` with keys beside it has lost its indent, and is refused as an unknown key.
            let is_alone = whole.as_object().is_some_and(|entries| entries.len() == 1);
            return Ok(has("config").filter(|_| is_alone).or(has(ROW_ID)).map_or(whole, yaml::to_json));
        }
    };
    if let Some(stray) =
        entries.iter().find(|entry| yaml::get(entry, "id").or(yaml::get(entry, "insert")).is_none())
    {
        let line = stray.span.start.line();
        return Err(failure(format!(
            "is a list, but the entry at line {line} is not a row: it has no id or insert"
        )));
    }
    let rows = patch::rows(path, entries, false);
    if let Some(mistake) = rows.iter().flat_map(|row| mistakes::ignored(row, &rows)).next() {
        return Err(CommandError::Usage(mistake.to_string()));
    }
    mistakes::all(&rows).iter().for_each(warn);
    Ok(block_of_own_row(path, &rows))
}

fn block_of_own_row(path: &Path, rows: &[patch::PatchRow]) -> Value {
    let own = patch::own_rows(rows);
    if let Some(row) = patch::disabling(&own) {
        warn(format_args!("{} may disable the plugin; this replay runs it all the same.", row.place()));
    }
    if let Some(config) = patch::configuring(&own).and_then(|row| row.config.clone()) {
        return config;
    }
    warn(format_args!("{} has no config for the row {ROW_ID}, so the defaults apply.", path.display()));
    for row in rows.iter().filter(|row| row.config.is_some()) {
        if let Some(package) = row.old_plugin() {
            let line = row.line;
            warn(format_args!(
                "the config of {package} at line {line} applies once it is under `- id: {ROW_ID}`."
            ));
        }
    }
    Value::Null
}
