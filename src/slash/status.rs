//! `/unloop` alone: the guard's state, and the session's loops.

use std::cmp::Reverse;

use super::{Response, SessionView, clean, traces};
use crate::account::{LoopRecord, LoopTotals, Words};
use crate::config::{Mode, Policy};
use crate::guard::Guard;
use crate::quote::one_line;

const LOOPS_LISTED: usize = 20;
const EXCERPT_UNITS: usize = 100;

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
    let mode = format!("{:?}", config.mode).to_lowercase();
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
        (true, false) => language.pick(", but stops no loop of calls", "，但不终止调用循环"),
        (false, false) => language.pick(
            ", but cuts no reply (cutStreams is off) and stops no loop of calls",
            "，但既不截断回复（cutStreams 已关闭），也不终止调用循环",
        ),
    };
    language.pick(
        format!("dsh-unloop is on, in mode {mode}{lacking}."),
        format!("dsh-unloop 已开启，模式为 {mode}{lacking}。"),
    )
}

pub(super) fn status(guard: &Guard, policy: &Policy, session: &SessionView) -> Response {
    let words = Words(guard.language(policy));
    let loops = loops(session);
    let next = if clean::can_hide(guard, policy, session) {
        words.pick(" Next: /unloop clean.", "下一步：/unloop clean。")
    } else if session.lost.is_empty() {
        ""
    } else {
        words.pick(" Cut text: /unloop show.", "查看被截断的内容：/unloop show。")
    };
    let count = words.pick(format!(" Loops: {}.", loops.len()), format!("循环：{} 个。", loops.len()));
    let mut text = vec![state(guard, policy) + &count + next];

    let mut by_age: Vec<_> = loops.iter().enumerate().collect();
    by_age.sort_by_key(|(_, (_, record))| Reverse(record.start));
    by_age.truncate(LOOPS_LISTED);
    by_age.sort_by_key(|&(position, _)| position);
    if loops.len() > LOOPS_LISTED {
        text.push(words.pick(format!("The latest {LOOPS_LISTED}:"), format!("最近的 {LOOPS_LISTED} 个：")));
    }
    let mut agent = None;
    for (_, (subagent, record)) in by_age {
        if let Some(id) = subagent.filter(|_| *subagent != agent) {
            let id = one_line(id, EXCERPT_UNITS);
            text.push(words.pick(format!("Subagent {id}:"), format!("子代理 {id}：")));
        }
        agent = *subagent;
        text.extend(describe(record, words, session.now));
    }
    if loops.len() > 1 {
        let mut totals = LoopTotals::default();
        loops.iter().for_each(|(_, record)| totals.add(record));
        text.push(words.headline(&totals));
        let colon = words.pick(": ", "：");
        text.extend(words.facts(&totals, 0).into_iter().map(|(label, fact)| format!("{label}{colon}{fact}")));
    }
    Response::saying(text)
}

/// The session's own loops, oldest first, then those of each subagent.
fn loops<'a>(session: &'a SessionView) -> Vec<(Option<&'a str>, LoopRecord)> {
    let own = session.loops.iter().filter(|(subagent, _)| subagent.is_none());
    let journalled_since = own.map(|(_, update)| update.state.id).min().unwrap_or(u64::MAX);
    let older = traces::loops(session, journalled_since).into_iter().map(|record| (None, record));
    let journalled = session.loops.iter().map(|(subagent, update)| (subagent.as_deref(), update.into()));
    let mut loops: Vec<_> = older.chain(journalled).collect();
    loops.sort_by_key(|(subagent, record)| (*subagent, record.start));
    loops
}

fn describe(record: &LoopRecord, words: Words, now: u64) -> [String; 2] {
    let (kind, ending) = (words.kind(record.kind), words.ending(record.ending));
    let (ago, cost) = (words.duration(now.saturating_sub(record.start)), words.cost_of(record));
    let what =
        one_line(if record.excerpt.is_empty() { &record.summary } else { &record.excerpt }, EXCERPT_UNITS);
    let (verb, actions) = if record.would.any() {
        (words.pick("would do", "本会采取"), words.actions(record.would))
    } else {
        (words.pick("did", "已采取"), words.actions(record.did))
    };
    words.pick(
        [
            format!("- {kind}, {ago} ago, {ending}: \"{what}\""),
            format!("  {cost}; the guard {verb}: {actions}"),
        ],
        [format!("- {kind}，{ago}前，{ending}：“{what}”"), format!("  {cost}；{verb}：{actions}")],
    )
}
