//! One call, reduced to what the detectors compare.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::shell::{self, Command};
use super::tool::{Effect, Intent, Tool, ToolKind};
use crate::detect::words::{COMPARED_BYTES, start_of};
use crate::quote::one_line;

const LABEL_UNITS: usize = 160;

/// One call, reduced to a bounded size.
#[derive(Clone, Debug)]
pub struct Call {
    /// The call as a person would name it, on one line.
    pub label: String,
    /// Equal for calls that run the same thing.
    pub identity: u64,
    pub(super) tool: u64,
    pub(super) kind: ToolKind,
    pub(super) effect: Effect,
    pub(super) intent: Intent,
    /// Whether it only looks at something, as far as its effect or the name of an unknown tool tells.
    pub(super) only_looks: bool,
    /// Equal for calls that read the same files, or do nothing in the same words.
    pub(super) subject: u64,
    /// The values of its arguments, one a line.
    pub(super) text: String,
    /// Equal for shell commands that differ only in parts which do nothing.
    pub(super) core: Option<u64>,
    /// Whether all that it does is fetch something into a file.
    pub(super) downloads: bool,
    pub(super) saved: Option<Saved>,
    pub(super) handle: Option<Handle>,
}

/// A whole file that a call writes.
#[derive(Clone, Debug)]
pub(super) struct Saved {
    /// The file's name, without its folder.
    pub(super) name: u64,
    pub(super) content: String,
}

/// The job or subagent that a call names.
#[derive(Clone, Copy, Debug)]
pub(super) struct Handle {
    pub(super) id: u64,
    /// The identity of the rest of the call.
    pub(super) rest: u64,
}

impl Saved {
    fn new(path: &str, content: &str) -> Self {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        Self { name: xxh3_64(name.as_bytes()), content: start_of(content, COMPARED_BYTES).into() }
    }
}

impl Call {
    /// Reads a call of `tool`. `arguments` is JSON text; anything else is taken byte for byte.
    pub fn new(tool: &Tool, arguments: &str) -> Self {
        // One level at a time, so that a value which serde_json refuses (a lone surrogate, deep
        // nesting) falls back to its bytes alone, and the others still count in any order.
        let fields: Vec<Field> = match serde_json::from_str::<BTreeMap<String, &RawValue>>(arguments) {
            Ok(fields) => fields
                .into_iter()
                .filter(|(name, _)| !tool.labels.contains(&name.as_str()))
                .map(|(name, raw)| Field::new(name, raw.get()))
                .collect(),
            Err(_) => vec![Field::new(String::new(), arguments)],
        };
        let fields = Fields { tool: xxh3_64(tool.name.as_bytes()), all: fields };
        match fields.string(&["command"]).filter(|_| tool.kind == ToolKind::Shell) {
            Some(command) => Self::of_shell(tool, &fields, command),
            None => Self::of_tool(tool, &fields),
        }
    }

    /// Whether it gives work to another agent.
    pub fn delegates(&self) -> bool {
        self.kind == ToolKind::Delegate
    }

    /// Whether it puts a question to a person.
    pub fn asks_person(&self) -> bool {
        self.kind == ToolKind::Question
    }

    /// Whether its tool is there to be called until something happens.
    pub fn polls(&self) -> bool {
        self.intent == Intent::Polls
    }

    fn of_shell(tool: &Tool, fields: &Fields, command: &str) -> Self {
        let Command { code, effect, sleeps_ms, subject, core, downloads, document } = shell::read(command);
        let rest = fields.hash_without(Some("command"));
        // What a job does, it does later: the call itself only starts it.
        let starts_job =
            fields.all.iter().any(|field| field.name == "run_in_background" && field.raw == "true");
        let name = one_line(tool.name, 60);
        Self {
            label: one_line(&format!("{name}: {}", one_line(command, LABEL_UNITS)), LABEL_UNITS),
            identity: xxh3_64_with_seed(code.as_bytes(), rest),
            tool: fields.tool,
            kind: tool.kind,
            effect: if starts_job { Effect::MayChange } else { effect },
            intent: match sleeps_ms {
                _ if tool.polls => Intent::Polls,
                _ if starts_job => Intent::Works,
                Some(ms) => Intent::Sleeps { ms },
                None => Intent::of_words(tool.name, &code),
            },
            only_looks: effect <= Effect::Reads && !starts_job,
            subject,
            text: start_of(&code, COMPARED_BYTES).into(),
            core: core.map(|core| core ^ rest),
            downloads,
            saved: document.map(|(path, content)| Saved::new(path, content)),
            handle: None,
        }
    }

    fn of_tool(tool: &Tool, fields: &Fields) -> Self {
        let effect = match tool.kind {
            _ if tool.polls => Effect::Reads,
            ToolKind::Reader | ToolKind::Question => Effect::Reads,
            ToolKind::Editor if fields.string(&["command"]) == Some("view") => Effect::Reads,
            ToolKind::Writer | ToolKind::Editor => Effect::Writes,
            ToolKind::Shell | ToolKind::Program | ToolKind::Delegate | ToolKind::Other => Effect::MayChange,
        };
        let identity = fields.hash_without(None);
        let (target, text) = (fields.string(&["file_path", "path", "url"]), fields.text());
        let content = fields.string(&["content", "file_text"]).filter(|_| effect >= Effect::MayChange);
        let handle = tool.handle.and_then(|name| fields.string(&[name]));
        Self {
            label: fields.label(tool.name),
            identity,
            tool: fields.tool,
            kind: tool.kind,
            effect,
            intent: match effect {
                _ if tool.polls => Intent::Polls,
                Effect::MayChange if tool.kind != ToolKind::Delegate => Intent::of_words(tool.name, &text),
                _ => Intent::Works,
            },
            only_looks: match tool.kind {
                ToolKind::Other => tool.has_looking_name(),
                ToolKind::Question => false,
                _ => effect == Effect::Reads,
            },
            subject: target.map_or(identity, |target| xxh3_64(target.as_bytes())),
            text,
            core: None,
            downloads: false,
            saved: target.zip(content).map(|(path, content)| Saved::new(path, content)),
            handle: handle
                .map(|id| Handle { id: xxh3_64(id.as_bytes()), rest: fields.hash_without(tool.handle) }),
        }
    }
}

/// The arguments that count, by name.
struct Fields<'a> {
    tool: u64,
    all: Vec<Field<'a>>,
}

impl Fields<'_> {
    /// The first of `names` that is a string.
    fn string(&self, names: &[&str]) -> Option<&str> {
        names
            .iter()
            .find_map(|&name| self.all.iter().find(|field| field.name == name)?.value.as_ref()?.as_str())
    }

    fn hash_without(&self, name: Option<&str>) -> u64 {
        let others = self.all.iter().filter(|field| Some(field.name.as_str()) != name);
        others.fold(self.tool, |hash, field| field.hash(hash))
    }

    fn text(&self) -> String {
        let share = COMPARED_BYTES / self.all.len().max(1);
        self.all.iter().map(|field| start_of(field.text(), share)).collect::<Vec<_>>().join("\n")
    }

    fn label(&self, tool: &str) -> String {
        // Short values first: a path says more than the start of the file's content.
        let mut fields: Vec<_> = self.all.iter().collect();
        fields.sort_by_key(|field| field.raw.len().max(LABEL_UNITS));
        let shown: Vec<_> = fields.into_iter().take(8).map(Field::show).collect();
        one_line(&format!("{} {}", one_line(tool, 60), shown.join(" ")), LABEL_UNITS)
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

    /// The value as the tool gets it, without JSON's escapes if it is a string.
    fn text(&self) -> &str {
        self.value.as_ref().and_then(Value::as_str).unwrap_or(self.raw)
    }

    fn show(&self) -> String {
        let value = one_line(self.text(), LABEL_UNITS);
        if self.name.is_empty() { value } else { format!("{}={value}", one_line(&self.name, 40)) }
    }
}
