//! One agent's guard. Times are milliseconds since 1970.

use napi_derive::napi;

use crate::engine::Engine;
use crate::fault;
use crate::objects::{Delivery, Notice, ReplyMessage, Report};
use crate::record::SessionRecord;
use dsh_unloop::guard::{Guard, Verdict};
use dsh_unloop::host::resume_command;
use dsh_unloop::notice::Reader;
use dsh_unloop::replay::take_event;

/// The guard of one agent.
#[napi]
pub struct AgentGuard {
    /// Boxed, since napi hashes the address of this object by its low bits, which large objects share.
    pub(super) inner: Box<Guard>,
    pub(super) record: SessionRecord,
}

#[napi]
impl AgentGuard {
    /// A guard for the session with this id. A subagent's names its parent's session too.
    #[napi(constructor, catch_unwind)]
    pub fn new(session: String, parent: Option<String>) -> Self {
        fault::point("AgentGuard");
        Self { inner: Guard::new(parent.clone()).into(), record: SessionRecord::new(session, parent) }
    }

    /// Makes this agent spend from the budgets of `parent`.
    #[napi(catch_unwind)]
    pub fn work_for(&mut self, parent: &AgentGuard) {
        fault::point("workFor");
        self.inner.work_for(&parent.inner);
    }

    /// Words this agent's stops for a script that runs it in this `profile` and `folder`.
    #[napi(catch_unwind)]
    pub fn run_headless(&mut self, profile: String, folder: String, log_version: u32) {
        fault::point("runHeadless");
        let session = self.record.session().to_owned();
        let resume = resume_command(&profile, &session, &folder, log_version.into());
        self.inner.report_to(Reader::Script { session, resume });
    }

    /// What to tell this agent, now that the subagent with this session id and guard has been stopped.
    #[napi(catch_unwind)]
    pub fn subagent_stopped(&self, engine: &Engine, id: String, subagent: &AgentGuard) -> Option<Notice> {
        fault::point("subagentStopped");
        self.inner.subagent_stopped(&engine.policy, &id, &subagent.inner).map(Notice::from)
    }

    /// Takes an event of the session as JSON: one of `LIVE_EVENTS`, or one that takes the place of others. The notice
    /// that a message draws, if any, comes from `takeNotice`.
    #[napi(catch_unwind)]
    pub fn event(&mut self, engine: &Engine, line: String, now: f64) -> napi::Result<Option<Report>> {
        fault::point("event");
        let verdict = take_event(&mut self.inner, &engine.policy, &line, now as u64);
        Ok(self.report(engine, verdict.map_err(|error| napi::Error::from_reason(error.to_string()))?))
    }

    /// The ids of the queued messages that end a pause, or that go before the retry of a cut reply.
    #[napi(catch_unwind)]
    pub fn urgent_messages(&self) -> Vec<String> {
        fault::point("urgentMessages");
        self.inner.urgent_messages()
    }

    /// A step is starting. A report with `waitMs` means a pause.
    #[napi(catch_unwind)]
    pub fn pause(&mut self, engine: &Engine, now: f64) -> Option<Report> {
        fault::point("pause");
        let verdict = self.inner.before_step(&engine.policy, now as u64);
        let report = self.report(engine, verdict)?;
        self.record.wait = report.wait_ms.and(report.entry.clone());
        Some(report)
    }

    /// The notice about text that the step now starting is to carry.
    #[napi(catch_unwind)]
    pub fn take_notice(&mut self, engine: &Engine, has_input: bool) -> Option<Delivery> {
        fault::point("takeNotice");
        self.record.wait = None;
        let verdict = self.inner.take_notice(&engine.policy, has_input);
        self.record_loops(engine);
        let verdict = verdict?;
        Some(Delivery {
            notice: Notice::from(&verdict),
            news: verdict.is_first.then(|| self.record.line(&verdict)),
        })
    }

    /// Takes a committed reply. Its notice, if any, comes from `takeNotice`.
    #[napi(catch_unwind)]
    pub fn reply(&mut self, engine: &Engine, message: ReplyMessage, now: f64) -> Option<Report> {
        fault::point("reply");
        let verdict = self.inner.reply(&engine.policy, &message.reply(), now as u64);
        self.report(engine, verdict)
    }

    /// This session's loops, oldest first, as JSON. `marks` are as in `CommandContext`.
    #[napi(catch_unwind)]
    pub fn loops(&self, engine: &Engine, marks: Vec<f64>) -> String {
        fault::point("loops");
        self.record.own_loops(engine, self.inner.current_loop(), &marks)
    }

    /// The journal entry of the wait that is under way, as JSON.
    #[napi(getter, catch_unwind)]
    pub fn wait(&self) -> Option<String> {
        fault::point("wait");
        self.record.wait.clone()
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
        (self.inner, self.record) = Default::default();
    }

    pub(super) fn report(&mut self, engine: &Engine, verdict: Option<Verdict>) -> Option<Report> {
        let report = verdict.map(|verdict| self.record.report(engine, &verdict));
        self.record_loops(engine);
        report
    }

    pub(super) fn record_loops(&mut self, engine: &Engine) {
        for update in self.inner.take_loop_updates() {
            self.record.update(engine, update);
        }
    }
}
