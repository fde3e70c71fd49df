//! Reads a call's arguments, by the names that the host's tools give them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

use super::shell;
use super::tools::Tool;
use crate::detect::calls::{Call, Effect, ToolKind};
use crate::detect::hash::{hash, mix};
use crate::quote::start_of;

/// The bytes of one argument that are compared word by word. Every byte counts towards the call's identity.
const COMPARED_BYTES: usize = 16 * 1024;
const ARGUMENTS_COMPARED: usize = 16;
/// A tree of values takes many times the memory of its text, so larger arguments are compared as written.
const LONGEST_TREE: usize = 64 * 1024;

impl Call {
    /// Reads a call of `tool`. `arguments` is JSON text; anything else is taken byte for byte.
    pub fn new(tool: &Tool, arguments: &str) -> Self {
        let mut fields = fields_of(tool, arguments);
        let find = |names: &[&str]| fields.iter().position(|(name, _)| names.contains(&name.as_str()));
        let value = |names: &[&str]| find(names).map(|at| &*fields[at].1);
        let command = find(&["command"]).filter(|_| tool.kind == ToolKind::Shell);
        let spelling = match command {
            Some(at) => format!("{}: {}", tool.name, fields[at].1),
            None => spell(tool.name, &fields),
        };
        let (mut effect, mut sees_outside) = match tool.kind {
            _ if tool.polls => (Effect::Reads, true),
            ToolKind::Reader | ToolKind::Question => (Effect::Reads, false),
            ToolKind::Viewer => (Effect::Reads, true),
            ToolKind::Editor if value(&["command"]) == Some("view") => (Effect::Reads, false),
            ToolKind::Editor => (Effect::Writes, false),
            ToolKind::Delegate => (Effect::MayChange, false),
            ToolKind::Shell | ToolKind::Program | ToolKind::Other => (Effect::MayChange, true),
        };
        let mut path = value(&["file_path", "path"]).map(names_of);
        let mut saves =
            effect == Effect::Writes && path.is_some() && value(&["content", "file_text"]).is_some();
        // What a job does, it does later: the call itself only starts it.
        let mut starts_job = value(&["run_in_background"]) == Some("true");
        let may_sleep = effect == Effect::MayChange && sees_outside && !starts_job;
        let sleep_ms = if may_sleep { shell::sleep_ms(start_of(&spelling, COMPARED_BYTES)) } else { 0 };
        sees_outside &= !starts_job;
        if let Some(at) = command.filter(|&at| !starts_job && fields[at].1.len() <= LONGEST_TREE) {
            let command = shell::read(&fields[at].1);
            (effect, sees_outside, fields[at].1) =
                (command.effect, command.sees_outside, command.code.into());
            starts_job = command.starts_job;
            if let Some((file, text)) = command.saves {
                (path, saves, fields[at].1) = (Some(names_of(&file)), true, text.into());
                fields.push((String::new(), file.into()));
            }
        }
        if matches!(tool.kind, ToolKind::Shell | ToolKind::Program) && effect == Effect::MayChange {
            fields.iter_mut().for_each(|(_, code)| *code = shell::without_comments(code).into());
        }
        let name = hash(tool.name);
        let compared = fields.iter().take(ARGUMENTS_COMPARED);
        Self {
            identity: fields.iter().fold(name, |all, (name, value)| mix(all ^ hash(name), hash(value))),
            kind: tool.kind,
            polls: tool.polls,
            spelling: start_of(&spelling, COMPARED_BYTES).into(),
            tool: name,
            effect,
            sees_outside,
            starts_job: starts_job || tool.kind == ToolKind::Delegate,
            sleep_ms,
            path,
            saves,
            values: compared.map(|(_, value)| start_of(value, COMPARED_BYTES).into()).collect(),
        }
    }
}

fn names_of(path: &str) -> (u64, u64) {
    (hash(path), hash(path.rsplit(['/', '\\']).next().unwrap_or(path)))
}

/// The arguments that count, by name. A string is without JSON's escapes, and an object has its keys in order.
fn fields_of<'a>(tool: &Tool, arguments: &'a str) -> Vec<(String, Cow<'a, str>)> {
    // One level at a time, so that a value which serde_json refuses (a lone surrogate, deep nesting) falls
    // back to its bytes alone.
    let Ok(fields) = serde_json::from_str::<BTreeMap<String, &RawValue>>(arguments) else {
        return vec![(String::new(), arguments.into())];
    };
    let text = |raw: &'a str| match raw.as_bytes()[0] {
        b'"' => serde_json::from_str::<String>(raw).ok(),
        b'{' | b'[' if arguments.len() <= LONGEST_TREE => {
            serde_json::from_str::<Value>(raw).ok().map(|mut tree| {
                tree.sort_all_objects();
                tree.to_string()
            })
        }
        _ => None,
    };
    let counted = fields.into_iter().filter(|(name, _)| !tool.labels.contains(&name.as_str()));
    counted.map(|(name, raw)| (name, text(raw.get()).map_or(raw.get().into(), Cow::Owned))).collect()
}

fn spell(tool: &str, fields: &[(String, Cow<str>)]) -> String {
    let mut shown: Vec<_> = fields.iter().take(ARGUMENTS_COMPARED).collect();
    // Short values first: a path says more than the start of the file's content.
    shown.sort_by_key(|(_, value)| value.len().max(Call::LABEL_UNITS));
    shown.iter().fold(tool.into(), |mut line, (name, value)| {
        // Quotes show where a secret with blanks in it ends.
        let quote = if value.contains(' ') && !value.starts_with(['{', '[']) { "\"" } else { "" };
        line.extend([" ", name, if name.is_empty() { "" } else { "=" }, quote, value, quote]);
        line
    })
}
