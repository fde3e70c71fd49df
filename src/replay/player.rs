//! One guard under one policy, called in the order in which the live plugin calls it.

use super::findings::context::RecentCalls;
use super::findings::{Findings, Grounds, ReplyDetails};
use super::format::event::Replaced;
use super::format::field::Reason;
use super::format::output::{Output, Position};
use super::format::returned::Returned;
use super::running::Running;
use super::surface::Surface;
use super::{Context, Setup};
use crate::account::{Cost, Task};
use crate::detect::text::explain;
use crate::guard::{Caller, Guard, Input, Verdict};
use crate::host::usage::{Usage, tokens_in};
use crate::host::{Origin, Source, tools};
use crate::incident::{Action, Incident, Kind};
use crate::{NAME, Policy};

/// What became of a request.
#[derive(Debug)]
pub(super) enum Fate<'a> {
    Committed,
    /// The live guard failed it: a cut, or with no output a stop, with this message.
    Dropped(&'a str),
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
    pub(super) running: Running,
    pub(super) findings: Findings,
}

impl<'a> Player<'a> {
    pub(super) fn new(setup: &'a Setup, index: usize, task: &Task) -> Self {
        Self {
            policy: &setup.policies[index],
            guard: Guard::replaying(task.parent.clone()),
            surface: Surface::default(),
            has_input: false,
            is_retrying: false,
            running: Running::default(),
            findings: Findings::new(setup, index),
        }
    }

    pub(super) fn input(&mut self, input: &Input<impl AsRef<str>>, at: Position) {
        self.recall(at);
        self.has_input = true;
        let texts = || input.blocks.iter().map(AsRef::as_ref);
        self.surface.add_input(at.seq, input.source, &texts().collect::<Vec<_>>().join("\n"));
        if let (Origin::Person, Some(calls)) = (input.source.origin(), &mut self.findings.recent_calls) {
            *calls = RecentCalls::default();
        }
        let verdict = self.guard.input(self.policy, input, at.time);
        self.raise(verdict, at, None, |_, _, incident| {
            let blocks: Vec<Vec<u16>> = texts().map(|text| text.encode_utf16().collect()).collect();
            Context::quoted(blocks.iter().map(Vec::as_slice), incident)
        });
    }

    /// A step, or a retry, began at `time`, after `idle_ms` in which nothing happened. The log first shows it `at`
    /// its reply.
    pub(super) fn request(&mut self, time: u64, idle_ms: u64, at: Position) {
        self.recall(at);
        let has_input = std::mem::take(&mut self.has_input);
        let wait = self.guard.before_step(self.policy, time);
        // A wait leaves nothing in the log but the gap. Clocks differ a little.
        if let Some(wait) = wait.as_ref().filter(|wait| wait.wait_ms.is_some_and(|ms| idle_ms > ms - ms / 8))
        {
            self.guard.saw(wait);
        }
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

    /// The answer to a request, which ended `at` this event. Returns what it cost.
    pub(super) fn answer(
        &mut self,
        output: &Output,
        fate: &Fate,
        usage: Option<Usage>,
        at: Position,
    ) -> Cost {
        let would_drop = self.stream(output, fate, usage);
        self.is_retrying = !matches!(fate, Fate::Committed);
        match (fate, usage.and_then(Usage::total)) {
            (Fate::Committed, _) => self.guard.usage(usage.unwrap_or_default(), output.parts(), at.time),
            (Fate::Dropped(_), _) if output.streamed() == 0 => self.guard.spend(Cost::default(), at.time),
            // No provider got to report on it: this is the live guard's estimate.
            (Fate::Dropped(_), Some(tokens)) => {
                self.guard.expect_prompt(tokens - usage.map_or(0, |usage| usage.output_tokens.into()));
                self.guard.spend(Cost { requests: 1, tokens, estimated_tokens: tokens }, at.time)
            }
            (Fate::Lost, _) if would_drop.is_none() => {}
            _ => _ = self.guard.cut_usage(output.parts()),
        }
        match fate {
            Fate::Committed => {
                let reply = output.reply();
                if would_drop != Some(true) && !self.guard.is_off() {
                    self.surface.add_reply(at.seq, &reply);
                }
                let verdict = self.guard.reply(self.policy, &reply, at.time);
                self.raise(verdict, at, None, |_, _, incident| {
                    Context::quoted([reply.text, reply.reasoning].into_iter(), incident)
                });
            }
            Fate::Dropped(message) if output.streamed() > 0 && would_drop.is_none() => {
                let summary = Kind::opening(message).map_or("", |(_, summary)| summary);
                let cut = Incident::bare(Kind::RunawayStream, Action::Cut, summary);
                self.guard.saw_early_cut(&Incident { excerpt: output.ending(), ..cut }, at.time);
            }
            Fate::Dropped(_) | Fate::Lost => {}
        }
        self.guard.latest_cost()
    }

    /// Streams `output` up to a verdict. If there is one, tells whether it would have been acted on.
    fn stream(&mut self, output: &Output, fate: &Fate, usage: Option<Usage>) -> Option<bool> {
        // What follows a stop is counted whole, and a live cut falls only a few deltas after its verdict.
        let is_past_stop = self.guard.tally().is_some_and(|tally| tally.would.stops > 0);
        let is_saving = !(is_past_stop || matches!(fate, Fate::Dropped(_)));
        let (leeway, mut read) = (self.guard.leeway(self.policy), [0; 3]);
        let (verdict, at) = output.pieces().find_map(|(piece, at)| {
            let verdict = self.guard.stream_piece(self.policy, piece, at.time);
            let offset = verdict.as_ref().and_then(|verdict| verdict.span).map(|span| span.offset);
            let read = &mut read[piece.channel as usize];
            *read = offset.unwrap_or(*read + piece.units.len());
            Some((verdict?, at))
        })?;
        let (span, acted) = (verdict.span?, verdict.acted);
        let pieces = output.channel(span.channel);
        let text = || pieces.iter().flat_map(|piece| piece.units).copied().collect::<Vec<_>>();
        let grounds = self.findings.explains().then(|| explain(&pieces, leeway)).flatten();
        let after_cut = output.streamed().saturating_sub(read.iter().sum());
        let details = ReplyDetails { after_cut, grounds: grounds.map(Grounds::Reply) };
        self.raise(Some(verdict), at, Some(details), |_, _, _| Context::at(&text(), span.onset));
        if let Some(tally) = self.guard.tally().filter(|_| is_saving) {
            let recorded =
                usage.filter(|usage| usage.total().is_some()).map(|usage| usage.output_tokens.into());
            let all: u64 = recorded.unwrap_or_else(|| output.parts().into_iter().map(tokens_in).sum());
            let tokens = all * after_cut as u64 / output.streamed() as u64;
            tally.would_save += Cost { requests: 0, tokens, estimated_tokens: tokens };
        }
        Some(acted)
    }

    pub(super) fn call(&mut self, id: &str, name: &str, arguments: &str, caller: Caller, at: Position) {
        let call = Guard::read_call(self.policy, name, arguments);
        let refusal =
            call.as_ref().and_then(|call| self.guard.before_call(self.policy, call, caller, at.time));
        let identity = call.as_ref().map(|call| call.identity);
        self.running.start(id, call.filter(|_| refusal.is_none()).map(|call| (call, caller)));
        self.raise(refusal, at, None, |_, calls, incident| calls.around_onset(incident.kind, identity));
    }

    pub(super) fn result(&mut self, result: &Returned, at: Position) {
        if tools::is_own_refusal(&result.text, result.is_error) {
            self.guard.saw(&Incident::bare(Kind::RepeatedCall, Action::Deny, ""));
        }
        let Some((call, caller)) = self.running.finish(&result.call_id) else { return };
        if caller == Caller::Model {
            self.surface.add_result(at.seq, &result.text);
            self.findings.recent_calls.iter_mut().for_each(|calls| calls.add(&call, &result.text));
        }
        let verdict =
            self.guard.after_call(self.policy, &call, caller, &result.text, result.is_error, at.time);
        self.raise(verdict, at, None, |_, calls, incident| {
            calls.around_onset(incident.kind, Some(call.identity))
        });
        self.findings.last_call = Some(call);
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

    /// Returns the kind of the live guard's stop, if that is what has newly ended the turn.
    pub(super) fn turn_ended(&mut self, reason: &Reason, at: Position) -> Option<Kind> {
        self.step_ended();
        let stop = reason.live_guard_said().filter(|_| !self.guard.is_stopped()).map(|message| {
            self.guard.saw_stop(self.policy, Kind::opening(message).map(|(kind, _)| kind), at.time)
        });
        self.guard.turn_ended(self.policy, reason.turn_end());
        self.findings.follow(&mut self.guard);
        stop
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
        self.findings.seal();
        self.guard = Guard::replaying(self.guard.parent().map(Into::into));
        (self.running, self.is_retrying) = Default::default();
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
