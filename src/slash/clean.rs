//! `/unloop clean`: finds the degenerate replies in a session's history, and hides them from the model.

use super::Answer;
use crate::PREFIX;
use crate::config::Policy;
use crate::detect::text::{Channel, HistoryLines, StreamDetector, lines};
use crate::guard::Reply;
use crate::notice::{LOOP_QUOTE_UNITS, Language};
use crate::quote::one_line_utf16;

const REPLIES_LISTED: usize = 20;

/// A reply that the model sees.
#[derive(Clone, Copy, Debug)]
pub struct Visible<'a> {
    /// Its event in the session log.
    pub seq: u32,
    /// Its content.
    pub reply: Reply<'a>,
}

/// A reply to hide, and the notice that takes its place.
#[derive(Debug)]
pub struct Hidden {
    /// Its event in the session log.
    pub seq: u32,
    /// The notice's text.
    pub message: String,
    /// The notice's summary.
    pub headline: String,
}

/// Each degenerate reply, with a sample of what it repeats.
fn degenerate<'a>(policy: &Policy, replies: &'a [Visible<'a>]) -> Vec<(&'a Visible<'a>, String)> {
    let parts = |reply: &Reply<'a>| [(Channel::Reasoning, reply.reasoning), (Channel::Text, reply.text)];
    let mut history = HistoryLines::default();
    replies.iter().flat_map(|visible| parts(&visible.reply)).for_each(|(_, part)| history.add(part));
    let pollution = history.polluted(policy.config.context_line_repeat_threshold as usize);

    let sample = |reply: &Reply<'a>| {
        let runaway = parts(reply).into_iter().find_map(|(channel, part)| {
            let verdict = StreamDetector::new(channel, policy.evidence()).push(part)?;
            Some(part[verdict.onset..verdict.offset].to_vec())
        });
        runaway.or_else(|| Some(reply.dense(policy, &Default::default())?.line)).or_else(|| {
            let polluting = &pollution.as_ref()?.line;
            let all = || parts(reply).into_iter().flat_map(|(_, part)| lines(part));
            (all().filter(|line| line == polluting).count() * 2 > all().count()).then(|| polluting.clone())
        })
    };
    replies
        .iter()
        .filter_map(|visible| Some((visible, one_line_utf16(&sample(&visible.reply)?, LOOP_QUOTE_UNITS))))
        .collect()
}

pub(super) fn list(policy: &Policy, language: Language, replies: &[Visible]) -> Answer {
    let found = degenerate(policy, replies);
    let (total, hideable) =
        (found.len(), found.iter().filter(|(visible, _)| !visible.reply.has_calls).count());
    let mut text = vec![language.pick(
        format!("Degenerate replies that the model still sees: {total}"),
        format!("模型仍能看到的退化回复：{total} 条"),
    )];
    text.extend(found.iter().take(REPLIES_LISTED).map(|(Visible { seq, reply }, sample)| {
        let units = reply.text.len() + reply.reasoning.len();
        let kept = if reply.has_calls {
            language.pick(", stays because it made calls", "，因含工具调用而保留")
        } else {
            ""
        };
        language.pick(
            format!("- event {seq}, {units} characters{kept}: \"{sample}\""),
            format!("- 事件 {seq}，{units} 个字符{kept}：“{sample}”"),
        )
    }));
    text.extend((total > REPLIES_LISTED).then(|| "- …".into()));
    text.extend((hideable > 0).then(|| {
        language.pick(
            format!("/unloop clean confirm hides {hideable} of them from the model. The log keeps them."),
            format!("输入 /unloop clean confirm 可对模型隐藏其中 {hideable} 条，日志中仍会保留。"),
        )
    }));
    Answer::saying(text.join("\n"))
}

pub(super) fn confirm(policy: &Policy, language: Language, replies: &[Visible]) -> Answer {
    let note = language
        .pick("A reply that only repeated itself was hidden here.", "此处隐藏了一条只在自我重复的回复。");
    // A reply with calls stays: hiding it would take the results of real work with it.
    let hide: Vec<_> = degenerate(policy, replies)
        .into_iter()
        .filter(|(visible, _)| !visible.reply.has_calls)
        .map(|(visible, _)| Hidden {
            seq: visible.seq,
            message: format!("{PREFIX} {note}"),
            headline: format!("clean: {note}"),
        })
        .collect();
    let count = hide.len();
    let text = language.pick(
        format!("Replies hidden from the model: {count}. The log keeps them."),
        format!("已对模型隐藏 {count} 条回复，日志中仍会保留。"),
    );
    Answer { hide, ..Answer::saying(text) }
}
