//! One agent's guard. Times are milliseconds since 1970.

use napi::bindgen_prelude::Utf16String;
use napi_derive::napi;

use super::engine::Engine;
use super::fault;
use super::objects::{Answer, Delivery, InputMessage, Notice, ReplyMessage, Report, ToolCall};
use super::record::SessionRecord;
use crate::detect::text::Channel;
use crate::guard::{Earlier, Guard, Input, TurnEnd, Verdict};
use crate::incident::{Action, Incident};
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
    record: SessionRecord,
    tally: Tally,
    /// Kept for the parent, if this is a subagent.
    last_stop: Option<Incident>,
}

#[napi]
impl AgentGuard {
    /// A guard for the session with this id. A subagent's names its parent's session too.
    #[napi(constructor, catch_unwind)]
    pub fn new(session: String, parent: Option<String>) -> Self {
        fault::point("AgentGuard");
        Self {
            inner: Guard::default(),
            record: SessionRecord::new(session, parent),
            tally: Tally::default(),
            last_stop: None,
        }
    }

    /// Makes this agent spend from the budgets of `parent`.
    #[napi(catch_unwind)]
    pub fn work_for(&mut self, parent: &AgentGuard) {
        fault::point("workFor");
        self.inner.work_for(&parent.inner);
    }

    /// What to tell this agent, now that the subagent with this session id and guard has been stopped.
    #[napi(catch_unwind)]
    pub fn subagent_stopped(&self, engine: &Engine, id: String, subagent: &AgentGuard) -> Option<Notice> {
        fault::point("subagentStopped");
        self.inner.subagent_stopped(&engine.policy, &id, subagent.last_stop.as_ref()?).map(Notice::from)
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
        let verdict = self.inner.recall(&engine.policy, history, now as u64);
        self.report(engine, verdict)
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
        let verdict = self.inner.input(&engine.policy, &input, now as u64);
        self.report(engine, verdict)
    }

    /// The notice about text that the step now starting is to carry.
    #[napi(catch_unwind)]
    pub fn take_notice(&mut self, engine: &Engine, has_input: bool) -> Option<Delivery> {
        fault::point("takeNotice");
        let verdict = self.inner.take_notice(&engine.policy, has_input);
        self.record_loops(engine);
        let verdict = verdict?;
        Some(Delivery {
            notice: Notice::from(&verdict),
            news: verdict.is_first.then(|| self.record.line(&verdict)),
        })
    }

    /// A request is about to go out. A report means that the turn is to end instead.
    #[napi(catch_unwind)]
    pub fn request(&mut self, engine: &Engine, now: f64) -> Option<Report> {
        fault::point("request");
        let verdict = self.inner.request(&engine.policy, now as u64);
        self.report(engine, verdict)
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
        let verdict = self.inner.stream(&engine.policy, channel, &text, now as u64);
        self.report(engine, verdict)
    }

    /// Takes a committed reply. Its notice, if any, comes from `takeNotice`.
    #[napi(catch_unwind)]
    pub fn reply(&mut self, engine: &Engine, message: ReplyMessage, now: f64) -> Option<Report> {
        fault::point("reply");
        message.tokens.inspect(|&tokens| self.inner.usage(tokens as u64, now as u64));
        let verdict = self.inner.reply(&engine.policy, &message.reply(), now as u64);
        self.report(engine, verdict)
    }

    /// A call is about to run. A report means a refusal.
    #[napi(catch_unwind)]
    pub fn before_call(&mut self, engine: &Engine, call: ToolCall, now: f64) -> Option<Report> {
        fault::point("beforeCall");
        let (caller, call) = (call.caller(), Guard::read_call(&engine.policy, &call.name, &call.arguments)?);
        let verdict = self.inner.before_call(&engine.policy, &call, caller, now as u64);
        self.report(engine, verdict)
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
        let (caller, call) = (call.caller(), Guard::read_call(&engine.policy, &call.name, &call.arguments)?);
        let verdict = self.inner.after_call(&engine.policy, &call, caller, &result, is_error, now as u64);
        self.report(engine, verdict)
    }

    /// A turn is over, for a reason of this `kind` and, if it failed, with this `code`.
    #[napi(catch_unwind)]
    pub fn turn_ended(&mut self, engine: &Engine, kind: String, code: Option<String>) {
        fault::point("turnEnded");
        self.inner.turn_ended(&engine.policy, TurnEnd::of(&kind, code.as_deref()));
        self.record_loops(engine);
    }

    /// Between turns, the goal has changed by the host's `operation`.
    #[napi(catch_unwind)]
    pub fn goal_changed(&mut self, operation: String) {
        fault::point("goalChanged");
        self.inner.goal_changed(&operation);
    }

    /// This session's loops, oldest first, as JSON.
    #[napi(catch_unwind)]
    pub fn loops(&self, engine: &Engine) -> String {
        fault::point("loops");
        let all = self.record.loops(engine, self.inner.current_loop()).into_iter();
        let own: Vec<_> = all.filter(|(subagent, _)| subagent.is_none()).map(|(_, state)| state).collect();
        serde_json::json!(own).to_string()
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
    pub fn release(&mut self, engine: &Engine) {
        fault::point("release");
        self.inner.session_ended();
        self.record_loops(engine);
        (self.inner, self.record, self.tally) = Default::default();
    }

    fn report(&mut self, engine: &Engine, verdict: Option<Verdict>) -> Option<Report> {
        let report = verdict.map(|verdict| {
            self.tally.add(&verdict);
            let report = self.record.report(engine, &verdict);
            self.last_stop = (verdict.action == Action::Stop).then_some(verdict.incident);
            report
        });
        self.record_loops(engine);
        report
    }

    fn record_loops(&mut self, engine: &Engine) {
        for update in self.inner.take_loop_updates() {
            self.record.update(engine, update);
        }
    }
}
