//! A session as a whole: what it was for, what it cost, and how it ended.

use serde::Serialize;

use super::Cost;
use super::incident::Kind;
use crate::language::Language;

/// How the last turn of a task ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TaskEnd {
    /// The model gave its answer.
    Finished,
    /// It gave one after it was told that its budget was nearly gone.
    WrappedUp,
    /// The guard stopped a loop.
    Loop,
    /// The guard stopped it for a budget.
    Budget,
    /// The provider or the host failed it.
    Failed,
    /// A person, or the end of its host, broke it off.
    Cancelled,
    /// The reply reached its limit of tokens.
    OutputLimit,
    /// It is still running, or its host was killed.
    Unended,
}

impl TaskEnd {
    /// From the `kind` of the host's `turn/end`, or the kind of the guard's `stop`.
    pub fn of(kind: &str, stop: Option<Kind>) -> Self {
        match (kind, stop) {
            (_, Some(Kind::OverBudget)) => Self::Budget,
            (_, Some(_)) => Self::Loop,
            ("completed", _) => Self::Finished,
            ("aborted", _) => Self::Cancelled,
            ("max-tokens", _) => Self::OutputLimit,
            ("interrupted", _) => Self::Unended,
            _ => Self::Failed,
        }
    }
}

/// What is known of a session so far. Times are milliseconds since 1970.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Task {
    /// The session's id.
    #[serde(rename = "session")]
    pub id: String,
    /// For a subagent, the id of its parent's session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// The title that it was given, or else its first words.
    pub title: Option<String>,
    /// Where it worked.
    pub folder: Option<String>,
    /// The command that goes on with it, if the host has one.
    pub resume: Option<String>,
    /// Its first request.
    pub start: u64,
    /// Its last work.
    pub end: u64,
    /// Absent until it has done anything.
    pub ending: Option<TaskEnd>,
    /// The host's code for the error that failed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Of its own requests.
    #[serde(flatten)]
    pub cost: Cost,
    /// How many loops it had. A stop for a budget is none.
    pub loops: u64,
    /// That of the person's last message with words.
    #[serde(skip)]
    pub language: Option<Language>,
}
