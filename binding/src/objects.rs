//! The plain objects that cross the boundary.

use napi::bindgen_prelude::Utf16String;
use napi_derive::napi;

use dsh_unloop::guard::{Caller, Reply, Verdict};
use dsh_unloop::notice::{ByChannel, SessionNote};

/// An assistant message.
#[napi(object, object_to_js = false)]
pub struct ReplyMessage {
    /// Its text blocks, joined by line breaks.
    pub text: Utf16String,
    /// Its reasoning blocks, likewise.
    pub reasoning: Utf16String,
    /// Whether it calls a tool.
    pub has_calls: bool,
}

impl ReplyMessage {
    pub(super) fn reply(&self) -> Reply<'_> {
        Reply { text: &self.text, reasoning: &self.reasoning, has_calls: self.has_calls }
    }
}

/// All that a reply streamed.
#[napi(object, object_to_js = false)]
pub struct StreamedReply {
    /// Its reasoning.
    pub reasoning: Utf16String,
    /// Its text.
    pub text: Utf16String,
    /// The arguments of its calls, one after another.
    pub arguments: Utf16String,
}

impl StreamedReply {
    pub(super) fn parts(&self) -> ByChannel<&[u16]> {
        [&self.reasoning, &self.text, &self.arguments]
    }
}

/// A tool call.
#[napi(object, object_to_js = false)]
pub struct ToolCall {
    /// The tool's name.
    pub name: String,
    /// The arguments as JSON text, or as the model wrote them if they are malformed.
    pub arguments: String,
    /// Whether a program made it, as in code mode.
    pub is_nested: Option<bool>,
}

impl ToolCall {
    pub(super) fn caller(&self) -> Caller {
        if self.is_nested == Some(true) { Caller::Program } else { Caller::Model }
    }
}

/// Words for the session.
#[napi(object, object_from_js = false)]
pub struct Notice {
    /// The notice, refusal or failure message.
    pub text: String,
    /// One line of at most 120 units.
    pub summary: String,
    /// The loop that it is about.
    pub loop_id: Option<String>,
}

impl From<&Verdict> for Notice {
    fn from(verdict: &Verdict) -> Self {
        let loop_id = verdict.loop_id.map(|id| id.to_string());
        Self { text: verdict.message.clone(), summary: verdict.headline(), loop_id }
    }
}

impl From<SessionNote> for Notice {
    fn from(SessionNote { message, headline }: SessionNote) -> Self {
        Self { text: message, summary: headline, loop_id: None }
    }
}

/// A notice about text, now that a step carries it.
#[napi(object, object_from_js = false)]
pub struct Delivery {
    /// The notice.
    pub notice: Notice,
    /// A line that a script which runs the host is to hear.
    pub news: Option<String>,
}

/// Why a request fails, as the host takes it.
#[napi(object, object_from_js = false)]
pub struct Failure {
    /// Always `LOOP_DETECTED`.
    pub code: String,
    /// For the person.
    pub message: String,
}

/// An incident that has been raised and journalled.
#[napi(object, object_from_js = false)]
pub struct Report {
    /// Its journal entry, as JSON. An earlier stop that still holds has none.
    pub entry: Option<String>,
    /// A line for the host's log.
    pub line: String,
    /// Whether a script that runs the host is to hear that line.
    pub is_news: bool,
    /// What to do, or in observe mode what would have been done.
    #[napi(ts_type = "'notice' | 'wait' | 'fold' | 'deny' | 'cut' | 'stop'")]
    pub action: String,
    /// How long to put off the step.
    pub wait_ms: Option<f64>,
    /// The words to act with. Absent in observe mode, when nothing is to be done.
    pub notice: Option<Notice>,
    /// Present if the request is to fail.
    pub failure: Option<Failure>,
    /// Whether the failed request is then to be sent again, with `notice`.
    pub retry: bool,
    /// Present the first time that the journal cannot be written.
    pub warning: Option<String>,
}
