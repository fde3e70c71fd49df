//! What is known of a tool, and what a call may do.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::detect::words::{COMPARED_BYTES, pattern, start_of, words};

/// What a tool does, as far as its name tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolKind {
    /// Runs the shell command in its `command` argument.
    Shell,
    /// Runs a program, which may call other tools.
    Program,
    /// Gives work to another agent.
    Delegate,
    /// Asks a person.
    Question,
    /// Changes nothing that another call could see.
    Reader,
    /// Changes files.
    Writer,
    /// Changes files, unless its `command` argument is `view`.
    Editor,
    /// May do anything.
    Other,
}

/// What is known of a tool.
#[derive(Clone, Debug)]
pub struct Tool<'a> {
    /// Its name.
    pub name: &'a str,
    /// What it does.
    pub kind: ToolKind,
    /// Whether it is there to be called until something happens.
    pub polls: bool,
    /// Arguments that do not change what runs.
    pub labels: Vec<&'a str>,
    /// The argument that names a job or subagent which an earlier call started.
    pub handle: Option<&'a str>,
}

impl Tool<'_> {
    pub(super) fn has_looking_name(&self) -> bool {
        const VERBS: [&str; 10] =
            ["get", "read", "list", "view", "show", "find", "search", "status", "snapshot", "screenshot"];
        words(self.name).any(|word| VERBS.contains(&word))
    }
}

/// What a call does to the world, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    Nothing,
    Reads,
    MayChange,
    Writes,
}

static WAITING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)(?:^|[^a-z])(?:sleep|wait|watch|poll|inotifywait|set_?timeout|timeout \S+ tail|timeout /t)|job_output|等待",
    )
});

/// What a call says about waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Intent {
    /// Nothing.
    Works,
    /// It has a word for waiting, and no length.
    MayWait,
    /// It sleeps for as long as it says.
    Sleeps { ms: u64 },
    /// Its tool is there to be called until something happens.
    Polls,
}

impl Intent {
    pub(super) fn of_words(tool: &str, arguments: &str) -> Self {
        let has_word = |text: &str| WAITING.is_match(start_of(text, COMPARED_BYTES).as_bytes());
        if has_word(tool) || has_word(arguments) { Self::MayWait } else { Self::Works }
    }
}
