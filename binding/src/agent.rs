//! One agent's guard. Times are milliseconds since 1970.

use napi_derive::napi;

use crate::engine::Engine;
use crate::fault;
use crate::objects::{Delivery, InputMessage, Notice, QueueChange, ReplyMessage, Report};
use crate::record::SessionRecord;
use dsh_unloop::guard::{Guard, Input, Splice, TurnEnd, Verdict};
use dsh_unloop::host::resume_command;
use dsh_unloop::notice::Reader;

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

    /// Notes that `message` has taken the place of others, as in a compaction.
    #[napi(catch_unwind)]
    pub fn history_rewritten(&mut self, engine: &Engine, message: InputMessage) {
        fault::point("historyRewritten");
        self.inner.history_rewritten(&message.source());
        self.record_loops(engine);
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

    /// Follows a change to the host's queues.
    #[napi(catch_unwind)]
    pub fn queue_changed(&mut self, change: QueueChange) {
        fault::point("queueChanged");
        self.inner.queue_changed(&Splice {
            target: change.target,
            start: change.start as usize,
            removed: change.removed_count.unwrap_or_default() as usize,
            inserted: change.inserted.iter().map(|message| (message.id.clone(), message.source())).collect(),
        });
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

    /// A turn is over, for a reason of this `kind` and, if it failed, with this `code`.
    #[napi(catch_unwind)]
    pub fn turn_ended(&mut self, engine: &Engine, kind: String, code: Option<String>) {
        fault::point("turnEnded");
        self.inner.turn_ended(&engine.policy, TurnEnd::of(&kind, code.as_deref()));
        self.record_loops(engine);
    }

    /// Takes one of the `courseEvents`.
    #[napi(catch_unwind)]
    pub fn course(&mut self, event: String, operation: Option<String>) {
        fault::point("course");
        self.inner.course(&event, operation.as_deref());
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
