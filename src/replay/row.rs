//! The lines of a log, in formats v0 to v4. What a row holds stays raw JSON until its type asks for it,
//! so neither an unknown event nor deep nesting can fail a line.

use std::borrow::Cow;

use memchr::memmem;
use serde::Deserialize;
use serde_json::Result;
use serde_json::value::RawValue;

use super::text::Text;
use crate::detect::text::Channel;
use crate::host::Source;

type Raw<'a> = Option<&'a RawValue>;

/// Reads a field that the replay needs. A missing one is empty.
pub(super) fn read<'a, T: Deserialize<'a> + Default>(raw: Raw<'a>) -> Result<T> {
    raw.map_or_else(|| Ok(T::default()), |raw| serde_json::from_str(raw.get()))
}

/// Reads a name or an id. Plugins are free to put anything there, and what is no string is left out.
pub(super) fn word(raw: Raw) -> Option<String> {
    serde_json::from_str::<Text>(raw?.get()).ok().map(|text| text.lossy().into_owned())
}

pub(super) fn is_true(raw: Raw) -> bool {
    raw.is_some_and(|raw| raw.get() == "true")
}

/// The first line.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct Header<'a> {
    pub(super) r#type: Raw<'a>,
    pub(super) version: Option<u64>,
    pub(super) id: Raw<'a>,
    pub(super) cwd: Raw<'a>,
    /// Up to v1, how many events a fork inherited.
    pub(super) seed_length: Option<u64>,
    /// From v2, whether a `session/end-seed` marks the end of inherited events.
    pub(super) is_seeded: Option<bool>,
}

/// Any later line.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct Row<'a> {
    #[serde(borrow)]
    pub(super) r#type: Cow<'a, str>,
    #[serde(alias = "seq0")]
    pub(super) seq: Option<u64>,
    #[serde(alias = "time0")]
    pub(super) time: Option<f64>,
    surface_op: Raw<'a>,
    #[serde(default)]
    pub(super) data: Data<'a>,
}

/// The fields of every event that matters, and of a message, which old logs spread over its event.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct Data<'a> {
    turn: Raw<'a>,
    step: Raw<'a>,
    message: Raw<'a>,
    pub(super) id: Raw<'a>,
    source: Raw<'a>,
    pub(super) content: Raw<'a>,
    #[serde(alias = "subCallId")]
    call_id: Raw<'a>,
    tool_call_id: Raw<'a>,
    pub(super) name: Raw<'a>,
    arguments: Raw<'a>,
    is_error: Raw<'a>,
    error: Raw<'a>,
    pub(super) stream: Raw<'a>,
    chunk: Raw<'a>,
    #[serde(alias = "args")]
    texts: Raw<'a>,
    pub(super) inherited: Raw<'a>,
    pub(super) title: Raw<'a>,
}

/// A block of a message, a chunk of a stream, or a packed run of chunks.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct Part<'a> {
    #[serde(borrow)]
    pub(super) r#type: Cow<'a, str>,
    #[serde(alias = "argumentsDelta")]
    text: Option<Text<'a>>,
    #[serde(alias = "args")]
    texts: Vec<Text<'a>>,
    arguments: Raw<'a>,
    chunk: Option<Box<Part<'a>>>,
    reason: Raw<'a>,
}

/// The fields of a message's `source`, a chunk's `reason` and a result's `error`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Tag<'a> {
    kind: Raw<'a>,
    plugin: Raw<'a>,
    form: Raw<'a>,
    summary: Raw<'a>,
    call_id: Raw<'a>,
    code: Raw<'a>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Wrapper<'a> {
    r#type: &'a str,
    tool_call_id: Raw<'a>,
    content: Vec<&'a RawValue>,
    is_error: Raw<'a>,
}

/// The first and last message that an event takes the place of.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Replaced {
    #[serde(alias = "startSeq")]
    pub(super) start: u64,
    #[serde(alias = "endSeq")]
    pub(super) end: u64,
}

/// What a call returned.
#[derive(Debug)]
pub(super) struct Returned {
    pub(super) call_id: String,
    pub(super) text: String,
    pub(super) is_error: bool,
}

impl<'a> Row<'a> {
    /// Reads `line`. An event of some other plugin may hold any `data`, and is nothing to the replay.
    pub(super) fn parse(line: &'a str) -> Result<Option<Self>> {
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

    /// As [`parse`](Self::parse), but passes over the `stream` of a committed reply where the host puts it.
    /// That record of every delta is most of a log's bytes, and only repeats the message. `shortened` is
    /// room for the line without it.
    pub(super) fn parse_quickly(line: &'a str, shortened: &'a mut String) -> Result<Option<Self>> {
        let quick = around_stream(line).and_then(|(before, after)| {
            shortened.clear();
            shortened.extend([before, after]);
            Self::parse(shortened).ok()?.filter(|row| row.data.message.is_some())
        });
        quick.map_or_else(|| Self::parse(line), |row| Ok(Some(row)))
    }

    pub(super) fn replaces(&self) -> Result<Option<Replaced>> {
        read(self.surface_op.filter(|op| op.get().starts_with('{')))
    }

    /// The chunk, or the packed chunks, that a v0 or v1 row holds.
    pub(super) fn chunks(&self) -> Result<Part<'a>> {
        match self.data.chunk {
            None => {
                Ok(Part { r#type: self.r#type.clone(), texts: read(self.data.texts)?, ..Part::default() })
            }
            chunk => read(chunk),
        }
    }
}

impl<'a> Data<'a> {
    /// The turn and the step, if the log numbers them.
    pub(super) fn step(&self) -> Option<(u64, u64)> {
        let number = |raw: Raw| raw.and_then(|raw| raw.get().parse().ok());
        Some((number(self.turn).unwrap_or(0), number(self.step)?))
    }

    /// The message of the event, which may be the event's data itself.
    pub(super) fn into_message(self) -> Result<Self> {
        if self.message.is_some() { read(self.message) } else { Ok(self) }
    }

    pub(super) fn blocks(&self) -> Result<Vec<Part<'a>>> {
        read(self.content)
    }

    pub(super) fn source(&self) -> Result<Source> {
        let Tag { kind, plugin, form, summary, .. } = read(self.source)?;
        let kind = word(kind).unwrap_or_else(|| "user".into());
        Ok(Source { kind, plugin: word(plugin), form: word(form), summary: word(summary) })
    }

    pub(super) fn call_id(&self) -> Option<String> {
        word(self.call_id.or(self.tool_call_id))
    }

    pub(super) fn arguments(&self) -> Result<Text<'a>> {
        arguments(self.arguments)
    }

    /// Whether the host made this result up, for a call that never came back through its hooks.
    pub(super) fn is_made_up(&self) -> bool {
        let code = read::<Tag>(self.error).ok().and_then(|error| word(error.code));
        matches!(
            code.as_deref(),
            Some("TOOL_NOT_STARTED" | "TOOL_OUTCOME_UNKNOWN" | "ABORTED_BEFORE_DISPATCH")
        )
    }

    /// Joins a result as the live plugin does: a block that is not text counts by its JSON.
    pub(super) fn into_result(self) -> Result<Returned> {
        let message = self.into_message()?;
        let mut call_id = word(read::<Tag>(message.source)?.call_id).or_else(|| message.call_id());
        let mut blocks: Vec<&RawValue> = read(message.content)?;
        let mut is_error = is_true(message.is_error);
        // Up to v3, one block wraps the whole result.
        let wrapper = read::<Wrapper>(blocks.first().copied()).ok();
        if let Some(wrapper) = wrapper.filter(|block| block.r#type == "tool-result") {
            (blocks, is_error) = (wrapper.content, is_error || is_true(wrapper.is_error));
            call_id = call_id.or_else(|| word(wrapper.tool_call_id));
        }
        let mut text = String::new();
        for raw in blocks {
            match read::<Part>(Some(raw)) {
                Ok(block) if block.r#type == "text" => text += &block.text(),
                _ => text += raw.get(),
            }
            text.push('\n');
        }
        text.pop();
        Ok(Returned { call_id: call_id.unwrap_or_default(), text, is_error })
    }
}

/// Whether a reply's `stream` ends at the token limit, and so may hold calls that its message lacks.
pub(super) fn reached_limit(stream: &str) -> bool {
    memmem::find(stream.as_bytes(), br#""max-tokens""#).is_some()
}

/// What stands before and after a `stream` that is not needed. Quotes within a string are escaped, so
/// the key cannot be the model's text.
fn around_stream(line: &str) -> Option<(&str, &str)> {
    const END: &str = r#"},"surfaceOp":"append"}"#;
    let inner = line.strip_suffix(END).filter(|_| line.starts_with(r#"{"type":"assistant/message""#))?;
    let (before, stream) = inner.split_at(memmem::find(inner.as_bytes(), br#","stream":["#)?);
    (stream.ends_with(']') && !reached_limit(stream)).then_some((before, END))
}

/// A call's arguments as JSON text: a string holds it, and a nested call's value is it.
fn arguments(raw: Raw) -> Result<Text> {
    match raw {
        Some(value) if !value.get().starts_with('"') => Ok(Text::of(value.get())),
        string => read(string),
    }
}

impl<'a> Part<'a> {
    /// The channel that this part belongs to, if it is the model's output.
    pub(super) fn channel(&self) -> Option<Channel> {
        match &*self.r#type {
            "reasoning" | "reasoning-delta" | "reasoning-chunks" => Some(Channel::Reasoning),
            "text" | "text-delta" | "text-chunks" => Some(Channel::Text),
            "tool-call" | "tool-call-delta" | "tool-call-chunks" => Some(Channel::Arguments),
            _ => None,
        }
    }

    /// The chunk that an entry of a `stream` wraps, or else the entry.
    pub(super) fn unwrapped(&self) -> &Self {
        self.chunk.as_deref().unwrap_or(self)
    }

    /// Why the stream ended, if this chunk ends it.
    pub(super) fn finish(&self) -> Option<String> {
        let kind = || word(read::<Tag>(self.reason).ok()?.kind);
        (self.r#type == "finish").then(|| kind().unwrap_or_default())
    }

    pub(super) fn text(&self) -> Cow<'_, str> {
        self.text.as_ref().map_or("".into(), Text::lossy)
    }

    pub(super) fn append_to(&self, units: &mut Vec<u16>) {
        self.text.iter().chain(&self.texts).for_each(|text| text.append_to(units));
        arguments(self.arguments).unwrap_or_default().append_to(units);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_stream_that_adds_nothing_is_passed_over() {
        const MESSAGE: &str = r#""message":{"content":[{"type":"text","text":"a,\"stream\":[]"}]}"#;
        let cases = [
            (format!(r#"{MESSAGE},"stream":[{{"texts":["a"]}}]"#), false),
            (format!(r#"{MESSAGE},"stream":[{{"kind":"max-tokens"}}]"#), true),
            (format!(r#""turn":1,"stream":[],{MESSAGE},"tags":[]"#), true),
            (format!(r#"{MESSAGE},"usage":{{"a":1,"stream":[]}},"stream":[]"#), true),
        ];
        for (data, keeps_stream) in cases {
            let line =
                format!(r#"{{"type":"assistant/message","seq":3,"data":{{{data}}},"surfaceOp":"append"}}"#);
            let mut shortened = String::new();
            let row = Row::parse_quickly(&line, &mut shortened).unwrap().unwrap();
            assert_eq!((row.seq, row.data.stream.is_some()), (Some(3), keeps_stream), "{data}");
            assert_eq!(row.data.into_message().unwrap().blocks().unwrap()[0].text(), r#"a,"stream":[]"#);
        }
    }
}
