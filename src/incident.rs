//! What the guard reports.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::PREFIX;
use crate::detect::text::Channel;
use crate::quote::one_line;

/// The kind of loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// One call keeps returning the same result.
    RepeatedCall,
    /// A sequence of calls keeps going round.
    CallCycle,
    /// Calls bring nothing new, in no exact pattern.
    StalledCalls,
    /// The same injected text keeps arriving.
    DuplicateContext,
    /// A finished message repeats itself.
    DenseOutput,
    /// One line fills the model's earlier output.
    PollutedHistory,
    /// The same reply keeps being given.
    RepeatedOutput,
    /// A reply loops while it streams.
    RunawayStream,
}

/// What is done about a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// The model is told.
    Notice,
    /// The call is refused.
    Deny,
    /// The reply is dropped and asked for again.
    Cut,
    /// The turn is ended.
    Stop,
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// Where a reply ran away, in UTF-16 units within its channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Span {
    /// The part of the reply.
    pub channel: Channel,
    /// Where the loop began.
    pub onset: usize,
    /// Where the verdict fell.
    pub offset: usize,
}

/// One finding, and what is done about it. Serialises to the fields that `scan --json` and the journal share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Incident {
    /// The kind of loop.
    pub kind: Kind,
    /// What is done, or in observe mode what would have been.
    pub action: Action,
    /// What was found, on one short line.
    pub summary: String,
    /// The calls or text that repeat, on one bounded line.
    pub excerpt: String,
    /// Present for `runaway-stream`.
    #[serde(flatten)]
    pub span: Option<Span>,
    /// What the model reads, or for a stop what the person reads.
    #[serde(skip)]
    pub message: String,
}

impl Incident {
    /// The summary of the notice in the session. It opens with the kind, by which a later run or the
    /// web UI recognises it; the host allows 120 units.
    pub fn headline(&self) -> String {
        one_line(&format!("{}: {}", self.kind, self.summary), 120)
    }

    /// The message with which a cut or a stop fails its request.
    pub fn failure(&self) -> Option<String> {
        match self.action {
            Action::Notice | Action::Deny => None,
            Action::Cut => Some(format!("{PREFIX} {}", self.headline())),
            Action::Stop => Some(self.message.clone()),
        }
    }
}

impl fmt::Display for Incident {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} ({}): {}: \"{}\"", self.kind, self.action, self.summary, self.excerpt)
    }
}
