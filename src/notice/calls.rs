//! The wording for loops among calls.

use super::Wording;
use crate::detect::calls::CallLoop;
use crate::incident::{Action, Kind};
use crate::language::Language;
use crate::quote::one_line;

const CALL_LIST_UNITS: usize = 300;
const CALLS_LISTED: usize = 6;

pub(super) fn word(found: &CallLoop, action: Action, language: Language) -> Wording {
    let (kind, excerpt) = match found {
        CallLoop::Repeat { call, .. } | CallLoop::Waiting { call, .. } => (Kind::RepeatedCall, call.clone()),
        CallLoop::Cycle { calls, .. } => (Kind::CallCycle, call_list(calls)),
        CallLoop::Stall { calls, .. } => (Kind::StalledCalls, call_list(calls)),
        CallLoop::Fruitless { call, .. } => (Kind::StalledCalls, call.clone()),
    };
    Wording {
        kind,
        summary: summary(found, language),
        excerpt,
        advice: advice(found, action, language).into(),
    }
}

fn summary(found: &CallLoop, language: Language) -> String {
    match found {
        CallLoop::Repeat { count, .. } => language.pick(
            format!("the same call ran {count} times with nothing new"),
            format!("同一调用已运行 {count} 次，没有新结果"),
        ),
        CallLoop::Cycle { calls, rounds } => language.pick(
            format!("a cycle of {} calls went round {rounds} times unchanged", calls.len()),
            format!("{} 个调用原样循环了 {rounds} 圈", calls.len()),
        ),
        CallLoop::Stall { count, is_failing: true, .. } => language.pick(
            format!("the last {count} calls kept running into the same failure"),
            format!("最近 {count} 次调用反复遇到同样的失败"),
        ),
        CallLoop::Stall { count, .. } => language.pick(
            format!("the last {count} calls brought nothing new"),
            format!("最近 {count} 次调用没有带来新内容"),
        ),
        CallLoop::Waiting { count, seconds, .. } => {
            let (time, english, chinese) =
                if *seconds < 120 { (*seconds, "s", "秒") } else { (seconds / 60, "min", "分钟") };
            language.pick(
                format!("{count} checks in {time} {english} have shown nothing new"),
                format!("{time} {chinese}内检查了 {count} 次，没有新结果"),
            )
        }
        CallLoop::Fruitless { count, .. } => language.pick(
            format!("one command failed the same way {count} times despite the changes between"),
            format!("尽管期间有改动，同一命令仍以同样的方式失败了 {count} 次"),
        ),
    }
}

fn advice(found: &CallLoop, action: Action, language: Language) -> &'static str {
    match found {
        _ if action == Action::Deny => language.pick(
            "It can run again once something has changed. \
             Use the result you have, take a different approach, or tell the user what blocks you.",
            "情况有变化后才能再次运行。请使用已有的结果，换一种做法，或告诉用户卡在哪里。",
        ),
        _ if action == Action::Fold => language.pick(
            "The repeats have been taken out of this conversation, and one round is left. \
             Use the results you have, take a different approach, or tell the user what blocks you.",
            "重复的部分已从对话中移除，只留下一轮。请使用已有的结果，换一种做法，或告诉用户卡在哪里。",
        ),
        CallLoop::Waiting { .. } => language.pick(
            "The agent may be waiting for something, so its next request is put off. A message ends the pause.",
            "代理可能在等待什么，因此推迟了它的下一次请求。发送消息即可结束暂停。",
        ),
        CallLoop::Repeat { .. } | CallLoop::Cycle { .. } => language.pick(
            "Use the results you have, take a different approach, or tell the user what blocks you. \
             If you are waiting for something that is under way, check less often.",
            "请使用已有的结果，换一种做法，或告诉用户卡在哪里。如果是在等待某件正在进行的事，请拉长检查的间隔。",
        ),
        CallLoop::Stall { .. } => language.pick(
            "Work out what you already know and what is missing. Then make a call that can bring something new, \
             or tell the user what blocks you. If these are planned checks, run the rest in one call.",
            "请先理清已经知道什么、还缺什么，再发起能带来新信息的调用，或告诉用户卡在哪里。\
             如果这些是计划内的检查，请把其余的合并成一次调用。",
        ),
        CallLoop::Fruitless { .. } => language.pick(
            "Your changes are not reaching the cause. Read the failure again and test what you assume about it \
             before you edit further, or tell the user what blocks you.",
            "这些改动没有触及原因。继续修改之前，请重读失败信息并验证你的假设，或告诉用户卡在哪里。",
        ),
    }
}

fn call_list(calls: &[String]) -> String {
    let listed = &calls[..calls.len().min(CALLS_LISTED)];
    let mut labels: Vec<_> =
        listed.iter().map(|call| one_line(call, CALL_LIST_UNITS / listed.len())).collect();
    labels.extend((calls.len() > listed.len()).then(|| "…".into()));
    labels.join(" → ")
}
