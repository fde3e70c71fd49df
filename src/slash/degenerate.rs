//! Finds the replies in a session's history that looped.

use super::{Logged, salvage};
use crate::config::Policy;
use crate::detect::text::{Channel, HistoryLines, Leeway, StreamDetector, Wanted, lines};
use crate::guard::{Earlier, Guard, Reply, announces_cut};
use crate::host::{Origin, objective_in};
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

/// Each reply, with the repetition that it was allowed when it was written.
fn in_context<'a>(guard: &Guard, policy: &Policy, history: &[Logged<'a>]) -> Vec<(u32, Reply<'a>, Leeway)> {
    let mut leeway = Leeway { wanted: Wanted::default(), cuts: 0, ..guard.leeway(policy) };
    let mut replies = Vec::new();
    for logged in history {
        match logged.message {
            Earlier::Input(source, text) => match guard.origin_of(source) {
                Origin::Person => leeway.wanted.message(&[text]),
                Origin::Goal => leeway.wanted.goal(&objective_in(text)),
                Origin::Guard => leeway.cuts += u32::from(announces_cut(source)),
                _ => {}
            },
            Earlier::Result(text) => leeway.wanted.result(text),
            Earlier::Reply(reply) => {
                replies.extend((!guard.was_unguarded(&reply)).then_some((logged.seq, reply, leeway)));
                leeway.cuts = 0;
            }
        }
    }
    replies
}

pub(super) fn degenerate<'a>(guard: &Guard, policy: &Policy, history: &[Logged<'a>]) -> Vec<Degenerate<'a>> {
    let replies = in_context(guard, policy, history);
    let mut all = HistoryLines::default();
    for (_, reply, leeway) in replies.iter().filter(|(.., leeway)| leeway.cuts == 0) {
        all.add_block(reply.reasoning, &leeway.wanted, reply.has_calls);
        all.add_block(reply.text, &leeway.wanted, reply.has_calls);
    }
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
    let found = replies.into_iter().filter_map(|(seq, reply, leeway)| {
        let parts = [(Channel::Reasoning, reply.reasoning), (Channel::Text, reply.text)];
        let judged = parts.map(|(channel, part)| judge(channel, part, leeway).ok_or(part));
        let sample = judged.iter().flatten().next()?.0.clone();
        let sound = judged.map(|part| part.map_or_else(<[u16]>::to_vec, |(_, sound)| sound));
        Some(Degenerate { seq, reply, sample, sound })
    });
    found.collect()
}
