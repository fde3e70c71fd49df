//! The `/unloop` slash command.

mod clean;

use std::collections::VecDeque;

pub use clean::{Hidden, Visible};

use crate::config::{Mode, Policy};
use crate::guard::Guard;
use crate::incident::Incident;

const INCIDENTS_LISTED: usize = 10;

/// What the host shows beside the command's name.
pub const DESCRIPTION: &str = "Show or switch the loop guard, or clean up after a loop";
/// What the host shows in place of the command's arguments.
pub const HINT: &str = "[off | on | clean | clean confirm]";

/// A session's incidents since the host started: the latest few, and how many in all.
#[derive(Debug, Default)]
pub struct Tally {
    latest: VecDeque<String>,
    total: u64,
}

impl Tally {
    /// Counts `incident`.
    pub fn add(&mut self, incident: &Incident) {
        self.total += 1;
        self.latest.push_back(format!("{}. {incident}", self.total));
        if self.latest.len() > INCIDENTS_LISTED {
            self.latest.pop_front();
        }
    }
}

/// What the command needs to know of the session.
#[derive(Debug)]
pub struct Session<'a> {
    /// Its incidents.
    pub tally: &'a Tally,
    /// The replies that the model sees.
    pub replies: &'a [Visible<'a>],
    /// Whether a turn is running.
    pub is_running: bool,
}

/// What the command answers.
#[derive(Debug, Default)]
pub struct Answer {
    /// For the person.
    pub text: String,
    /// Whether the command was refused.
    pub is_error: bool,
    /// The replies to take out of the model's view.
    pub hide: Vec<Hidden>,
}

impl Answer {
    fn saying(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    fn refusing(text: &str) -> Self {
        Self { is_error: true, ..Self::saying(text) }
    }
}

/// Whether `/unloop` with the words in `input` switches the guard on, if it switches it at all.
pub fn switch(input: &str) -> Option<bool> {
    ["off", "on"].iter().position(|word| input.trim().eq_ignore_ascii_case(word)).map(|index| index == 1)
}

/// Runs `/unloop` with the words in `input`.
pub fn run(guard: &mut Guard, policy: &Policy, session: &Session, input: &str) -> Answer {
    let language = guard.language(policy);
    match input.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        [] | ["status"] => Answer::saying(status(guard, policy, session.tally)),
        [switch @ ("off" | "on")] => {
            guard.set_off(switch == "off");
            Answer::saying(state(guard, policy))
        }
        ["clean"] => clean::list(policy, language, session.replies),
        ["clean", "confirm"] if session.is_running => Answer::refusing(language.pick(
            "A turn is running. Wait for it or cancel it, then run /unloop clean confirm again.",
            "当前有一轮正在运行。请等它结束或取消后，再运行 /unloop clean confirm。",
        )),
        ["clean", "confirm"] => clean::confirm(policy, language, session.replies),
        _ => Answer::refusing(&format!("{}/unloop {HINT}", language.pick("Usage: ", "用法："))),
    }
}

fn state(guard: &Guard, policy: &Policy) -> String {
    let language = guard.language(policy);
    if guard.is_off() {
        return language
            .pick(
                "dsh-unloop is off for this session, until /unloop on or until DSH reopens it.",
                "dsh-unloop 已对本会话关闭，直到输入 /unloop on 或 DSH 重新打开本会话。",
            )
            .into();
    }
    let mode = match policy.config.mode {
        Mode::Observe => language.pick("observe (it only records)", "observe（只记录）"),
        Mode::Remind => "remind",
        Mode::Deny => "deny",
    };
    language.pick(
        format!("dsh-unloop is on for this session, in mode {mode}."),
        format!("dsh-unloop 已对本会话开启，模式为 {mode}。"),
    )
}

fn status(guard: &Guard, policy: &Policy, tally: &Tally) -> String {
    let total = tally.total;
    let count = guard.language(policy).pick(format!("Incidents: {total}"), format!("事件：{total} 个"));
    [state(guard, policy), count]
        .into_iter()
        .chain(tally.latest.iter().cloned())
        .collect::<Vec<_>>()
        .join("\n")
}
