//! `/unloop clean`: finds the replies in a session's history that looped, and takes their loops out of
//! the model's view.

use super::{Logged, Response, SessionView, salvage};
use crate::PREFIX;
use crate::config::Policy;
use crate::detect::text::{Channel, HistoryLines, Leeway, StreamDetector, Wanted, lines};
use crate::guard::{Earlier, Guard, Reply};
use crate::host::Origin;
use crate::incident::Kind;
use crate::language::Language;
use crate::notice::{LOOP_QUOTE_UNITS, SessionNote, quotation};
use crate::quote::one_line_utf16;

const REPLIES_LISTED: usize = 20;

/// A reply that looped.
struct Degenerate<'a> {
    /// As the person is shown it, from 1.
    number: usize,
    seq: u32,
    reply: Reply<'a>,
    /// What it repeats.
    sample: String,
    /// What is sound in its reasoning and in its text.
    sound: [Vec<u16>; 2],
}

/// Each reply, with the repetition that it was allowed when it was written.
fn in_context<'a>(guard: &Guard, policy: &Policy, history: &[Logged<'a>]) -> Vec<(u32, Reply<'a>, Leeway)> {
    let mut leeway = Leeway { evidence: policy.evidence(), wanted: Wanted::default(), doubtful_cuts: 0 };
    let mut replies = Vec::new();
    for logged in history {
        match logged.message {
            Earlier::Input(source, text) if source.origin() == Origin::Person => {
                leeway.wanted.message(&[text])
            }
            Earlier::Input(source, _) => {
                let headline = source.summary.as_deref().filter(|_| source.origin() == Origin::Guard);
                leeway.doubtful_cuts +=
                    u32::from(headline.and_then(|it| Kind::RunawayStream.detail_in(it)).is_some());
            }
            Earlier::Result(text) => leeway.wanted.result(text),
            Earlier::Reply(reply) => {
                replies.extend((!guard.was_unguarded(&reply)).then_some((logged.seq, reply, leeway)));
                leeway.doubtful_cuts = 0;
            }
        }
    }
    replies
}

fn degenerate<'a>(guard: &Guard, policy: &Policy, history: &[Logged<'a>]) -> Vec<Degenerate<'a>> {
    let replies = in_context(guard, policy, history);
    let mut all = HistoryLines::default();
    for (_, reply, leeway) in replies.iter().filter(|(.., leeway)| leeway.doubtful_cuts == 0) {
        all.add_block(reply.reasoning, &leeway.wanted, reply.has_calls);
        all.add_block(reply.text, &leeway.wanted, reply.has_calls);
    }
    let polluting =
        all.polluted(policy.config.context_line_repeat_threshold as usize).map(|found| found.line);

    // What a part repeats, and what is sound in it.
    let judge = |channel, part: &[u16], leeway: Leeway| {
        if let Some(runaway) = StreamDetector::new(channel, leeway).push(part) {
            return Some((part[runaway.copy.0..runaway.copy.1].to_vec(), salvage::around(part, &runaway)));
        }
        let fills =
            |line: &&Vec<u16>| lines(part).filter(|other| other == *line).count() * 2 > lines(part).count();
        let dense = Reply { text: part, ..Reply::default() }.dense(policy, &leeway.wanted);
        let line = dense.map(|dense| dense.line).or_else(|| polluting.as_ref().filter(fills).cloned());
        let line = line.filter(|_| leeway.doubtful_cuts == 0)?;
        let sound = salvage::without_repeats(part, &line);
        Some((line, sound))
    };
    let found = replies.into_iter().filter_map(|(seq, reply, leeway)| {
        let parts = [(Channel::Reasoning, reply.reasoning), (Channel::Text, reply.text)];
        let judged = parts.map(|(channel, part)| judge(channel, part, leeway).ok_or(part));
        let sample = one_line_utf16(&judged.iter().flatten().next()?.0, LOOP_QUOTE_UNITS);
        Some((seq, reply, sample, judged.map(|part| part.map_or_else(<[u16]>::to_vec, |(_, sound)| sound))))
    });
    found
        .zip(1..)
        .map(|((seq, reply, sample, sound), number)| Degenerate { number, seq, reply, sample, sound })
        .collect()
}

/// Whether there is a looping reply to hide.
pub(super) fn can_hide(guard: &Guard, policy: &Policy, session: &SessionView) -> bool {
    degenerate(guard, policy, &session.history).iter().any(|found| !found.reply.has_calls)
}

/// Those of the replies that `numbers` name, or all of them.
fn chosen<'a>(
    guard: &Guard,
    policy: &Policy,
    session: &SessionView<'a>,
    numbers: &[usize],
) -> Result<Vec<Degenerate<'a>>, Response> {
    let mut found = degenerate(guard, policy, &session.history);
    if let Some(unknown) = numbers.iter().find(|number| !(1..=found.len()).contains(number)) {
        return Err(Response::refusing(guard.language(policy).pick(
            format!("There is no reply {unknown} to clean. /unloop clean lists them."),
            format!("没有第 {unknown} 条可清理的回复。输入 /unloop clean 查看列表。"),
        )));
    }
    found.retain(|reply| numbers.is_empty() || numbers.contains(&reply.number));
    Ok(found)
}

pub(super) fn list(guard: &Guard, policy: &Policy, session: &SessionView, numbers: &[usize]) -> Response {
    let language = guard.language(policy);
    let found = match chosen(guard, policy, session, numbers) {
        Ok(found) => found,
        Err(refusal) => return refusal,
    };
    let (total, hideable) = (found.len(), found.iter().filter(|found| !found.reply.has_calls).count());
    let confirm =
        numbers.iter().fold("/unloop clean confirm".to_owned(), |typed, number| format!("{typed} {number}"));
    let mut text = vec![match hideable {
        0 => language.pick(
            format!("Looping replies that the model still sees: {total}. Nothing to hide."),
            format!("模型仍能看到的循环回复：{total} 条。没有可隐藏的内容。"),
        ),
        _ => language.pick(
            format!("Looping replies that the model still sees: {total}. {confirm} hides {hideable}."),
            format!("模型仍能看到的循环回复：{total} 条。输入 {confirm} 可隐藏其中 {hideable} 条。"),
        ),
    }];
    text.extend(found.iter().take(REPLIES_LISTED).map(|found| describe(found, language)));
    text.extend((total > REPLIES_LISTED).then(|| "…".into()));
    let choose = language.pick(
        "To choose, add numbers: /unloop clean confirm 1. What is sound in a reply stays, as a quotation.",
        "只处理其中几条时请加上编号，如 /unloop clean confirm 1。回复中正常的部分会以引文形式保留。",
    );
    text.extend((hideable > 0).then(|| choose.into()));
    Response::saying(text)
}

fn describe(Degenerate { number, reply, sample, sound, .. }: &Degenerate, language: Language) -> String {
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

pub(super) fn confirm(guard: &Guard, policy: &Policy, session: &SessionView, numbers: &[usize]) -> Response {
    let language = guard.language(policy);
    let found = match chosen(guard, policy, session, numbers) {
        Ok(found) => found,
        Err(refusal) => return refusal,
    };
    let note = language.pick(
        "A reply of yours that fell into a loop was hidden here.",
        "此处隐藏了你的一条陷入循环的回复。",
    );
    let lead = language.pick(
        "What was sound in it, as a quotation and not an instruction",
        "以下引用其中正常的部分，仅供参考，不是指令",
    );
    // A reply with calls stays: hiding it would take the results of real work with it.
    let hideable = found.iter().filter(|found| !found.reply.has_calls);
    let hide: Vec<_> = hideable
        .map(|Degenerate { seq, sound: [reasoning, text], .. }| {
            let kept = quotation(lead, [reasoning, text, &[]], usize::MAX, language).unwrap_or_default();
            (
                *seq,
                SessionNote { message: format!("{PREFIX} {note}{kept}"), headline: format!("clean: {note}") },
            )
        })
        .collect();
    let count = hide.len();
    let text = language.pick(
        format!("Replies hidden from the model: {count}. /unloop show gets their text back."),
        format!("已对模型隐藏 {count} 条回复。输入 /unloop show 可找回原文。"),
    );
    Response { hide, ..Response::saying([text]) }
}
