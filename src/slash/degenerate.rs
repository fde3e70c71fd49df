//! Finds the replies in a session's history that looped.

use super::{Logged, salvage};
use crate::Policy;
use crate::detect::text::{Channel, HistoryLines, Leeway, StreamDetector, lines};
use crate::guard::{Guard, Occasion, Reply};
use crate::notice::LOOP_QUOTE_UNITS;
use crate::quote::{one_line, one_line_utf16};

/// A reply that looped.
pub(super) struct Degenerate<'a> {
    pub(super) seq: u32,
    pub(super) reply: Reply<'a>,
    /// What it repeats.
    pub(super) sample: String,
    /// What is sound in its reasoning and in its text.
    pub(super) sound: [Vec<u16>; 2],
}

pub(super) fn degenerate<'a>(guard: &Guard, policy: &Policy, history: &[Logged<'a>]) -> Vec<Degenerate<'a>> {
    let (mut occasion, mut all) = (Occasion::default(), HistoryLines::default());
    let replies: Vec<_> = history
        .iter()
        .filter_map(|logged| Some((logged.seq, occasion.follow(guard, logged.message)?)))
        .collect();
    replies.iter().for_each(|(_, (reply, then))| then.count(reply, &mut all));
    let polluting =
        all.polluted(policy.config.context_line_repeat_threshold as usize).map(|found| found.line);

    // What a part repeats, and what is sound in it.
    let judge = |channel, part: &[u16], leeway: Leeway| {
        if let Some(runaway) = StreamDetector::new(channel, leeway).push(part) {
            return Some((one_line(&runaway.sample, LOOP_QUOTE_UNITS), salvage::around(part, &runaway)));
        }
        let fills =
            |line: &&Vec<u16>| lines(part).filter(|other| other == *line).count() * 2 > lines(part).count();
        let dense = Reply { text: part, ..Reply::default() }.dense(policy, &leeway.wanted);
        let line = dense.map(|dense| dense.line).or_else(|| polluting.as_ref().filter(fills).cloned());
        let line = line.filter(|_| leeway.cuts == 0)?;
        let sound = salvage::without_repeats(part, &line);
        Some((one_line_utf16(&line, LOOP_QUOTE_UNITS), sound))
    };
    let found = replies.into_iter().filter_map(|(seq, (reply, then))| {
        // A history does not show which retry it was, so it gets the room of the last.
        let cuts = if then.is_retry { policy.config.cut_retries.max(1) } else { 0 };
        let leeway = Leeway { wanted: then.wanted, cuts, ..guard.leeway(policy) };
        let parts = [(Channel::Reasoning, reply.reasoning), (Channel::Text, reply.text)];
        let judged = parts.map(|(channel, part)| judge(channel, part, leeway).ok_or(part));
        let sample = judged.iter().flatten().next()?.0.clone();
        let sound = judged.map(|part| part.map_or_else(<[u16]>::to_vec, |(_, sound)| sound));
        Some(Degenerate { seq, reply, sample, sound })
    });
    found.collect()
}
