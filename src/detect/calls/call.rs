//! What a call is, and what it may do.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::shell;
use crate::quote::one_line;

const LABEL_UNITS: usize = 160;

/// What a tool does, as far as its name tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolKind {
    /// Runs the shell command in its `command` argument.
    Shell,
    /// Changes nothing that another call could see.
    Reader,
    /// Changes files.
    Writer,
    /// Changes files, unless its `command` argument is `view`.
    Editor,
    /// May do anything.
    Unknown,
}

/// What is known of a tool.
#[derive(Clone, Debug)]
pub struct Tool<'a> {
    /// Its name.
    pub name: &'a str,
    /// What it does.
    pub kind: ToolKind,
    /// Whether it is there to be called until something happens.
    pub polls: bool,
    /// Arguments that do not change what runs.
    pub labels: Vec<&'a str>,
}

/// What a call does to the world, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    Nothing,
    Reads,
    MayChange,
    Writes,
}

/// One call, reduced to a bounded size.
#[derive(Clone, Debug)]
pub struct Call {
    /// The call as a person would name it, on one line.
    pub label: String,
    /// Equal for calls that run the same thing.
    pub identity: u64,
    pub(super) effect: Effect,
    pub(super) waits: bool,
    /// How long the call says that it will sleep.
    pub(super) sleeps_ms: Option<u64>,
    /// Equal for calls that read the same files, or do nothing in the same words.
    pub(super) subject: u64,
}

impl Call {
    /// Reads a call of `tool`. `arguments` is JSON text; anything else is taken byte for byte.
    pub fn new(tool: &Tool, arguments: &str) -> Self {
        // One level at a time, so that a value which serde_json refuses (a lone surrogate, deep
        // nesting) falls back to its bytes alone, and the others still count in any order.
        let mut fields: Vec<Field> = match serde_json::from_str::<BTreeMap<String, &RawValue>>(arguments) {
            Ok(fields) => fields
                .into_iter()
                .filter(|(name, _)| !tool.labels.contains(&name.as_str()))
                .map(|(name, raw)| Field::new(name, raw.get()))
                .collect(),
            Err(_) => vec![Field::new(String::new(), arguments)],
        };
        let identity = fields.iter().fold(xxh3_64(tool.name.as_bytes()), |hash, field| field.hash(hash));
        let text = |name| fields.iter().find(|field| field.name == name)?.value.as_ref()?.as_str();
        let name = one_line(tool.name, 60);

        if let (ToolKind::Shell, Some(command)) = (tool.kind, text("command")) {
            let shell::Command { effect, waits, sleeps_ms, subject } = shell::read(command);
            let label = one_line(&format!("{name}: {}", one_line(command, LABEL_UNITS)), LABEL_UNITS);
            return Self { label, identity, effect, waits: waits || tool.polls, sleeps_ms, subject };
        }
        let effect = match tool.kind {
            _ if tool.polls => Effect::Reads,
            ToolKind::Reader => Effect::Reads,
            ToolKind::Editor if text("command") == Some("view") => Effect::Reads,
            ToolKind::Writer | ToolKind::Editor => Effect::Writes,
            ToolKind::Shell | ToolKind::Unknown => Effect::MayChange,
        };
        let target = ["file_path", "path", "url"].into_iter().find_map(text);
        let subject = target.map_or(identity, |target| xxh3_64(target.as_bytes()));

        // Short values first: a path says more than the start of the file's content.
        fields.sort_by_key(|field| field.raw.len().max(LABEL_UNITS));
        let shown: Vec<_> = fields.iter().take(8).map(Field::show).collect();
        let label = one_line(&format!("{name} {}", shown.join(" ")), LABEL_UNITS);
        Self { label, identity, effect, waits: tool.polls, sleeps_ms: None, subject }
    }
}

struct Field<'a> {
    name: String,
    raw: &'a str,
    value: Option<Value>,
}

impl<'a> Field<'a> {
    fn new(name: String, raw: &'a str) -> Self {
        let mut value = serde_json::from_str::<Value>(raw).ok();
        value.iter_mut().for_each(Value::sort_all_objects);
        Self { name, raw, value }
    }

    fn hash(&self, seed: u64) -> u64 {
        let seed = xxh3_64_with_seed(self.name.as_bytes(), seed);
        match &self.value {
            Some(Value::String(text)) => xxh3_64_with_seed(text.as_bytes(), !seed),
            Some(value) => xxh3_64_with_seed(value.to_string().as_bytes(), seed),
            None => xxh3_64_with_seed(self.raw.as_bytes(), seed),
        }
    }

    fn show(&self) -> String {
        let value = one_line(self.value.as_ref().and_then(Value::as_str).unwrap_or(self.raw), LABEL_UNITS);
        if self.name.is_empty() { value } else { format!("{}={value}", one_line(&self.name, 40)) }
    }
}
