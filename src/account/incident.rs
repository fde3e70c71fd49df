//! One finding of the guard, and the marks by which a session shows it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::PREFIX;
use crate::detect::text::Channel;
use crate::host::{Origin, Source};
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
    /// Whether such a loop is made of calls.
    pub fn is_about_calls(self) -> bool {
        matches!(self, Self::RepeatedCall | Self::CallCycle | Self::StalledCalls)
    }

    /// Whether such a loop is made of many requests, and not found within one message.
    pub fn spans_requests(self) -> bool {
        self.is_about_calls() || self == Self::RepeatedOutput
    }

    /// Whether it is found in what the model is sent, so that its latest reply is not to blame.
    pub(super) fn is_about_input(self) -> bool {
        matches!(self, Self::DuplicateContext | Self::PollutedHistory)
    }

    /// The summary of a notice in a session. It opens with the kind, by which a later run or the web UI
    /// recognises it; the host allows 120 characters.
    pub fn headline(self, detail: &str) -> String {
        one_line(&format!("{self}: {detail}"), 120)
    }

    /// The kind that a headline, or the message of a failure, opens with, and the rest.
    pub fn opening(text: &str) -> Option<(Self, &str)> {
        let (kind, rest) = text.strip_prefix(PREFIX).unwrap_or(text).split_once(':')?;
        Some((serde_json::from_value(kind.trim().into()).ok()?, rest.trim_start()))
    }

    /// What follows the kind in the headline of `source`, if that is this plugin's notice of this kind.
    pub fn detail_in(self, source: &Source) -> Option<&str> {
        let headline = source.summary.as_deref().filter(|_| source.origin() == Origin::Guard)?;
        Self::opening(headline).filter(|&(kind, _)| kind == self).map(|(_, detail)| detail)
    }
}

/// What is done about a loop, from the mildest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// The next request is put off, since the agent may be waiting for something.
    Wait,
    /// The model is told.
    Notice,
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Incident {
    /// The kind of loop.
    pub kind: Kind,
    /// What is done, or in observe mode what would have been.
    pub action: Action,
    /// What was found, on one short line.
    pub summary: String,
    /// The calls or text that repeat, on one bounded line.
    #[serde(default)]
    pub excerpt: String,
    /// Present for `runaway-stream`.
    #[serde(flatten, skip_deserializing)]
    pub span: Option<Span>,
}

impl Incident {
    /// One of which no more is known.
    pub fn bare(kind: Kind, action: Action, summary: &str) -> Self {
        Self { kind, action, summary: one_line(summary, 200), excerpt: String::new(), span: None }
    }

    /// The action on a loop that a message from `source` is, if any. It may have `replaced` other messages.
    pub fn shown_by(source: &Source, replaced: bool) -> Option<Self> {
        let headline = source.summary.as_deref().filter(|_| source.origin() == Origin::Guard)?;
        let (kind, summary) = Kind::opening(headline)?;
        let action = match kind {
            _ if replaced => kind.is_about_calls().then_some(Action::Fold)?,
            Kind::RunawayStream => Action::Cut,
            _ => Action::Notice,
        };
        Some(Self::bare(kind, action, summary)).filter(Self::has_record)
    }

    /// A subagent's loop is in the subagent's own account, and a budget that is running low is no loop.
    pub fn has_record(&self) -> bool {
        self.action != Action::Notice || !matches!(self.kind, Kind::StoppedSubagent | Kind::OverBudget)
    }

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
