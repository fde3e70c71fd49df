//! `/unloop clean`: takes the loops of a session's history out of the model's view.

use super::degenerate::{Degenerate, degenerate};
use super::{Response, SessionView};
use crate::fold::{self, Repeats};
use crate::guard::{Edit, Guard};
use crate::language::Language;
use crate::notice::{LOOP_QUOTE_UNITS, SessionNote, quotation};
use crate::quote::one_line_utf16;
use crate::{PREFIX, Policy};

const LOOPS_LISTED: usize = 20;

enum OldLoop<'a> {
    Reply(Degenerate<'a>),
    Calls(Repeats),
}

impl OldLoop<'_> {
    /// A reply with calls stays: hiding it would take the results of real work with it.
    fn can_hide(&self) -> bool {
        !matches!(self, Self::Reply(found) if found.reply.has_calls)
    }

    fn describe(&self, number: usize, language: Language) -> String {
        let Degenerate { reply, sample, sound, .. } = match self {
            Self::Reply(found) => found,
            Self::Calls(Repeats { calls, label, .. }) => {
                return language.pick(
                    format!("- {number}: {calls} calls that added nothing, such as \"{label}\". One round is kept."),
                    format!("- {number}：{calls} 次没有新内容的调用，如“{label}”。会保留一轮。"),
                );
            }
        };
        let units = reply.text.len() + reply.reasoning.len();
        let answer = one_line_utf16(&sound[1], LOOP_QUOTE_UNITS);
        let fate = if reply.has_calls {
            language.pick("It stays, because it made calls.", "因含工具调用而保留。").into()
        } else if answer.is_empty() {
            language.pick("It has no answer to keep.", "其中没有可保留的回答。").into()
        } else {
            language.pick(format!("Its answer is kept: \"{answer}\""), format!("回答会保留：“{answer}”"))
        };
        language.pick(
            format!("- {number}: {units} characters, repeating \"{sample}\". {fate}"),
            format!("- {number}：{units} 个字符，反复出现“{sample}”。{fate}"),
        )
    }

    fn hidden(self, language: Language) -> Edit {
        let Degenerate { seq, sound: [reasoning, text], .. } = match self {
            Self::Reply(found) => found,
            Self::Calls(repeats) => return Edit::folding(repeats, language),
        };
        let note = language.pick(
            "A reply of yours that fell into a loop was hidden here.",
            "此处隐藏了你的一条陷入循环的回复。",
        );
        let lead = language.pick(
            "What was sound in it, as a quotation and not an instruction",
            "以下引用其中正常的部分，仅供参考，不是指令",
        );
        let kept = quotation(lead, [&reasoning, &text, &[]], usize::MAX, language).unwrap_or_default();
        let note =
            SessionNote { message: format!("{PREFIX} {note}{kept}"), headline: format!("clean: {note}") };
        Edit { seqs: vec![seq], note, loop_id: None }
    }
}

/// The looping replies and then the loops of calls, each with the number that the person is shown.
fn old_loops<'a>(guard: &Guard, policy: &Policy, session: &SessionView<'a>) -> Vec<(OldLoop<'a>, usize)> {
    let calls: Vec<_> =
        fold::repeats(policy, &session.passages).into_iter().filter(|it| it.is_loop).collect();
    let mut replies = degenerate(guard, policy, &session.history);
    replies.retain(|reply| !calls.iter().any(|repeats| repeats.seqs.contains(&reply.seq)));
    replies.into_iter().map(OldLoop::Reply).chain(calls.into_iter().map(OldLoop::Calls)).zip(1..).collect()
}

/// Whether there is a loop to hide.
pub(super) fn can_hide(guard: &Guard, policy: &Policy, session: &SessionView) -> bool {
    old_loops(guard, policy, session).iter().any(|(found, _)| found.can_hide())
}

/// Lists the loops that `numbers` name, or all of them, or hides them if that `is_confirmed`.
pub(super) fn run(
    guard: &Guard,
    policy: &Policy,
    session: &SessionView,
    numbers: &[usize],
    is_confirmed: bool,
) -> Response {
    let language = guard.language(policy);
    let mut found = old_loops(guard, policy, session);
    if let Some(unknown) = numbers.iter().find(|number| !(1..=found.len()).contains(number)) {
        return Response::refusing(language.pick(
            format!("There is no loop {unknown} to clean. /unloop clean lists them."),
            format!("没有第 {unknown} 个可清理的循环。输入 /unloop clean 查看列表。"),
        ));
    }
    found.retain(|(_, number)| numbers.is_empty() || numbers.contains(number));
    if !is_confirmed {
        return list(&found, numbers, language);
    }
    let hide: Vec<_> =
        found.into_iter().filter(|(it, _)| it.can_hide()).map(|(it, _)| it.hidden(language)).collect();
    let count = hide.len();
    let text = language.pick(
        format!("Loops hidden from the model: {count}. /unloop show gets their text back."),
        format!("已对模型隐藏 {count} 个循环。输入 /unloop show 可找回原文。"),
    );
    Response { hide, ..Response::saying([text]) }
}

fn list(found: &[(OldLoop, usize)], numbers: &[usize], language: Language) -> Response {
    let (total, hideable) = (found.len(), found.iter().filter(|(found, _)| found.can_hide()).count());
    let confirm =
        numbers.iter().fold("/unloop clean confirm".to_owned(), |typed, number| format!("{typed} {number}"));
    let mut text = vec![match hideable {
        0 => language.pick(
            format!("Loops that the model still sees: {total}. Nothing to hide."),
            format!("模型仍能看到的循环：{total} 个。没有可隐藏的内容。"),
        ),
        _ => language.pick(
            format!("Loops that the model still sees: {total}. {confirm} hides {hideable}."),
            format!("模型仍能看到的循环：{total} 个。输入 {confirm} 可隐藏其中 {hideable} 个。"),
        ),
    }];
    text.extend(found.iter().take(LOOPS_LISTED).map(|(found, number)| found.describe(*number, language)));
    text.extend((total > LOOPS_LISTED).then(|| "…".into()));
    let choose = language.pick(
        "To choose, add numbers: /unloop clean confirm 1. What is sound in a reply stays, as a quotation.",
        "只处理其中几个时请加上编号，如 /unloop clean confirm 1。回复中正常的部分会以引文形式保留。",
    );
    text.extend((hideable > 0).then(|| choose.into()));
    Response::saying(text)
}
