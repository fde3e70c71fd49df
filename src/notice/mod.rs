//! What the model and the person read about a finding, in English and Chinese.
//!
//! A notice says what was found, names the calls or text, and says what to do next, in under 700 units
//! besides the quotation that a cut hands back.

mod chinese;
mod english;
mod language;

pub use language::Language;

use crate::PREFIX;
use crate::detect::calls::CallLoop;
use crate::detect::duplicates::Duplicate;
use crate::detect::text::{Dense, Pollution};
use crate::incident::{Action, Incident, Kind, Span};
use crate::quote::{one_line, one_line_utf16};

/// Repeating much of a loop to the model would feed it.
pub const LOOP_QUOTE_UNITS: usize = 60;
const CALL_LIST_UNITS: usize = 300;
const CALLS_LISTED: usize = 6;

/// What a detector found, with all that its wording needs.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields are those of the detectors' own results")]
pub enum Finding {
    /// A loop among calls.
    Calls(CallLoop),
    /// Injected text that keeps arriving.
    Duplicate(Duplicate),
    /// A finished message that repeats itself.
    Dense(Dense),
    /// One line all over the history.
    Pollution(Pollution),
    /// `count` equal replies in a row.
    SameReply { count: u32, text: String },
    /// `count` turns in a row with no person, no call and nothing new.
    IdleTurns { count: u32, text: String },
    /// The `attempts`th runaway reply in a row. `before` quotes what led up to the loop.
    Runaway { span: Span, sample: String, before: String, attempts: u32 },
}

impl Finding {
    fn kind(&self) -> Kind {
        match self {
            Self::Calls(CallLoop::Repeat { .. }) => Kind::RepeatedCall,
            Self::Calls(CallLoop::Cycle { .. }) => Kind::CallCycle,
            Self::Calls(CallLoop::Stall { .. } | CallLoop::Fruitless { .. }) => Kind::StalledCalls,
            Self::Duplicate(_) => Kind::DuplicateContext,
            Self::Dense(_) => Kind::DenseOutput,
            Self::Pollution(_) => Kind::PollutedHistory,
            Self::SameReply { .. } | Self::IdleTurns { .. } => Kind::RepeatedOutput,
            Self::Runaway { .. } => Kind::RunawayStream,
        }
    }

    fn excerpt(&self) -> String {
        match self {
            Self::Calls(CallLoop::Repeat { call, .. } | CallLoop::Fruitless { call, .. }) => call.clone(),
            Self::Calls(CallLoop::Cycle { calls, .. } | CallLoop::Stall { calls, .. }) => call_list(calls),
            Self::Dense(Dense { line, .. }) | Self::Pollution(Pollution { line, .. }) => {
                one_line_utf16(line, LOOP_QUOTE_UNITS)
            }
            Self::Duplicate(Duplicate { text, .. })
            | Self::SameReply { text, .. }
            | Self::IdleTurns { text, .. }
            | Self::Runaway { sample: text, .. } => text.clone(),
        }
    }

    /// Puts the finding, and `action` on it, into words.
    pub fn into_incident(self, action: Action, language: Language) -> Incident {
        let excerpt = self.excerpt();
        let (summary, message) = match language {
            Language::En => english::word(&self, action, &excerpt),
            Language::Zh => chinese::word(&self, action, &excerpt),
        };
        let span = if let Self::Runaway { span, .. } = self { Some(span) } else { None };
        Incident { kind: self.kind(), action, summary, excerpt, span, message: format!("{PREFIX} {message}") }
    }
}

fn call_list(calls: &[String]) -> String {
    let listed = &calls[..calls.len().min(CALLS_LISTED)];
    let mut labels: Vec<_> =
        listed.iter().map(|call| one_line(call, CALL_LIST_UNITS / listed.len())).collect();
    labels.extend((calls.len() > listed.len()).then(|| "…".into()));
    labels.join(" → ")
}
