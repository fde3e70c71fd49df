//! `/unloop` alone: the guard's state, and the session's loops.

use std::cmp::Reverse;

use super::{Response, SessionView, clean};
use crate::Policy;
use crate::account::{Loop, Pieces, Totals, Words};
use crate::config::Mode;
use crate::guard::{Earlier, Guard};
use crate::host::Origin;
use crate::incident::{Action, Incident, Kind};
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
        words.pick(" What was taken out: /unloop show.", "查看被截断或折叠的内容：/unloop show。")
    };
    let totals: Totals = loops.iter().map(|(_, record)| record).collect();
    let count =
        words.pick(format!(" Loops: {}.", totals.proper()), format!("循环：{} 个。", totals.proper()));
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
        text.push(words.headline(&totals));
        let colon = words.pick(": ", "：");
        text.extend(words.facts(&totals, 0).into_iter().map(|(label, fact)| format!("{label}{colon}{fact}")));
    }
    Response::saying(text)
}

/// The session's own loops, oldest first, then those of each subagent.
fn loops<'a>(session: &'a SessionView) -> Vec<(Option<&'a str>, Loop)> {
    let own = session.loops.iter().filter(|(subagent, _)| subagent.is_none());
    let older = unrecorded(session, own.map(|(_, record)| record.id).min().unwrap_or(u64::MAX));
    let recorded = session.loops.iter().map(|(subagent, record)| (subagent.as_deref(), record.clone()));
    let mut loops: Vec<_> = older.into_iter().map(|record| (None, record)).chain(recorded).collect();
    loops.sort_by_key(|(subagent, record)| (*subagent, record.id));
    loops
}

/// The loops that left their notices and stops in the session before the time `until`.
fn unrecorded(session: &SessionView, until: u64) -> Vec<Loop> {
    let inputs = session.inputs.iter().filter_map(|logged| match logged.message {
        Earlier::Input(source, _) => Some((logged.time, Ok(source))),
        _ => None,
    });
    let stops = session.stops.iter().map(|&(time, message)| (time, Err(message)));
    let mut traces: Vec<_> = inputs.chain(stops).filter(|&(time, _)| time < until).collect();
    traces.sort_by_key(|&(time, _)| time);
    let (mut pieces, mut is_stopped) = (Pieces::default(), false);
    for (time, trace) in traces {
        let incident = match trace {
            Ok(source) if matches!(source.origin(), Origin::Person | Origin::Trigger) => {
                is_stopped = false;
                pieces.interrupt();
                None
            }
            Ok(source) => Incident::shown_by(source, false),
            Err(_) if std::mem::replace(&mut is_stopped, true) => None,
            Err(message) => {
                let kind = Kind::opening(message).map(|(kind, _)| kind).or(pieces.open_kind());
                Some(Incident::bare(kind.unwrap_or(Kind::OverBudget), Action::Stop, ""))
            }
        };
        incident.inspect(|incident| pieces.add(time, incident, true, None));
    }
    pieces.loops
}

fn describe(record: &Loop, words: Words, now: u64) -> [String; 2] {
    let (kind, ending) = (words.kind(record.kind), words.ending(record.ending));
    let (ago, cost) = (words.duration(now.saturating_sub(record.start)), words.cost_of(record));
    let what =
        one_line(if record.excerpt.is_empty() { &record.summary } else { &record.excerpt }, EXCERPT_UNITS);
    let what =
        if what.is_empty() { what } else { words.pick(format!(": \"{what}\""), format!("：“{what}”")) };
    let (verb, actions) = if record.tally.would.any() {
        (words.pick("would do", "本会采取"), words.actions(record.tally.would))
    } else {
        (words.pick("did", "已采取"), words.actions(record.tally.did))
    };
    words.pick(
        [
            format!("- {kind}, {ago} ago, {ending}{what}"),
            format!("  cost: {cost}; the guard {verb}: {actions}"),
        ],
        [format!("- {kind}，{ago}前，{ending}{what}"), format!("  开销：{cost}；{verb}：{actions}")],
    )
}
