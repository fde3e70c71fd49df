//! A piece of what the model wrote, as any log format records it.

use std::borrow::Cow;

use serde::Deserialize;

use super::field::{Raw, Reason, arguments, read};
use super::text::Text;
use crate::detect::text::Channel;
use crate::host::usage::Usage;

/// A block of a message, a chunk of a stream, or a packed run of chunks.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(crate) struct Part<'a> {
    #[serde(borrow)]
    pub(crate) r#type: Cow<'a, str>,
    #[serde(alias = "argumentsDelta")]
    text: Option<Text<'a>>,
    #[serde(alias = "args")]
    texts: Vec<Text<'a>>,
    arguments: Raw<'a>,
    /// Which block of the reply a chunk belongs to, and the type of one that starts.
    pub(crate) index: Option<u32>,
    block_type: Option<Cow<'a, str>>,
    chunk: Option<Box<Part<'a>>>,
    reason: Raw<'a>,
    usage: Raw<'a>,
}

impl<'a> Part<'a> {
    /// A run of chunks that a v0 or v1 log packs into one event.
    pub(crate) fn packed(r#type: Cow<'a, str>, texts: Vec<Text<'a>>, index: Option<u32>) -> Self {
        Self { r#type, texts, index, ..Self::default() }
    }

    /// The channel that this part belongs to, if it is the model's output.
    pub(crate) fn channel(&self) -> Option<Channel> {
        match &*self.r#type {
            "reasoning" | "reasoning-delta" | "reasoning-chunks" => Some(Channel::Reasoning),
            "text" | "text-delta" | "text-chunks" => Some(Channel::Text),
            "tool-call" | "tool-call-delta" | "tool-call-chunks" => Some(Channel::Arguments),
            "block-start" if self.block_type.as_deref() == Some("tool-call") => Some(Channel::Arguments),
            _ => None,
        }
    }

    /// The chunk that an entry of a `stream` wraps, or else the entry.
    pub(crate) fn unwrapped(&self) -> &Self {
        self.chunk.as_deref().unwrap_or(self)
    }

    /// Why the stream ended, if this chunk ends it.
    pub(crate) fn finish(&self) -> Option<Reason> {
        (self.r#type == "finish").then(|| Reason::read(self.reason))
    }

    /// What the request cost, if this chunk says.
    pub(crate) fn usage(&self) -> Option<Usage> {
        read(self.usage).ok()?
    }

    pub(crate) fn text(&self) -> Cow<'_, str> {
        self.text.as_ref().map_or("".into(), Text::lossy)
    }

    pub(crate) fn append_to(&self, units: &mut Vec<u16>) {
        self.text.iter().chain(&self.texts).for_each(|text| text.append_to(units));
        arguments(self.arguments).unwrap_or_default().append_to(units);
    }
}
