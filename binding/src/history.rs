//! A session's log, and what is done with it: reading the history again, and folding.

use napi::bindgen_prelude::Function;
use napi_derive::napi;

use crate::agent::AgentGuard;
use crate::engine::Engine;
use crate::fault;
use crate::objects::{Notice, Report};
use dsh_unloop::guard::Edit;
use dsh_unloop::replay::{OpenLog, Transcript};

/// The log of an open session, with each event as JSON.
#[napi(object, object_to_js = false)]
pub struct SessionLog<'a> {
    /// The messages that the model sees, in order.
    pub shown: Function<'a, (), Vec<String>>,
    /// The event with this `seq`.
    pub at: Function<'a, u32, Option<String>>,
    /// All events of these types, in order.
    pub of_types: Function<'a, Vec<String>, Vec<String>>,
}

/// A panic is reported as any other fault is.
impl OpenLog for SessionLog<'_> {
    fn shown(&self) -> Vec<String> {
        self.shown.call(()).expect("the history")
    }

    fn at(&self, seq: u32) -> Option<String> {
        self.at.call(seq).expect("an event")
    }

    fn of_types(&self, types: &[&str]) -> Vec<String> {
        self.of_types.call(types.iter().map(|&name| name.into()).collect()).expect("the events")
    }
}

/// A notice to write into the session.
#[napi(object, object_from_js = false)]
pub struct SessionEdit {
    /// The events whose place it takes. With none, it goes at the end.
    pub seqs: Vec<u32>,
    /// The notice.
    pub notice: Notice,
}

impl From<Edit> for SessionEdit {
    fn from(Edit { seqs, note, loop_id }: Edit) -> Self {
        Self { seqs, notice: Notice { loop_id: loop_id.map(|id| id.to_string()), ..note.into() } }
    }
}

#[napi]
impl AgentGuard {
    /// Reads all that the model sees, if that is due.
    #[napi(catch_unwind)]
    pub fn recall(&mut self, engine: &Engine, log: SessionLog, now: f64) -> Option<Report> {
        fault::point("recall");
        let transcript = self.inner.asks_for_history().then(|| Transcript::of(&log))?;
        let messages = transcript.history().into_iter().map(|logged| logged.message);
        let verdict = self.inner.recall(&engine.policy, messages, now as u64);
        self.report(engine, verdict)
    }

    /// What to write into the session for a fold or a stop that has been decided on.
    #[napi(catch_unwind)]
    pub fn fold(&mut self, engine: &Engine, log: SessionLog) -> Vec<SessionEdit> {
        fault::point("fold");
        let edits = self.inner.fold(&engine.policy, || Transcript::of(&log).passages());
        edits.into_iter().map(Into::into).collect()
    }
}
