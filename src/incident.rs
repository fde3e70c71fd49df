//! What the guard reports.

use std::fmt;

use serde::{Deserialize, Serialize};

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
    /// A subagent was stopped for looping.
    StoppedSubagent,
    /// A task has used up one of its budgets.
    OverBudget,
}

impl Kind {
    /// Whether such a loop is made of many requests, and not found within one message.
    pub fn spans_requests(self) -> bool {
        matches!(self, Self::RepeatedCall | Self::CallCycle | Self::StalledCalls | Self::RepeatedOutput)
    }

    /// The summary of a notice in a session. It opens with the kind, by which a later run or the web UI
    /// recognises it; the host allows 120 characters.
    pub fn headline(self, detail: &str) -> String {
        one_line(&format!("{self}: {detail}"), 120)
    }

    /// What follows the kind in `headline`, if that is one of this kind.
    pub fn detail_in(self, headline: &str) -> Option<&str> {
        Some(headline.strip_prefix(&self.to_string())?.strip_prefix(':')?.trim_start())
    }
}

/// What is done about a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// The model is told.
    Notice,
    /// The next request is put off, since the agent may be waiting for something.
    Wait,
    /// The repeats are taken out of the model's view, and a notice takes their place.
    Fold,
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
}

impl Incident {
    /// The summary of its notice in the session.
    pub fn headline(&self) -> String {
        self.kind.headline(&self.summary)
    }
}

impl fmt::Display for Incident {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} ({}): {}", self.kind, self.action, self.summary)?;
        if self.excerpt.is_empty() { Ok(()) } else { write!(out, ": \"{}\"", self.excerpt) }
    }
}
