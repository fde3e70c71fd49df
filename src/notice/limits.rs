//! The wording for budgets, and for subagents that were stopped.

use super::{SessionNote, Wording};
use crate::PREFIX;
use crate::account::Cost;
use crate::incident::{Action, Incident, Kind};
use crate::language::Language;
use crate::quote::one_line;

/// A budget that is used up, or nearly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    /// Its config key.
    pub key: &'static str,
    /// Its value.
    pub most: f64,
    /// What the task has spent.
    pub spent: Cost,
}

pub(super) fn budget(Limit { key, most, spent }: Limit, action: Action, language: Language) -> Wording {
    let Cost { requests, tokens, .. } = spent;
    let (english, chinese) =
        if action == Action::Stop { ("has reached", "已达到") } else { ("is close to", "即将达到") };
    let summary = language.pick(
        format!("the task {english} {key} ({most}), with {requests} requests and {tokens} tokens spent"),
        format!("本任务{chinese} {key}（{most}），已用 {requests} 次请求、{tokens} 个 token"),
    );
    let advice = language.pick(
        "You will soon be stopped, so wrap up now and start nothing new. Leave the work in a sound state, then \
         answer with a handover: what is done, what is left, and how to go on.",
        "你很快会被终止，请现在收尾，不要再开始新的工作。先让现有工作处于完好状态，再给出交接说明：做完了什么、还剩什么、接下来怎么做。",
    );
    Wording { kind: Kind::OverBudget, summary, excerpt: String::new(), advice: advice.into() }
}

/// The notice itself is [`subagent_stopped`], so this has no advice.
pub(super) fn subagents(times: u32, excerpt: &str, language: Language) -> Wording {
    let summary = if times == 1 {
        language.pick("a subagent was stopped for looping", "子代理因陷入循环被终止").into()
    } else {
        language.pick(
            format!("subagents were stopped for looping {times} times"),
            format!("子代理已 {times} 次因陷入循环被终止"),
        )
    };
    Wording { kind: Kind::StoppedSubagent, summary, excerpt: excerpt.into(), advice: String::new() }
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
