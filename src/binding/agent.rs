//! One agent's guard. Times are milliseconds since 1970.

use napi::bindgen_prelude::Utf16String;
use napi_derive::napi;

use super::engine::Engine;
use super::fault;
use super::objects::{Answer, InputMessage, Notice, ReplyMessage, Report, ToolCall};
use crate::detect::text::Channel;
use crate::guard::{Earlier, Guard, Input};
use crate::incident::Incident;
use crate::slash::{self, Session, Tally, Visible};

/// The part of a reply that a delta belongs to.
#[napi]
pub enum StreamChannel {
    /// Its reasoning.
    Reasoning,
    /// Its text.
    Text,
    /// The arguments of its calls.
    Arguments,
}

/// The guard of one agent.
#[napi]
pub struct AgentGuard {
    inner: Guard,
    session: String,
    tally: Tally,
}

#[napi]
impl AgentGuard {
    /// A guard for the session with this id.
    #[napi(constructor, catch_unwind)]
    pub fn new(session: String) -> Self {
        fault::point("AgentGuard");
        Self { inner: Guard::default(), session, tally: Tally::default() }
    }

    /// Whether to call `recall` now.
    #[napi(catch_unwind)]
    pub fn asks_for_history(&mut self) -> bool {
        fault::point("asksForHistory");
        self.inner.asks_for_history()
    }

    /// Notes that a message has taken the place of others, as in a compaction.
    #[napi(catch_unwind)]
    pub fn history_rewritten(&mut self) {
        fault::point("historyRewritten");
        self.inner.history_rewritten();
    }

    /// Takes all that the model sees.
    #[napi(catch_unwind)]
    pub fn recall(
        &mut self,
        engine: &Engine,
        inputs: Vec<InputMessage>,
        replies: Vec<ReplyMessage>,
        now: f64,
    ) -> Option<Report> {
        fault::point("recall");
        let inputs: Vec<_> = inputs.iter().map(|input| (input.source(), input.blocks.concat())).collect();
        let inputs = inputs.iter().map(|(source, text)| Earlier::Input(source, text));
        let history = inputs.chain(replies.iter().map(|message| Earlier::Reply(message.reply())));
        let incident = self.inner.recall(&engine.policy, history);
        self.report(engine, incident, now)
    }

    /// Notes that tool results have been pruned from the model's view.
    #[napi(catch_unwind)]
    pub fn results_forgotten(&mut self) {
        fault::point("resultsForgotten");
        self.inner.results_forgotten();
    }

    /// Takes a message in the user's role. Its notice, if any, comes from `takeNotice`.
    #[napi(catch_unwind)]
    pub fn input(&mut self, engine: &Engine, message: InputMessage, now: f64) -> Option<Report> {
        fault::point("input");
        let input = Input { id: &message.id, source: &message.source(), blocks: &message.blocks };
        let incident = self.inner.input(&engine.policy, &input, now as u64);
        self.report(engine, incident, now)
    }

    /// The notice about text that the step now starting is to carry.
    #[napi(catch_unwind)]
    pub fn take_notice(&mut self, engine: &Engine, has_input: bool) -> Option<Notice> {
        fault::point("takeNotice");
        self.inner.take_notice(&engine.policy, has_input).as_ref().map(Notice::from)
    }

    /// A request is about to go out. A report means that the turn is to end instead.
    #[napi(catch_unwind)]
    pub fn request(&mut self, engine: &Engine, now: f64) -> Option<Report> {
        fault::point("request");
        let incident = self.inner.request(&engine.policy);
        self.report(engine, incident, now)
    }

    /// Takes the next piece of the reply. A report means a cut or a stop.
    #[napi(catch_unwind)]
    pub fn stream(
        &mut self,
        engine: &Engine,
        channel: StreamChannel,
        text: Utf16String,
        now: f64,
    ) -> Option<Report> {
        fault::point("stream");
        let channel = match channel {
            StreamChannel::Reasoning => Channel::Reasoning,
            StreamChannel::Text => Channel::Text,
            StreamChannel::Arguments => Channel::Arguments,
        };
        let incident = self.inner.stream(&engine.policy, channel, &text);
        self.report(engine, incident, now)
    }

    /// Takes a committed reply. Its notice, if any, comes from `takeNotice`.
    #[napi(catch_unwind)]
    pub fn reply(&mut self, engine: &Engine, message: ReplyMessage, now: f64) -> Option<Report> {
        fault::point("reply");
        let incident = self.inner.reply(&engine.policy, &message.reply());
        self.report(engine, incident, now)
    }

    /// A call is about to run. A report means a refusal.
    #[napi(catch_unwind)]
    pub fn before_call(&mut self, engine: &Engine, call: ToolCall, now: f64) -> Option<Report> {
        fault::point("beforeCall");
        let call = Guard::read_call(&engine.policy, &call.name, &call.arguments)?;
        let incident = self.inner.before_call(&engine.policy, &call, now as u64);
        self.report(engine, incident, now)
    }

    /// A call has returned. A report means a notice to go with its result.
    #[napi(catch_unwind)]
    pub fn after_call(
        &mut self,
        engine: &Engine,
        call: ToolCall,
        result: String,
        is_error: bool,
        now: f64,
    ) -> Option<Report> {
        fault::point("afterCall");
        let call = Guard::read_call(&engine.policy, &call.name, &call.arguments)?;
        let incident = self.inner.after_call(&engine.policy, &call, &result, is_error, now as u64);
        self.report(engine, incident, now)
    }

    /// Runs `/unloop` with the words in `input`. `replies` are those that the model sees.
    #[napi(catch_unwind)]
    pub fn command(
        &mut self,
        engine: &Engine,
        input: String,
        replies: Vec<ReplyMessage>,
        is_running: bool,
    ) -> Answer {
        fault::point("command");
        let replies: Vec<_> =
            replies.iter().filter_map(|m| Some(Visible { seq: m.seq?, reply: m.reply() })).collect();
        let session = Session { tally: &self.tally, replies: &replies, is_running };
        slash::run(&mut self.inner, &engine.policy, &session, &input).into()
    }

    /// The decisions since the last call of this method, when `debug` is on.
    #[napi(catch_unwind)]
    pub fn take_trace(&mut self) -> Vec<String> {
        fault::point("takeTrace");
        self.inner.take_trace()
    }

    /// Frees the guard's memory now: the garbage collector cannot see it, and so is in no hurry.
    #[napi(catch_unwind)]
    pub fn release(&mut self) {
        fault::point("release");
        (self.inner, self.tally) = Default::default();
    }

    fn report(&mut self, engine: &Engine, incident: Option<Incident>, now: f64) -> Option<Report> {
        let incident = incident?;
        self.tally.add(&incident);
        Some(engine.publish(&self.session, &incident, now as u64))
    }
}
