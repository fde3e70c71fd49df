//! One guard under one policy, called in the order in which the live plugin calls it.

use std::collections::VecDeque;

use super::event::Replaced;
use super::output::{Output, Position};
use super::recent_calls::RecentCalls;
use super::returned::Returned;
use super::surface::Surface;
use super::{Context, Found, Setup};
use crate::NAME;
use crate::config::Policy;
use crate::detect::calls::Call;
use crate::guard::{Caller, Earlier, Guard, Input, Verdict};
use crate::host::{Origin, Source};
use crate::incident::{Incident, Kind};
use crate::notice::Language;

/// Far more than the host runs at once. A call that never returns is forgotten in the end.
const RUNNING_KEPT: usize = 1024;

#[derive(Debug)]
pub(super) struct Player<'a> {
    policy: &'a Policy,
    index: usize,
    guard: Guard,
    surface: Surface,
    has_input: bool,
    /// Calls by id until they return. One that is refused or not tracked is `None`.
    running: VecDeque<(String, Option<Call>)>,
    /// Present when incidents are wanted in context.
    recent_calls: Option<RecentCalls>,
    pub(super) found: Vec<Found>,
}

impl<'a> Player<'a> {
    pub(super) fn new(setup: &'a Setup, index: usize) -> Self {
        Self {
            policy: &setup.policies[index],
            index,
            guard: Guard::default(),
            surface: Surface::default(),
            has_input: false,
            running: VecDeque::new(),
            recent_calls: (setup.studied == Some(index)).then(RecentCalls::default),
            found: Vec::new(),
        }
    }

    pub(super) fn input(&mut self, input: &Input<impl AsRef<str>>, at: Position) {
        self.recall(at);
        self.has_input = true;
        let texts = || input.blocks.iter().map(AsRef::as_ref);
        self.surface.add_input(at.seq, input.source, texts().next().unwrap_or_default());
        if let (Origin::Person, Some(calls)) = (input.source.origin(), &mut self.recent_calls) {
            *calls = RecentCalls::default();
        }
        let incident = self.guard.input(self.policy, input, at.time);
        self.raise(incident, at, |_, incident| {
            let blocks: Vec<Vec<u16>> = texts().map(|text| text.encode_utf16().collect()).collect();
            Context::quoted(blocks.iter().map(Vec::as_slice), incident)
        });
    }

    /// A step, or a retry, begins.
    pub(super) fn request(&mut self, at: Position) {
        self.recall(at);
        let notice = self.guard.take_notice(self.policy, std::mem::take(&mut self.has_input));
        // The log lacks the notice that would have kept this incident to once a session.
        if let Some(notice) = notice.filter(|notice| notice.kind == Kind::PollutedHistory) {
            let summary = Some(notice.headline());
            self.surface.add_input(at.seq, &Source { kind: NAME.into(), summary, ..Source::default() }, "");
        }
        let stop = self.guard.request(self.policy, at.time);
        self.raise(stop, at, Self::recent);
    }

    /// The answer to a request. `committed` is where its message stands.
    pub(super) fn answer(&mut self, output: &Output, committed: Option<Position>) {
        let mut read = [0; 3];
        let verdict = output.pieces().find_map(|(channel, units, at)| {
            let incident = self.guard.stream(self.policy, channel, units, at.time);
            let offset = incident.as_ref().and_then(|incident| incident.span).map(|span| span.offset);
            read[channel as usize] = offset.unwrap_or(read[channel as usize] + units.len());
            Some((incident?, at))
        });
        let is_dropped = verdict.as_ref().is_some_and(|(verdict, _)| verdict.acted);
        if let Some((incident, at)) = verdict
            && let Some(span) = incident.span
            && let Some(found) =
                self.raise(Some(incident), at, |_, _| Context::at(&output.channel(span.channel), span.onset))
        {
            found.after_cut = Some(output.streamed().saturating_sub(read.iter().sum()));
        }
        let (Some(at), reply) = (committed, output.reply()) else { return };
        if !is_dropped {
            self.surface.add_reply(at.seq, &reply);
        }
        let incident = self.guard.reply(self.policy, &reply, at.time);
        self.raise(incident, at, |_, incident| {
            Context::quoted([reply.text, reply.reasoning].into_iter(), incident)
        });
    }

    pub(super) fn call(&mut self, id: &str, name: &str, arguments: &str, at: Position) {
        let call = Guard::read_call(self.policy, name, arguments);
        let refusal =
            call.as_ref().and_then(|call| self.guard.before_call(self.policy, call, Caller::Model, at.time));
        let identity = call.as_ref().map(|call| call.identity);
        if self.running.len() == RUNNING_KEPT {
            self.running.pop_front();
        }
        self.running.push_back((id.into(), call.filter(|_| refusal.is_none())));
        self.raise(refusal, at, |player, incident| player.calls(incident, identity));
    }

    pub(super) fn is_running(&self, id: &str) -> bool {
        self.running.iter().any(|(running, _)| running == id)
    }

    pub(super) fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    /// Takes a call off the running ones. Results come in the order of their calls, but ids may recur.
    pub(super) fn settle(&mut self, id: &str) -> Option<Call> {
        let latest = self.running.iter().rposition(|(running, _)| running == id);
        self.running.remove(if id.is_empty() { 0 } else { latest? })?.1
    }

    pub(super) fn result(&mut self, result: &Returned, at: Position) {
        let Some(call) = self.settle(&result.call_id) else { return };
        self.recent_calls.iter_mut().for_each(|calls| calls.add(&call, &result.text));
        let incident =
            self.guard.after_call(self.policy, &call, Caller::Model, &result.text, result.is_error, at.time);
        self.raise(incident, at, |player, incident| player.calls(incident, Some(call.identity)));
    }

    pub(super) fn results_pruned(&mut self, replaced: Replaced, at: Position) {
        self.surface.replace(at.seq, replaced);
        self.guard.results_forgotten();
    }

    pub(super) fn history_rewritten(&mut self, replaced: Replaced, at: Position) {
        self.surface.replace(at.seq, replaced);
        self.guard.history_rewritten();
    }

    /// Another process took the session up, with a guard of its own.
    pub(super) fn resumed(&mut self) {
        self.guard = Guard::default();
        self.running.clear();
    }

    pub(super) fn language(&self) -> Language {
        self.guard.language(self.policy)
    }

    fn recall(&mut self, at: Position) {
        if self.guard.asks_for_history() {
            let incident = self.guard.recall(self.policy, self.surface.history(), at.time);
            self.raise(incident, at, Self::recent);
        }
    }

    fn calls(&self, incident: &Incident, identity: Option<u64>) -> Context {
        self.recent_calls.as_ref().map(|calls| calls.context(incident.kind, identity)).unwrap_or_default()
    }

    /// The context of an incident that earlier events led to.
    fn recent(&self, incident: &Incident) -> Context {
        if matches!(incident.kind, Kind::RepeatedCall | Kind::CallCycle | Kind::StalledCalls) {
            return self.calls(incident, None);
        }
        let texts = self.surface.history().flat_map(|message| match message {
            Earlier::Reply(reply) => [reply.text, reply.reasoning],
            Earlier::Input(..) | Earlier::Result(_) => [&[][..]; 2],
        });
        Context::quoted(texts, incident)
    }

    fn raise(
        &mut self,
        verdict: Option<Verdict>,
        Position { seq, time }: Position,
        context: impl FnOnce(&Self, &Incident) -> Context,
    ) -> Option<&mut Found> {
        let incident = verdict?.incident;
        let context = self.recent_calls.is_some().then(|| {
            let prompt = self.surface.prompt().map(String::from);
            Box::new(Context { prompt, ..context(self, &incident) })
        });
        self.found.push(Found { policy: self.index, seq, time, incident, after_cut: None, context });
        self.found.last_mut()
    }
}
