//! The lines of a log, in formats v0 to v4.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::Error;
use serde_json::Result;

use super::field::{ObjectOrText, Raw, Tag, arguments, read, word};
use super::part::Part;
use super::text::Text;
use crate::account::Task;
use crate::guard::Splice;
use crate::host::{Source, resume_command};

/// The turn and the step, if the log numbers them.
pub(crate) type StepNumber = Option<(u64, u64)>;

/// The first line.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(crate) struct Header<'a> {
    pub(crate) r#type: Raw<'a>,
    pub(crate) version: Option<u64>,
    id: Raw<'a>,
    parent_session: Raw<'a>,
    origin: Raw<'a>,
    cwd: Raw<'a>,
    agent_preset: Raw<'a>,
    /// Up to v1, how many events a fork inherited.
    pub(crate) seed_length: Option<u64>,
    /// From v2, whether a `session/end-seed` marks the end of inherited events.
    pub(crate) is_seeded: Option<bool>,
}

impl Header<'_> {
    pub(crate) fn task(&self) -> Task {
        let (id, folder) = (word(self.id).unwrap_or_default(), word(self.cwd));
        // A person's fork has a parent too, but no `origin`.
        let is_fork = self.is_seeded == Some(true) || self.seed_length.is_some();
        let parent = word(self.parent_session);
        // The headless runner takes up no fork, and no session of the web UI, which all have a preset.
        let resume = (folder.as_ref().filter(|_| parent.is_none() && self.agent_preset.is_none()))
            .and_then(|folder| resume_command("headless", &id, folder, self.version.unwrap_or(0)));
        let parent = parent.filter(|_| !is_fork || word(self.origin).as_deref() == Some("subagent"));
        Task { id, parent, folder, resume, ..Task::default() }
    }
}

/// Any later line.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(crate) struct Event<'a> {
    #[serde(borrow)]
    pub(crate) r#type: Cow<'a, str>,
    #[serde(alias = "seq0")]
    pub(crate) seq: Option<u64>,
    #[serde(alias = "time0")]
    pub(crate) time: Option<f64>,
    surface_op: Raw<'a>,
    pub(crate) source_event_seqs: Raw<'a>,
    #[serde(default)]
    pub(crate) data: Data<'a>,
}

/// The fields of every event that matters, and of a message, which old logs spread over its event.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(crate) struct Data<'a> {
    turn: Raw<'a>,
    step: Raw<'a>,
    pub(crate) message: Option<ObjectOrText<Data<'a>>>,
    pub(crate) id: Raw<'a>,
    pub(crate) source: Raw<'a>,
    pub(crate) content: Raw<'a>,
    /// In place of `content`, if that has been read already.
    #[serde(skip)]
    pub(super) blocks: Vec<Part<'a>>,
    #[serde(alias = "subCallId")]
    call_id: Raw<'a>,
    tool_call_id: Raw<'a>,
    pub(crate) name: Raw<'a>,
    arguments: Raw<'a>,
    pub(crate) is_error: Raw<'a>,
    pub(crate) error: Raw<'a>,
    pub(crate) stream: Raw<'a>,
    chunk: Raw<'a>,
    texts: Raw<'a>,
    index: Raw<'a>,
    /// Packed chunks of a call, or what follows a slash command.
    pub(crate) args: Raw<'a>,
    pub(crate) usage: Raw<'a>,
    pub(crate) reason: Raw<'a>,
    pub(crate) operation: Raw<'a>,
    pub(crate) inherited: Raw<'a>,
    pub(crate) title: Raw<'a>,
    target: Raw<'a>,
    start: Raw<'a>,
    removed_count: Raw<'a>,
    inserted: Raw<'a>,
}

/// The first and last message that an event takes the place of.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Replaced {
    #[serde(alias = "startSeq")]
    pub(crate) start: u64,
    #[serde(alias = "endSeq")]
    pub(crate) end: u64,
}

impl<'a> Event<'a> {
    /// Reads `line`. An event of some other plugin may hold any `data`, and is nothing to the replay.
    pub(crate) fn parse(line: &'a str) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Typed {
            r#type: String,
        }
        serde_json::from_str(line).map(Some).or_else(|error| {
            let family = serde_json::from_str::<Typed>(line)?.r#type;
            let matters = matches!(family.split('/').next(), Some("user" | "assistant" | "tool"));
            if matters { Err(error) } else { Ok(None) }
        })
    }

    pub(crate) fn replaces(&self) -> Result<Option<Replaced>> {
        read(self.surface_op.filter(|op| op.get().starts_with('{')))
    }

    /// The chunk, or the packed chunks, that a v0 or v1 event holds.
    pub(crate) fn chunks(&self) -> Result<Part<'a>> {
        match self.data.chunk {
            None => {
                let index = read(self.data.index).ok().flatten();
                Ok(Part::packed(self.r#type.clone(), read(self.data.texts.or(self.data.args))?, index))
            }
            chunk => read(chunk),
        }
    }
}

impl<'a> Data<'a> {
    pub(crate) fn step(&self) -> StepNumber {
        let number = |raw: Raw| raw.and_then(|raw| raw.get().parse().ok());
        Some((number(self.turn).unwrap_or(0), number(self.step)?))
    }

    /// The message of the event, which may be the event's data itself.
    pub(crate) fn into_message(self) -> Result<Self> {
        match self.message {
            None => Ok(self),
            Some(ObjectOrText::Object(message)) => Ok(*message),
            Some(ObjectOrText::Text) => Err(Error::custom("its message is a string, not an object")),
        }
    }

    pub(crate) fn blocks(self) -> Result<Vec<Part<'a>>> {
        self.content.map_or(Ok(self.blocks), |content| read(Some(content)))
    }

    /// The text blocks of a message.
    pub(crate) fn texts(self) -> Result<Vec<String>> {
        let blocks = self.blocks()?.into_iter().filter(|block| block.r#type == "text");
        Ok(blocks.map(|block| block.text().into()).collect())
    }

    pub(crate) fn source(&self) -> Result<Source> {
        let Tag { kind, plugin, form, summary, sender_session_id, .. } = read(self.source)?;
        let kind = word(kind).unwrap_or_else(|| "user".into());
        let [plugin, form, summary, sender_session_id] = [plugin, form, summary, sender_session_id].map(word);
        Ok(Source { kind, plugin, form, summary, sender_session_id })
    }

    /// Whether this `command/run` switches the guard on, if it switches it at all.
    pub(crate) fn switch(&self) -> Option<bool> {
        crate::slash::switch(&word(self.args).filter(|_| word(self.name).as_deref() == Some("unloop"))?)
    }

    pub(crate) fn splice(&self) -> Splice {
        let messages = read::<Vec<Data>>(self.inserted).unwrap_or_default();
        let inserted =
            messages.iter().map(|it| (word(it.id).unwrap_or_default(), it.source().unwrap_or_default()));
        let [start, removed] = [self.start, self.removed_count].map(|raw| read(raw).unwrap_or_default());
        Splice { target: word(self.target).unwrap_or_default(), start, removed, inserted: inserted.collect() }
    }

    pub(crate) fn call_id(&self) -> Option<String> {
        word(self.call_id.or(self.tool_call_id))
    }

    pub(crate) fn arguments(&self) -> Result<Text<'a>> {
        arguments(self.arguments)
    }
}
