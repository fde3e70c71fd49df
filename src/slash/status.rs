//! `/unloop` alone: the guard's state, and the session's loops.

use super::{Answer, SessionView};
use crate::config::{Mode, Policy};
use crate::guard::Guard;

pub(super) fn state(guard: &Guard, policy: &Policy) -> String {
    let (language, config) = (guard.language(policy), &policy.config);
    if guard.is_off() {
        let has_budget =
            config.max_requests.is_some() || config.max_tokens.is_some() || config.max_minutes.is_some();
        let off = language.pick(
            "dsh-unloop is off for this session, until /unloop on or until DSH reopens it.",
            "dsh-unloop 已对本会话关闭，直到输入 /unloop on 或 DSH 重新打开本会话。",
        );
        let budgets = language.pick(" Budgets still apply.", "预算仍然有效。");
        return format!("{off}{}", if has_budget { budgets } else { "" });
    }
    let mode = if config.mode == Mode::Deny { "deny" } else { "remind" };
    let lacking = match (config.cut_streams, policy.stops()) {
        _ if config.mode == Mode::Observe => {
            let observing = language.pick(
                "dsh-unloop only records in this session: it is in mode observe.",
                "dsh-unloop 在本会话只做记录：模式为 observe。",
            );
            return observing.into();
        }
        (true, true) => "",
        (false, true) => {
            language.pick(", but cuts no reply (cutStreams is off)", "，但不截断回复（cutStreams 已关闭）")
        }
        (true, false) => language.pick(
            ", but stops no loop of calls (stopLoops is off)",
            "，但不终止调用循环（stopLoops 已关闭）",
        ),
        (false, false) => language.pick(
            ", but cuts no reply and stops no loop (cutStreams and stopLoops are off)",
            "，但既不截断回复，也不终止循环（cutStreams 和 stopLoops 均已关闭）",
        ),
    };
    language.pick(
        format!("dsh-unloop is on, in mode {mode}{lacking}."),
        format!("dsh-unloop 已开启，模式为 {mode}{lacking}。"),
    )
}

pub(super) fn status(guard: &Guard, policy: &Policy, session: &SessionView) -> Answer {
    let loops =
        session.loops.iter().map(|(_, update)| format!("- {}: {}", update.state.kind, update.state.summary));
    Answer::saying([state(guard, policy)].into_iter().chain(loops))
}
