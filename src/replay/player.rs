//! One guard under one policy, called in the order in which the live plugin calls it.

use super::context::is_about_calls;
use super::event::Replaced;
use super::evidence::Grounds;
use super::findings::{Findings, ReplyDetails};
use super::output::{Output, Position};
use super::recent_calls::RecentCalls;
use super::returned::Returned;
use super::running::Running;
use super::surface::Surface;
use super::usage::Usage;
use super::{Context, SessionInfo, Setup};
use crate::NAME;
use crate::config::Policy;
use crate::detect::text::explain;
use crate::guard::{Caller, Guard, Input, TurnEnd, Verdict};
use crate::host::{Origin, Source};
use crate::incident::{Incident, Kind};
use crate::loops::Cost;

/// What became of a request.
#[derive(Debug)]
pub(super) enum Fate {
    Committed,
    /// The live guard failed it: a cut, or with no output a stop.
    Dropped(Incident),
    /// It broke off for any other reason.
    Lost,
}

#[derive(Debug)]
pub(super) struct Player<'a> {
    policy: &'a Policy,
    pub(super) guard: Guard,
    surface: Surface,
    has_input: bool,
    /// Whether the step's last request failed. The host asks plugins for nothing before it tries again.
    is_retrying: bool,
    /// The label of the call that returned last.
    last_call: String,
    pub(super) running: Running,
    pub(super) findings: Findings,
}

impl<'a> Player<'a> {
    pub(super) fn new(setup: &'a Setup, index: usize, session: &SessionInfo) -> Self {
        Self {
            policy: &setup.policies[index],
            guard: Guard::new(session.parent.clone()),
            surface: Surface::default(),
            has_input: false,
            is_retrying: false,
            last_call: String::new(),
            running: Running::default(),
            findings: Findings::new(setup, index),
        }
    }

    pub(super) fn input(&mut self, input: &Input<impl AsRef<str>>, at: Position) {
        self.recall(at);
        self.has_input = true;
        let texts = || input.blocks.iter().map(AsRef::as_ref);
        self.surface.add_input(at.seq, input.source, &texts().collect::<String>());
        if let (Origin::Person, Some(calls)) = (input.source.origin(), &mut self.findings.recent_calls) {
            *calls = RecentCalls::default();
        }
        let verdict = self.guard.input(self.policy, input, at.time);
        self.raise(verdict, at, None, |_, _, incident| {
            let blocks: Vec<Vec<u16>> = texts().map(|text| text.encode_utf16().collect()).collect();
            Context::quoted(blocks.iter().map(Vec::as_slice), incident)
        });
    }

    /// A step, or a retry, began at `time`. The log first shows it `at` its reply.
    pub(super) fn request(&mut self, time: u64, at: Position) {
        self.recall(at);
        self.findings.loops.move_on();
        let has_input = std::mem::take(&mut self.has_input);
        let wait = self.guard.pause(self.policy, time);
        self.raise(wait, at, None, Context::leading_to);
        let notice = (!self.is_retrying).then(|| self.guard.take_notice(self.policy, has_input)).flatten();
        // The log lacks the notice that would have kept this incident to once a session.
        if let Some(notice) = notice.filter(|notice| notice.kind == Kind::PollutedHistory) {
            let source = Source { kind: NAME.into(), summary: Some(notice.headline()), ..Source::default() };
            self.surface.add_input(at.seq, &source, "");
        }
        let stop = self.guard.request(self.policy, time).filter(|stop| !stop.is_echo);
        self.raise(stop, at, None, Context::leading_to);
    }

    /// The answer to a request, which ended `at` this event.
    pub(super) fn answer(&mut self, output: &Output, fate: &Fate, usage: Usage, at: Position) {
        let would_drop = self.stream(output, fate, usage);
        let Usage { tokens, is_estimate, headroom, .. } = usage;
        let is_stop = matches!(fate, Fate::Dropped(_)) && output.streamed() == 0;
        self.is_retrying = !matches!(fate, Fate::Committed);
        let cost = Cost {
            requests: u64::from(!is_stop),
            tokens,
            estimated_tokens: if is_estimate { tokens } else { 0 },
        };
        self.guard.spend(cost, at.time);
        if !self.is_retrying {
            self.guard.expect_prompt(tokens);
        }
        match fate {
            Fate::Committed => {
                self.findings.loops.committed();
                let reply = output.reply();
                if would_drop != Some(true) {
                    self.surface.add_reply(at.seq, &reply);
                }
                let verdict = self.guard.reply(self.policy, &reply, at.time);
                self.raise(verdict, at, None, |_, _, incident| {
                    Context::quoted([reply.text, reply.reasoning].into_iter(), incident)
                });
            }
            Fate::Dropped(cut) if !is_stop => {
                if would_drop.is_none() {
                    self.witness(cut, at);
                }
                self.findings.loops.dropped(headroom, would_drop.is_some());
            }
            Fate::Dropped(_) | Fate::Lost => {}
        }
    }

    /// Streams `output` up to a verdict. If there is one, tells whether it would have been acted on.
    fn stream(&mut self, output: &Output, fate: &Fate, usage: Usage) -> Option<bool> {
        let (leeway, mut read) = (self.guard.leeway(self.policy), [0; 3]);
        let (verdict, at) = output.pieces().find_map(|(channel, units, at)| {
            let verdict = self.guard.stream(self.policy, channel, units, at.time);
            let offset = verdict.as_ref().and_then(|verdict| verdict.span).map(|span| span.offset);
            read[channel as usize] = offset.unwrap_or(read[channel as usize] + units.len());
            Some((verdict?, at))
        })?;
        let (span, acted) = (verdict.span?, verdict.acted);
        let text = || output.channel(span.channel);
        let grounds = self.findings.explains().then(|| explain(&text(), span.channel, leeway)).flatten();
        let after_cut = output.streamed().saturating_sub(read.iter().sum());
        // What follows a stop is counted whole, and a live cut falls only a few deltas after its verdict.
        let is_saving = !(self.findings.loops.is_past_stop() || matches!(fate, Fate::Dropped(_)));
        let details = ReplyDetails { after_cut, grounds: grounds.map(Grounds::Reply) };
        self.raise(Some(verdict), at, Some(details), |_, _, _| Context::at(&text(), span.onset));
        if is_saving {
            self.findings
                .loops
                .ran_past_cut(usage.output_tokens * after_cut as u64 / output.streamed() as u64);
        }
        Some(acted)
    }

    pub(super) fn call(&mut self, id: &str, name: &str, arguments: &str, caller: Caller, at: Position) {
        let call = Guard::read_call(self.policy, name, arguments);
        let refusal =
            call.as_ref().and_then(|call| self.guard.before_call(self.policy, call, caller, at.time));
        let identity = call.as_ref().map(|call| call.identity);
        self.running.start(id, call.filter(|_| refusal.is_none()).map(|call| (call, caller)));
        self.raise(refusal, at, None, |_, calls, incident| Context::of_calls(calls, incident, identity));
    }

    pub(super) fn result(&mut self, result: &Returned, at: Position) {
        let Some((call, caller)) = self.running.finish(&result.call_id) else { return };
        if caller == Caller::Model {
            self.surface.add_result(at.seq, &result.text);
            self.findings.recent_calls.iter_mut().for_each(|calls| calls.add(&call, &result.text));
        }
        let verdict =
            self.guard.after_call(self.policy, &call, caller, &result.text, result.is_error, at.time);
        self.raise(verdict, at, None, |_, calls, incident| {
            Context::of_calls(calls, incident, Some(call.identity))
        });
        self.last_call = call.label;
    }

    /// The live guard sent a notice, refused a call or ended the turn.
    pub(super) fn live_guard_did(&mut self, incident: &Incident, at: Position) {
        if self.guard.is_stopped() {
            return;
        }
        self.findings.follow(&mut self.guard);
        if !self.findings.loops.did(incident.action) {
            let excerpt = if is_about_calls(incident.kind) { self.last_call.clone() } else { String::new() };
            self.witness(&Incident { excerpt, ..incident.clone() }, at);
            self.findings.loops.did(incident.action);
        }
    }

    /// The plugin closed the step with an empty reply, to let a message in.
    pub(super) fn gave_way(&mut self, at: Position) {
        self.is_retrying = false;
        let verdict = self.guard.reply(self.policy, &Output::default().reply(), at.time);
        self.raise(verdict, at, None, Context::leading_to);
    }

    pub(super) fn step_ended(&mut self) {
        self.is_retrying = false;
    }

    pub(super) fn turn_ended(&mut self, how: TurnEnd) {
        self.step_ended();
        self.guard.turn_ended(self.policy, how);
        self.findings.follow(&mut self.guard);
    }

    pub(super) fn results_pruned(&mut self, replaced: Replaced, at: Position) {
        self.surface.replace(at.seq, replaced);
        self.guard.results_forgotten();
    }

    pub(super) fn history_rewritten(&mut self, replaced: Replaced, source: &Source, at: Position) {
        self.surface.replace(at.seq, replaced);
        self.guard.history_rewritten(source);
    }

    /// The log is over, or another process has taken the session up with a guard of its own.
    pub(super) fn process_ended(&mut self) {
        self.guard.session_ended();
        self.findings.follow(&mut self.guard);
        self.findings.loops.move_on();
        self.guard = Guard::new(self.guard.parent().map(Into::into));
        (self.running, self.is_retrying) = Default::default();
    }

    /// Opens a loop that only the live guard found.
    fn witness(&mut self, incident: &Incident, at: Position) {
        self.guard.witnessed(incident, at.time);
        self.findings.follow_open_loop(&mut self.guard);
    }

    fn recall(&mut self, at: Position) {
        if !self.is_retrying && self.guard.asks_for_history() {
            let verdict = self.guard.recall(self.policy, self.surface.history(), at.time);
            self.raise(verdict, at, None, Context::leading_to);
        }
    }

    fn raise(
        &mut self,
        verdict: Option<Verdict>,
        at: Position,
        reply: Option<ReplyDetails>,
        context: impl FnOnce(&Surface, &RecentCalls, &Incident) -> Context,
    ) {
        let Some(verdict) = verdict else { return self.findings.follow(&mut self.guard) };
        self.findings.add(&mut self.guard, verdict, at, reply, |calls, incident| Context {
            prompt: self.surface.prompt(),
            ..context(&self.surface, calls, incident)
        });
    }
}
