//! The result of a call, as any log format records it.

use memchr::memmem;
use serde::Deserialize;
use serde_json::Result;
use serde_json::value::RawValue;

use super::event::Data;
use super::field::{Raw, Tag, is_true, read, word};
use super::part::Part;

/// What a call returned.
#[derive(Debug)]
pub(crate) struct Returned {
    pub(crate) call_id: String,
    pub(crate) text: String,
    pub(crate) is_error: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Wrapper<'a> {
    r#type: &'a str,
    tool_call_id: Raw<'a>,
    content: Vec<&'a RawValue>,
    is_error: Raw<'a>,
}

impl Data<'_> {
    /// Whether the host made this result up, for a call that never came back through its hooks.
    pub(crate) fn is_made_up(&self) -> bool {
        let code = read::<Tag>(self.error).ok().and_then(|error| word(error.code));
        matches!(
            code.as_deref(),
            Some("TOOL_NOT_STARTED" | "TOOL_OUTCOME_UNKNOWN" | "ABORTED_BEFORE_DISPATCH")
        )
    }

    /// Joins a result as the live plugin does: a block that is not text counts by its JSON.
    pub(crate) fn into_result(self) -> Result<Returned> {
        let message = self.into_message()?;
        let mut call_id = word(read::<Tag>(message.source)?.call_id).or_else(|| message.call_id());
        let mut blocks: Vec<&RawValue> = read(message.content)?;
        let mut is_error = is_true(message.is_error);
        // Up to v3, one block wraps the whole result.
        let wrapper =
            blocks.first().filter(|block| memmem::find(block.get().as_bytes(), b"\"tool-result\"").is_some());
        let wrapper = read::<Wrapper>(wrapper.copied()).ok();
        if let Some(wrapper) = wrapper.filter(|block| block.r#type == "tool-result") {
            (blocks, is_error) = (wrapper.content, is_error || is_true(wrapper.is_error));
            call_id = call_id.or_else(|| word(wrapper.tool_call_id));
        }
        let mut text: String = message.blocks.iter().flat_map(|block| [block.text(), "\n".into()]).collect();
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
