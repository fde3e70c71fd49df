//! `/unloop`.

use napi_derive::napi;

use crate::agent::AgentGuard;
use crate::engine::Engine;
use crate::fault;
use crate::history::{SessionEdit, SessionLog};
use dsh_unloop::account::join_echoes;
use dsh_unloop::replay::{Past, Transcript};
use dsh_unloop::slash::{self, SessionView};

/// What `/unloop` answers.
#[napi(object, object_from_js = false)]
pub struct CommandAnswer {
    /// For the person.
    pub text: String,
    /// Whether the command was refused.
    pub is_error: bool,
    /// What to hide.
    pub hide: Vec<SessionEdit>,
}

#[napi]
impl AgentGuard {
    /// Runs `/unloop` with the words in `input`.
    #[napi(catch_unwind)]
    pub fn command(
        &mut self,
        engine: &Engine,
        input: String,
        log: SessionLog,
        is_running: bool,
        now: f64,
    ) -> CommandAnswer {
        fault::point("command");
        let (transcript, past) = (Transcript::of(&log), Past::of(&log));
        let loops = self.record.loops(engine, self.inner.current_loop(), &past.marks());
        let loops = join_echoes(loops, |one, other| one.session == other.session).into_iter();
        let subagent = |session: String| Some(session).filter(|id| id != self.record.session());
        let session = SessionView {
            loops: loops.map(|filed| (subagent(filed.session), filed.record)).collect(),
            history: transcript.history(),
            passages: transcript.passages(),
            inputs: past.inputs(),
            stops: past.stops(),
            lost: past.lost(),
            is_running,
            now: now as u64,
        };
        let slash::Response { text, is_error, hide } =
            slash::run(&mut self.inner, &engine.policy, &session, &input);
        self.record_loops(engine);
        CommandAnswer { text, is_error, hide: hide.into_iter().map(Into::into).collect() }
    }
}
