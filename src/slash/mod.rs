//! The `/unloop` slash command.

mod clean;
mod degenerate;
mod salvage;
mod show;
mod status;

pub use show::{Fate, Lost};

use crate::Policy;
use crate::account::Loop;
use crate::fold::Passage;
use crate::guard::{Earlier, Edit, Guard};

/// What the host shows beside the command's name.
pub const DESCRIPTION: &str = "Show or switch the loop guard, or clean up after a loop";
/// What the host shows in place of the command's arguments.
pub const HINT: &str = "[off | on | clean | clean confirm [N…] | show [N]]";

/// A message of the session.
#[derive(Clone, Copy, Debug)]
pub struct Logged<'a> {
    /// Its event in the session log.
    pub seq: u32,
    /// When it was logged, in milliseconds since 1970.
    pub time: u64,
    /// Its content.
    pub message: Earlier<'a>,
}

/// What the command needs to know of the session. Every list has its oldest first.
#[derive(Debug, Default)]
pub struct SessionView<'a> {
    /// Its loops and those of its subagents, each with the subagent's id.
    pub loops: Vec<(Option<String>, Loop)>,
    /// What the model sees, without the replies that were written under `/unloop off`.
    pub history: Vec<Logged<'a>>,
    /// The same, as whole steps.
    pub passages: Vec<Passage>,
    /// All messages in the user's role, those that a compaction has replaced too.
    pub inputs: Vec<Logged<'a>>,
    /// The turns that this plugin ended: when, and with what message.
    pub stops: Vec<(u64, &'a str)>,
    /// What was cut, hidden or folded.
    pub lost: Vec<Lost<'a>>,
    /// Whether a turn is running.
    pub is_running: bool,
    /// The time, in milliseconds since 1970.
    pub now: u64,
}

/// What the command answers.
#[derive(Debug, Default)]
pub struct Response {
    /// For the person. Some clients show only its first line, so that holds the next step.
    pub text: String,
    /// Whether the command was refused.
    pub is_error: bool,
    /// What to take out of the model's view.
    pub hide: Vec<Edit>,
}

impl Response {
    fn saying(lines: impl IntoIterator<Item = String>) -> Self {
        Self { text: lines.into_iter().collect::<Vec<_>>().join("\n"), ..Self::default() }
    }

    fn refusing(text: impl Into<String>) -> Self {
        Self { is_error: true, text: text.into(), ..Self::default() }
    }
}

/// Whether `/unloop` with the words in `input` switches the guard on, if it switches it at all.
pub fn switch(input: &str) -> Option<bool> {
    ["off", "on"].iter().position(|word| input.trim().eq_ignore_ascii_case(word)).map(|index| index == 1)
}

/// Runs `/unloop` with the words in `input`.
pub fn run(guard: &mut Guard, policy: &Policy, session: &SessionView, input: &str) -> Response {
    // After a restart the guard has read nothing yet.
    for logged in &session.inputs {
        if let Earlier::Input(source, text) = logged.message {
            guard.follow_language(source, &[text]);
        }
    }
    let language = guard.language(policy);
    if let Some(is_on) = switch(input) {
        guard.set_off(!is_on);
        return Response::saying([status::state(guard, policy)]);
    }
    let input = input.to_lowercase();
    let typed =
        input.split(|c: char| c.is_whitespace() || ",，、".contains(c)).filter(|word| !word.is_empty());
    let (numbers, words): (Vec<_>, Vec<_>) = typed.partition(|word| word.parse::<usize>().is_ok());
    let numbers: Vec<usize> = numbers.iter().flat_map(|number| number.parse()).collect();
    match (&words[..], &numbers[..]) {
        ([] | ["status"], []) => status::status(guard, policy, session),
        (["clean"], _) => clean::run(guard, policy, session, &numbers, false),
        (["clean", "confirm"], _) if session.is_running => Response::refusing(language.pick(
            "A turn is running. Wait for it or cancel it, then run /unloop clean confirm again.",
            "当前有一轮正在运行。请等它结束或取消后，再运行 /unloop clean confirm。",
        )),
        (["clean", "confirm"], _) => clean::run(guard, policy, session, &numbers, true),
        (["show"], []) => show::list(language, session),
        (["show"], &[number]) => show::one(language, session, number),
        _ => Response::refusing(format!("{}/unloop {HINT}", language.pick("Usage: ", "用法："))),
    }
}
