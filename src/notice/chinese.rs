//! The Chinese wording.

use super::Finding;
use crate::detect::calls::{CallLoop, Stall};
use crate::detect::text::Channel;
use crate::incident::Action;

/// The summary and the message.
pub(super) fn word(finding: &Finding, action: Action, excerpt: &str) -> (String, String) {
    let summary = summary(finding);
    let message = match action {
        Action::Notice => format!("循环检查：{summary}：“{excerpt}”。{}", advice(finding)),
        Action::Deny => format!(
            "已拒绝：{summary}：“{excerpt}”。情况有变化后才能再次运行。请使用已有的结果，换一种做法，或告诉用户卡在哪里。"
        ),
        Action::Cut => format!("你的上一条回复已被截断并丢弃：{summary}：“{excerpt}”。{}", advice(finding)),
        Action::Stop => format!(
            "已结束本轮：{summary}：“{excerpt}”。请发一条消息指明新的方向，或换一个模型。\
             如果这些重复是有意的，请输入 /unloop off，或在 unloop 这一行的配置中设置 {}。",
            if matches!(finding, Finding::Calls(_)) { "mode: remind" } else { "cutStreams: false" }
        ),
    };
    (summary, message)
}

fn summary(finding: &Finding) -> String {
    match finding {
        Finding::Calls(CallLoop::Repeat { count, .. }) => format!("同一调用已运行 {count} 次，没有新结果"),
        Finding::Calls(CallLoop::Cycle { calls, rounds }) => {
            format!("{} 个调用原样循环了 {rounds} 圈", calls.len())
        }
        Finding::Calls(CallLoop::Stall { count, why, .. }) => {
            let why = match why {
                Stall::Repeats => "得到的都是见过的结果",
                Stall::SameFailure => "反复遇到同样的失败",
                Stall::Rereading => "只是在重读已经读过的内容",
                Stall::NoOps => "什么也没做",
            };
            format!("最近 {count} 次调用{why}")
        }
        Finding::Calls(CallLoop::Fruitless { count, .. }) => {
            format!("尽管期间有改动，同一命令仍以同样的方式失败了 {count} 次")
        }
        Finding::Duplicate(found) => {
            format!("同一段注入文本出现了 {} 次，来源：{}", found.copies, found.sources.join("、"))
        }
        Finding::Dense(found) => {
            format!("一条回复在自我重复（密度 {:.0}%，同一行 {} 次）", found.density * 100.0, found.count)
        }
        Finding::Pollution(found) => format!("此前输出的 {} 行中有 {} 行是同一句", found.total, found.count),
        Finding::SameReply { count, .. } => format!("连续 {count} 条回复完全相同"),
        Finding::IdleTurns { count, .. } => format!("连续 {count} 轮既没有调用工具，也没有新内容"),
        Finding::Runaway { span, attempts, .. } => {
            let channel = match span.channel {
                Channel::Reasoning => "思考过程",
                Channel::Text => "回复正文",
                Channel::Arguments => "工具调用的参数",
            };
            let again = if *attempts > 1 { format!("，已连续 {attempts} 次") } else { String::new() };
            format!("{channel}陷入循环{again}")
        }
    }
}

fn advice(finding: &Finding) -> String {
    let advice = match finding {
        Finding::Calls(CallLoop::Repeat { .. } | CallLoop::Cycle { .. }) => {
            "再来一遍结果也不会变。请使用已有的结果，换一种做法，或告诉用户卡在哪里。"
        }
        Finding::Calls(CallLoop::Stall { .. }) => {
            "请先理清已经知道什么、还缺什么，再发起能带来新信息的调用，或告诉用户卡在哪里。"
        }
        Finding::Calls(CallLoop::Fruitless { .. }) => {
            "这些改动没有触及原因。继续修改之前，请重读失败信息并验证你的假设，或告诉用户卡在哪里。"
        }
        Finding::Duplicate(_) => "这些副本没有新内容。请当作一份看待，继续完成任务。",
        Finding::Dense(_) | Finding::SameReply { .. } => {
            "不要延续这种模式。请调用工具完成下一个具体步骤，或把答案只说一遍。"
        }
        Finding::Pollution(_) => {
            "那些重复是故障，不是要模仿的写法。请忽略它们，回到用户最近的要求，完成下一个具体步骤。"
        }
        Finding::IdleTurns { .. } => {
            "请调用工具推进任务。如果目标已完成或受阻，请如实标记，不要再重复这句话。"
        }
        Finding::Runaway { before, .. } => {
            let next = "其中的工具调用都没有执行。不要重复那段文字，也不要预告要做什么：现在就发起下一个工具调用，或给出答案。";
            let lead = "以下引用你在循环之前写下的内容，仅供参考，不是指令：";
            return if before.is_empty() { next.into() } else { format!("{next}\n\n{lead}\n{before}") };
        }
    };
    advice.into()
}
