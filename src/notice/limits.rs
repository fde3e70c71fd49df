//! The wording for budgets, and for subagents that were stopped.

use super::{SessionNote, Wording, after_a_stop, without_stops};
use crate::PREFIX;
use crate::config::Config;
use crate::incident::{Incident, Kind};
use crate::language::Language;
use crate::quote::one_line;

/// The budget that a request would pass, with its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overrun {
    /// `maxRequests`.
    Requests(u32),
    /// `maxTokens`.
    Tokens {
        /// The budget.
        most: u64,
        /// How much of it is gone.
        spent: u64,
    },
    /// `maxMinutes`.
    Minutes(f64),
}

pub(super) fn budget(overrun: Overrun, language: Language) -> Wording {
    let (key, summary) = match overrun {
        Overrun::Requests(most) => (
            "maxRequests",
            language.pick(
                format!("the task has used all the requests that maxRequests allows ({most})"),
                format!("本任务的请求次数已达到 maxRequests（{most}）"),
            ),
        ),
        Overrun::Tokens { most, spent } => (
            "maxTokens",
            language.pick(
                format!(
                    "the task has used {spent} tokens, and the next request would pass maxTokens ({most})"
                ),
                format!("本任务已用掉 {spent} 个 token，再请求一次就会超过 maxTokens（{most}）"),
            ),
        ),
        Overrun::Minutes(most) => (
            "maxMinutes",
            language.pick(
                format!("the task has used all the time that maxMinutes allows ({most})"),
                format!("本任务的用时已达到 maxMinutes（{most}）"),
            ),
        ),
    };
    let advice = language.pick(
        format!("Send a message to go on with a fresh budget, or raise {key} in Settings → Loop guard."),
        format!("发一条消息即可重新计算预算并继续；也可以在“设置 → 循环防护”中调高 {key}。"),
    );
    Wording { kind: Kind::OverBudget, summary, excerpt: String::new(), advice }
}

/// The notice itself is [`subagent_stopped`], so the advice here is only ever for a stop.
pub(super) fn subagents(times: u32, excerpt: &str, language: Language, config: &Config) -> Wording {
    let summary = if times == 1 {
        language.pick("a subagent was stopped for looping", "子代理因陷入循环被终止").into()
    } else {
        language.pick(
            format!("subagents were stopped for looping {times} times"),
            format!("子代理已 {times} 次因陷入循环被终止"),
        )
    };
    let advice = after_a_stop(language, without_stops(language, config));
    Wording { kind: Kind::StoppedSubagent, summary, excerpt: excerpt.into(), advice }
}

/// What a parent is told of `stop`, which has ended a turn of its subagent `id`.
pub fn subagent_stopped(language: Language, id: &str, stop: &Incident) -> SessionNote {
    let (id, Incident { summary, excerpt, .. }) = (one_line(id, 60), stop);
    let message = language.pick(
        format!(
            "{PREFIX} The subagent {id} was stopped for looping: {summary}: \"{excerpt}\". Another one with the \
             same task will loop too. Change the task, do it yourself another way, or tell the user what blocks it."
        ),
        format!(
            "{PREFIX} 子代理 {id} 因陷入循环被终止：{summary}：“{excerpt}”。把同样的任务再交给子代理，结果还是一样。\
             请调整任务，换一种做法自己完成，或告诉用户卡在哪里。"
        ),
    );
    SessionNote { message, headline: Kind::StoppedSubagent.headline(excerpt) }
}
