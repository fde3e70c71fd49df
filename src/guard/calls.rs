//! What the guard does about tool calls.

use std::collections::VecDeque;

use super::{Guard, Verdict};
use crate::Policy;
use crate::config::Mode;
use crate::detect::calls::{Call, CallDetector, Judgement, Novelty, ToolKind};
use crate::detect::rounds::Yield;
use crate::host::tools;
use crate::incident::Action;
use crate::notice::Finding;

/// The host runs ten calls at once, and code mode a few more.
const RUNNING_KEPT: usize = 64;

/// Who made a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    /// The model, in its reply.
    Model,
    /// A program that the model is running, as in code mode.
    Program,
}

#[derive(Debug, Default)]
pub(super) struct Calls {
    pub(super) detector: CallDetector,
    /// The identity and start of each call that has not returned.
    running: VecDeque<(u64, u64)>,
    /// The steps with a refusal since the last progress. The model has yet to see that of the current one.
    refusals: u32,
    step_has_refusal: bool,
}

impl Calls {
    pub(super) fn start_step(&mut self) {
        self.detector.start_step();
        self.running.clear();
        self.step_has_refusal = false;
    }

    /// Gives back the chances that refusals have used.
    pub(super) fn forgive(&mut self) {
        self.refusals = 0;
    }
}

impl Guard {
    /// Reads a call, unless it is not tracked. `arguments` is JSON text, well-formed or not.
    pub fn read_call(policy: &Policy, name: &str, arguments: &str) -> Option<Call> {
        policy.tool(name).map(|tool| Call::new(&tool, arguments)).filter(|call| !policy.exempts(call))
    }

    /// A call is about to run. Returns its refusal; a refused call needs no [`after_call`](Self::after_call).
    pub fn before_call(&mut self, policy: &Policy, call: &Call, caller: Caller, now: u64) -> Option<Verdict> {
        self.now = now;
        if call.kind == ToolKind::Delegate {
            self.subagents.handed_over();
        }
        // A refusal would throw inside the program and change its result.
        if caller == Caller::Program {
            return None;
        }
        let calls = &mut self.counts.calls;
        let running = calls.running.iter().filter(|(identity, _)| *identity == call.identity).count() as u32;
        let may_refuse = policy.config.mode == Mode::Deny && !self.is_off;
        let spent = may_refuse.then(|| calls.detector.spent(&policy.config, call, running, now)).flatten();
        let Some(found) = spent else {
            if calls.running.len() == RUNNING_KEPT {
                calls.running.pop_front();
            }
            calls.running.push_back((call.identity, now));
            return None;
        };
        calls.refusals += u32::from(!std::mem::replace(&mut calls.step_has_refusal, true));
        if calls.refusals >= policy.config.stop_after {
            self.counts.stop = Some(Finding::Calls(found.clone()));
        }
        self.note(policy, || {
            format!("call {}: refused, since nothing has changed since its last runs", call.label())
        });
        Some(self.raise(policy, Finding::Calls(found), Action::Deny))
    }

    /// A call has returned `result`. May raise one notice a step.
    pub fn after_call(
        &mut self,
        policy: &Policy,
        call: &Call,
        caller: Caller,
        result: &str,
        is_error: bool,
        now: u64,
    ) -> Option<Verdict> {
        self.now = now;
        if caller == Caller::Model {
            self.history.occasion.read(result);
            self.context_grew(result);
        }
        if self.is_off || tools::is_own_refusal(result, is_error) || caller == Caller::Program {
            return None;
        }
        if call.kind == ToolKind::Question && !is_error && tools::is_answered(result) {
            self.start_task(result);
            self.note(policy, || format!("call {}: a person's answer restarts the counts", call.label()));
            return None;
        }
        let calls = &mut self.counts.calls;
        let position = calls.running.iter().position(|(identity, _)| *identity == call.identity);
        let started = position.and_then(|at| calls.running.remove(at)).map_or(now, |(_, started)| started);
        let judged = calls.detector.add(&policy.config, call, tools::answer(result, is_error), started, now);
        if judged.novelty.is_progress() {
            calls.forgive();
            self.counts.replies.restart_count();
            (self.counts.stop, self.pause) = (None, None);
            self.made_progress();
        }
        self.counts.rounds.call_returned(yield_of(&judged), call);
        self.note(policy, || format!("call {}: {}", call.label(), evidence(&judged)));
        self.pause = judged.pause.or(self.pause.take());
        let found = judged.ongoing?;
        if judged.is_out_of_chances && policy.stops() {
            self.counts.stop = Some(Finding::Calls(found.clone()));
        }
        let folds =
            judged.is_unheeded && !judged.adds_something && policy.stops() && self.counts.stop.is_none();
        let action = if folds { Action::Fold } else { Action::Notice };
        if !judged.is_due {
            self.goes_on(policy, &Finding::Calls(found));
            return None;
        }
        Some(self.raise(policy, Finding::Calls(found), action))
    }

    /// Tool results have been pruned from the model's view, so reading them again is no loop.
    pub fn results_forgotten(&mut self) {
        self.counts.calls.detector.ledger.results_forgotten();
    }
}

fn evidence(Judgement { novelty, runs, level, .. }: &Judgement) -> String {
    let worth = match novelty {
        Novelty::New => return "a new result".into(),
        Novelty::Action => return "a new action".into(),
        Novelty::Neutral => return "asked for, excused, or the next item of a list".into(),
        Novelty::Creeping | Novelty::Drifting => "only a number or a name is new",
        Novelty::Slight => "reasonable, but it learns nothing",
        Novelty::Similar | Novelty::Reworded => "little is new",
        Novelty::Stale => "nothing is new",
    };
    format!("{worth}; run {runs} with no progress; calls since the last progress weigh {level:.1}")
}

/// What a call brings to its round.
fn yield_of(judged: &Judgement) -> Yield {
    match judged.novelty {
        novelty if novelty.is_progress() => Yield::Progress,
        _ if judged.is_activity => Yield::Excused,
        _ => Yield::Nothing,
    }
}
