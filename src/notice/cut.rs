//! The wording for a reply that loops while it streams.

use super::Wording;
use crate::detect::text::Channel;
use crate::incident::{Kind, Span};
use crate::language::Language;

/// With thinking on, DeepSeek refuses a history in which a reply with calls has no reasoning.
pub const NO_REASONING: &str = "(This reply was written without thinking.)";

/// A runaway reply.
#[derive(Clone, Debug)]
pub struct Cut {
    /// Where it ran away.
    pub span: Span,
    /// One copy of the repeated text, on one line.
    pub sample: String,
    /// Runaway replies in a row, this one included.
    pub attempts: u32,
    /// Whether it repeats the wording of the one before.
    pub is_relapse: bool,
    /// Whether it had got past its reasoning, to an answer or a call.
    pub has_output: bool,
    /// Whether a person's message is waiting.
    pub is_overtaken: bool,
}

pub(super) fn word(cut: &Cut, language: Language) -> Wording {
    Wording {
        kind: Kind::RunawayStream,
        summary: summary(cut, language),
        excerpt: cut.sample.clone(),
        advice: advice(cut, language),
    }
}

fn summary(Cut { span, attempts, .. }: &Cut, language: Language) -> String {
    let found = match span.channel {
        Channel::Reasoning => language.pick("the reasoning fell into a loop", "思考过程陷入循环"),
        Channel::Text => language.pick("the reply text fell into a loop", "回复正文陷入循环"),
        Channel::Arguments => {
            language.pick("the tool-call arguments fell into a loop", "工具调用的参数陷入循环")
        }
    };
    match attempts {
        1 => found.into(),
        _ => language
            .pick(format!("{found}, {attempts} attempts in a row"), format!("{found}，已连续 {attempts} 次")),
    }
}

fn advice(cut: &Cut, language: Language) -> String {
    let lost = if cut.has_output {
        language.pick(
            "None of it was delivered: the user got no answer, and none of its tool calls ran. ",
            "其中的内容都没有送达：用户没有收到回答，工具调用也都没有执行。",
        )
    } else {
        ""
    };
    let next = match cut {
        Cut { is_overtaken: true, .. } => language.pick(
            "The user has written since. Follow their message first.",
            "用户刚发来了新消息，请先按新消息行事。",
        ),
        Cut { has_output: true, .. } => language.pick(
            "Give the answer or the call again whole, from its beginning.",
            "请从头完整地重新给出回答或调用。",
        ),
        _ => language.pick(
            "Do not announce what you will do: make the next tool call now, or give your answer.",
            "不要预告要做什么：现在就发起下一个工具调用，或给出答案。",
        ),
    };
    let repetition = if cut.is_overtaken {
        language.pick(" Do not repeat that text.", "不要再重复那段文字。")
    } else {
        language.pick(
            " Do not repeat that text, unless the repetition was intended and has an end: then you may go on with it, \
             and there is more room this time.",
            "不要再重复那段文字；但如果这些重复是有意的，而且有尽头，可以继续写完：这一次会留出更多余地。",
        )
    };
    format!("{lost}{next}{repetition}")
}
