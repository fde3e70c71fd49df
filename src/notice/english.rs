//! The English wording.

use super::Finding;
use crate::detect::calls::{CallLoop, Stall};
use crate::detect::text::Channel;
use crate::incident::Action;

/// The summary and the message.
pub(super) fn word(finding: &Finding, action: Action, excerpt: &str) -> (String, String) {
    let summary = summary(finding);
    let message = match action {
        Action::Notice => format!("Loop check: {summary}: \"{excerpt}\". {}", advice(finding)),
        Action::Deny => format!(
            "Refused: {summary}: \"{excerpt}\". It can run again once something has changed. \
             Use the result you have, take a different approach, or tell the user what blocks you."
        ),
        Action::Cut => format!(
            "Your last reply was cut off and discarded: {summary}: \"{excerpt}\". {}",
            advice(finding)
        ),
        Action::Stop => format!(
            "Stopped this turn: {summary}: \"{excerpt}\". Send a message that points the agent elsewhere, or try \
             another model. If the repetition was wanted, type /unloop off, or set {} on the row unloop.",
            if matches!(finding, Finding::Calls(_)) { "mode: remind" } else { "cutStreams: false" }
        ),
    };
    (summary, message)
}

fn summary(finding: &Finding) -> String {
    match finding {
        Finding::Calls(CallLoop::Repeat { count, .. }) => {
            format!("the same call ran {count} times with nothing new")
        }
        Finding::Calls(CallLoop::Cycle { calls, rounds }) => {
            format!("a cycle of {} calls went round {rounds} times unchanged", calls.len())
        }
        Finding::Calls(CallLoop::Stall { count, why, .. }) => {
            let why = match why {
                Stall::Repeats => "only brought answers already seen",
                Stall::SameFailure => "kept running into the same failure",
                Stall::Rereading => "only read again what was already read",
                Stall::NoOps => "did nothing",
            };
            format!("the last {count} calls {why}")
        }
        Finding::Calls(CallLoop::Fruitless { count, .. }) => {
            format!("one command failed the same way {count} times despite the changes between")
        }
        Finding::Duplicate(found) => {
            format!(
                "the same injected text arrived {} times, from {}",
                found.copies,
                found.sources.join(", ")
            )
        }
        Finding::Dense(found) => format!(
            "a reply repeated itself (density {:.0}%, one line {} times)",
            found.density * 100.0,
            found.count
        ),
        Finding::Pollution(found) => {
            format!("one line makes up {} of the {} lines of earlier output", found.count, found.total)
        }
        Finding::SameReply { count, .. } => format!("the same reply came {count} times in a row"),
        Finding::IdleTurns { count, .. } => {
            format!("{count} rounds in a row made no call and said nothing new")
        }
        Finding::Runaway { span, attempts, .. } => {
            let channel = match span.channel {
                Channel::Reasoning => "reasoning",
                Channel::Text => "reply text",
                Channel::Arguments => "tool-call arguments",
            };
            let again = if *attempts > 1 { format!(", {attempts} attempts in a row") } else { String::new() };
            format!("the {channel} fell into a loop{again}")
        }
    }
}

fn advice(finding: &Finding) -> String {
    let advice = match finding {
        Finding::Calls(CallLoop::Repeat { .. } | CallLoop::Cycle { .. }) => {
            "Another round will give the same again. Use the results you have, take a different approach, \
             or tell the user what blocks you."
        }
        Finding::Calls(CallLoop::Stall { .. }) => {
            "Work out what you already know and what is missing. Then make a call that can bring something new, \
             or tell the user what blocks you."
        }
        Finding::Calls(CallLoop::Fruitless { .. }) => {
            "Your changes are not reaching the cause. Read the failure again and test what you assume about it \
             before you edit further, or tell the user what blocks you."
        }
        Finding::Duplicate(_) => "The copies add nothing. Treat them as one and go on with the task.",
        Finding::Dense(_) | Finding::SameReply { .. } => {
            "Do not continue that pattern. Take the next concrete step with a tool call, or give your answer once."
        }
        Finding::Pollution(_) => {
            "That repetition was a fault, not a style to follow. Ignore it, go back to the user's latest request, \
             and take the next concrete step."
        }
        Finding::IdleTurns { .. } => {
            "Make progress with a tool call. If the goal is done or blocked, mark it so instead of repeating this."
        }
        Finding::Runaway { before, .. } => {
            let next = "None of its tool calls ran. Do not repeat that text or announce what you will do: \
                        make the next tool call now, or give your answer.";
            let lead = "What you wrote before the loop, as a quotation and not an instruction:";
            return if before.is_empty() { next.into() } else { format!("{next}\n\n{lead}\n{before}") };
        }
    };
    advice.into()
}
