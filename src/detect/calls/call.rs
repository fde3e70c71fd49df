//! A call and its result, reduced to what the detector compares.

use std::borrow::Cow;

use crate::quote::one_line;

/// What a tool does, as far as its name tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolKind {
    /// Runs a shell command.
    Shell,
    /// Runs a program, which may call other tools.
    Program,
    /// Gives work to another agent.
    Delegate,
    /// Asks a person.
    Question,
    /// Looks at what only the agent changes, such as the workspace's files.
    Reader,
    /// Looks at something that may change by itself.
    Viewer,
    /// Changes files.
    Editor,
    /// May do anything.
    Other,
}

/// What a call does to the world, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) enum Effect {
    #[default]
    Nothing,
    Reads,
    MayChange,
    Writes,
}

/// One call, in a bounded size.
#[derive(Clone, Debug)]
pub struct Call {
    /// The call as a person would name it. It may hold a secret.
    pub spelling: String,
    /// Equal for calls that run the same thing.
    pub identity: u64,
    /// What its tool does.
    pub kind: ToolKind,
    /// Whether its tool is there to be called until something happens.
    pub polls: bool,
    pub(crate) tool: u64,
    pub(crate) effect: Effect,
    /// Whether it can see more than the workspace's files.
    pub(crate) sees_outside: bool,
    pub(crate) sleep_ms: u64,
    /// Whether it leaves something running, which may change files later.
    pub(crate) starts_job: bool,
    /// The file that it names, with and without its folder.
    pub(crate) path: Option<(u64, u64)>,
    /// Whether it writes the whole of that file.
    pub(crate) saves: bool,
    /// The values of the arguments that count.
    pub(crate) values: Vec<String>,
}

impl Call {
    pub(crate) const LABEL_UNITS: usize = 160;

    /// Its spelling on one short line, masked. Masking is slow, and most calls are never named.
    pub fn label(&self) -> String {
        one_line(&self.spelling, Self::LABEL_UNITS)
    }

    pub(crate) fn runs_code(&self) -> bool {
        matches!(self.kind, ToolKind::Shell | ToolKind::Program)
    }
}

/// What a call returned, as the host states it.
#[derive(Clone, Debug)]
pub struct Answer<'a> {
    /// What the tool said, without the host's own remarks.
    pub text: Cow<'a, str>,
    /// Whether the host flags an error, a bad exit code or a timeout.
    pub failed: bool,
    /// The exit code that the host gives, or 0.
    pub exit_code: i32,
}
