//! Finds the stretches of a history that can leave the model's view, because their calls added nothing.
//!
//! It needs no more than the history, so a loop that ran before the guard was there is found in the same way.

use rustc_hash::FxHashSet;

use crate::Policy;
use crate::detect::calls::{CallDetector, ToolKind};
use crate::guard::{Guard, Occasion};
use crate::host::{Origin, Source, tools};
use crate::incident::Kind;

/// How many other steps may lie between the round that stays and the repeats.
const NEARBY_STEPS: usize = 8;

/// A call and what it returned.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields are the host's")]
pub struct Exchange {
    pub name: String,
    pub arguments: String,
    pub result: String,
    pub is_error: bool,
}

/// What a part of the history holds.
#[derive(Clone, Debug)]
pub enum Content {
    /// A message in the user's role, with its text.
    Input(Source, String),
    /// A reply whose calls have all returned, with their results.
    Step(Vec<Exchange>),
    /// The notice that stands for this many calls.
    Folded(usize),
    /// Anything else.
    Other,
}

/// A part of the history that stays or goes as a whole.
#[derive(Clone, Debug)]
pub struct Passage {
    /// Its events in the session log.
    pub seqs: Vec<u32>,
    /// What it holds.
    pub content: Content,
}

/// Passages in a row that one notice can take the place of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repeats {
    /// Their events, in order.
    pub seqs: Vec<u32>,
    /// The calls that they hold or stand for.
    pub calls: usize,
    /// The last of those calls, as notices name it.
    pub label: String,
    /// Whether they are enough for a loop, and not all folded yet.
    pub is_loop: bool,
    /// Whether no step and no person's message follows.
    pub is_latest: bool,
}

enum Standing {
    Stays,
    /// It goes if the steps around it do.
    Aside,
    Repeat,
}

struct Judged<'a> {
    passage: &'a Passage,
    standing: Standing,
    /// For a step: the identity of its calls, and the label of the last.
    step: Option<(u64, String)>,
}

/// The loops in `history`, oldest first, and the repeats that end it, however few.
pub fn repeats(policy: &Policy, history: &[Passage]) -> Vec<Repeats> {
    let judged = judge(policy, history);
    let (mut found, mut end) = (Vec::new(), 0);
    while let Some(start) = (end..judged.len()).find(|&at| matches!(judged[at].standing, Standing::Repeat)) {
        end = (start..judged.len())
            .find(|&at| matches!(judged[at].standing, Standing::Stays))
            .unwrap_or(judged.len());
        let run = &judged[start + first_round(&judged[..start], &judged[start..end])..end];
        let label = run.iter().rev().find_map(|it| Some(it.step.as_ref()?.1.clone()));
        let calls: usize = run.iter().map(|it| it.passage.calls()).sum();
        let is_latest = !history[end..].iter().any(|it| it.calls() > 0 || it.starts_task());
        let is_loop = label.is_some() && calls + 1 >= policy.config.call_warn_count as usize;
        if is_loop || is_latest && calls > 0 {
            let seqs = run.iter().flat_map(|it| &it.passage.seqs).copied().collect();
            found.push(Repeats { seqs, calls, label: label.unwrap_or_default(), is_loop, is_latest });
        }
    }
    found
}

/// How many passages at the start of `run` stay, so that what it repeats is in view just `before` the fold.
fn first_round(before: &[Judged], run: &[Judged]) -> usize {
    if let Some(earlier_fold) = run.iter().position(|it| matches!(it.passage.content, Content::Folded(_))) {
        return earlier_fold;
    }
    let identity = |it: &Judged| it.step.as_ref().map(|(identity, _)| *identity);
    let mut distinct = FxHashSet::default();
    let mut recurring: FxHashSet<u64> =
        run.iter().filter_map(identity).filter(|&it| !distinct.insert(it)).collect();
    for shown in before.iter().rev().filter_map(identity).take(distinct.len() + NEARBY_STEPS) {
        recurring.remove(&shown);
    }
    run.iter().take_while(|it| identity(it).is_some_and(|it| recurring.remove(&it))).count()
}

fn judge<'a>(policy: &Policy, history: &'a [Passage]) -> Vec<Judged<'a>> {
    let (mut detector, mut occasion) = (CallDetector::default(), Occasion::default());
    let judged = history.iter().enumerate().map(|(at, passage)| {
        if passage.starts_task() {
            detector = std::mem::take(&mut detector).for_next_task();
        }
        if let Content::Input(source, text) = &passage.content {
            occasion.hear(source.origin(), text);
            occasion.brief(&mut detector, source.origin(), text);
        }
        let (standing, step) = match &passage.content {
            Content::Step(exchanges) => judge_step(policy, &mut detector, exchanges),
            Content::Folded(_) => (Standing::Repeat, None),
            Content::Input(source, _) if is_aside(source, &history[at + 1..]) => (Standing::Aside, None),
            Content::Input(..) | Content::Other => (Standing::Stays, None),
        };
        Judged { passage, standing, step }
    });
    judged.collect()
}

fn judge_step(
    policy: &Policy,
    detector: &mut CallDetector,
    exchanges: &[Exchange],
) -> (Standing, Option<(u64, String)>) {
    let (mut adds_something, mut identity, mut label) = (false, 0, String::new());
    detector.start_step();
    for Exchange { name, arguments, result, is_error } in exchanges {
        let Some(call) = Guard::read_call(policy, name, arguments) else { return (Standing::Stays, None) };
        let answer = tools::answer(result, *is_error);
        adds_something |= call.kind == ToolKind::Question
            || !tools::is_own_refusal(result, *is_error)
                && detector.add(&policy.config, &call, answer, 0, 0).adds_something;
        (identity, label) = (call.identity.wrapping_add(identity), call.label());
    }
    (if adds_something { Standing::Stays } else { Standing::Repeat }, Some((identity, label)))
}

/// Whether a message from `source` only warns of the repeats, or is outdated by a `later` one.
fn is_aside(source: &Source, later: &[Passage]) -> bool {
    let is_same_sender =
        |it: &Passage| matches!(&it.content, Content::Input(other, _) if other.name() == source.name());
    match source.origin() {
        Origin::Guard => [Kind::RepeatedCall, Kind::CallCycle, Kind::StalledCalls, Kind::RepeatedOutput]
            .iter()
            .any(|kind| kind.detail_in(source).is_some()),
        Origin::Snapshot => source.form.as_deref() != Some("snapshot") || later.iter().any(is_same_sender),
        _ => false,
    }
}

impl Passage {
    /// Whether it is a message from a person, a schedule or a webhook.
    pub fn starts_task(&self) -> bool {
        let Content::Input(source, _) = &self.content else { return false };
        matches!(source.origin(), Origin::Person | Origin::Trigger)
    }

    fn calls(&self) -> usize {
        match &self.content {
            Content::Step(exchanges) => exchanges.len(),
            Content::Folded(calls) => *calls,
            Content::Input(..) | Content::Other => 0,
        }
    }
}
