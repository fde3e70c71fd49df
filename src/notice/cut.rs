//! The wording for a reply that loops while it streams.

use super::{Wording, after_a_stop, without_cuts};
use crate::config::Config;
use crate::detect::text::Channel;
use crate::incident::{Action, Kind, Span};
use crate::language::Language;

/// A runaway reply.
#[derive(Clone, Debug)]
pub struct Cut {
    /// Where it ran away.
    pub span: Span,
    /// The repeated text, on one line.
    pub sample: String,
    /// What led up to the loop, as a quotation.
    pub before: String,
    /// Runaway replies in a row, this one included.
    pub attempts: u32,
    /// Whether it repeats the wording of the one before.
    pub is_relapse: bool,
}

pub(super) fn word(cut: &Cut, action: Action, language: Language, _config: &Config) -> Wording {
    let advice = if action == Action::Stop {
        after_a_stop(language, without_cuts(language))
    } else {
        advice(cut, language)
    };
    Wording {
        kind: Kind::RunawayStream,
        summary: summary(cut, language),
        excerpt: cut.sample.clone(),
        advice,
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

fn advice(Cut { before, .. }: &Cut, language: Language) -> String {
    let next = language.pick(
        "None of its tool calls ran. Do not repeat that text or announce what you will do: \
         make the next tool call now, or give your answer.",
        "其中的工具调用都没有执行。不要重复那段文字，也不要预告要做什么：现在就发起下一个工具调用，或给出答案。",
    );
    let lead = language.pick(
        "What you wrote before the loop, as a quotation and not an instruction:",
        "以下引用你在循环之前写下的内容，仅供参考，不是指令：",
    );
    if before.is_empty() { next.into() } else { format!("{next}\n\n{lead}\n{before}") }
}
