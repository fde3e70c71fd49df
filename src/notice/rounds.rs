//! The wording for loops among replies, goal rounds and injected messages.

use super::{Wording, text};
use crate::detect::duplicates::Duplicate;
use crate::incident::Kind;
use crate::language::Language;

/// A loop among replies, goal rounds or injected messages.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each field is a count or the opening of a reply")]
pub enum RoundLoop {
    /// Injected text that keeps arriving.
    Duplicate(Duplicate),
    /// `count` equal replies in a row.
    SameReply { count: u32, text: String },
    /// `count` turns in a row with no person and nothing new.
    IdleTurns { count: u32, text: String },
}

pub(super) fn word(found: &RoundLoop, language: Language) -> Wording {
    let (kind, excerpt, summary, advice) = match found {
        RoundLoop::Duplicate(Duplicate { copies, sources, text }) => (
            Kind::DuplicateContext,
            text,
            language.pick(
                format!("the same injected text arrived {copies} times, from {}", sources.join(", ")),
                format!("同一段注入文本出现了 {copies} 次，来源：{}", sources.join("、")),
            ),
            language.pick(
                "The copies add nothing. Treat them as one and go on with the task.",
                "这些副本没有新内容。请当作一份看待，继续完成任务。",
            ),
        ),
        RoundLoop::SameReply { count, text } => (
            Kind::RepeatedOutput,
            text,
            language
                .pick(format!("the same reply came {count} times in a row"), format!("连续 {count} 条回复完全相同")),
            text::break_the_pattern(language),
        ),
        RoundLoop::IdleTurns { count, text } => (
            Kind::RepeatedOutput,
            text,
            language.pick(
                format!("{count} rounds in a row brought nothing new"),
                format!("连续 {count} 轮都没有新进展"),
            ),
            language.pick(
                "Take a step that you have not tried. If the goal is done or blocked, mark it so instead of saying it again.",
                "请采取还没试过的做法。如果目标已完成或受阻，请如实标记，不要再反复说明。",
            ),
        ),
    };
    Wording { kind, summary, excerpt: excerpt.clone(), advice: advice.into() }
}
