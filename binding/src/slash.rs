//! `/unloop`.

use napi_derive::napi;

use crate::agent::AgentGuard;
use crate::engine::Engine;
use crate::fault;
use crate::fold::{HistoryPassage, SessionEdit};
use crate::history::SessionHistory;
use crate::objects::StreamedReply;
use dsh_unloop::account::join_echoes;
use dsh_unloop::slash::{self, Fate, Lost, SessionView};

/// A reply that the model does not see.
#[napi(object, object_to_js = false)]
pub struct LostReply {
    /// Why not.
    #[napi(ts_type = "'cut' | 'hidden' | 'folded'")]
    pub fate: String,
    /// Its content.
    pub streamed: StreamedReply,
}

/// What the command needs to know of the session.
#[napi(object, object_to_js = false)]
pub struct CommandContext {
    /// What the model sees.
    pub history: SessionHistory,
    /// The same, as whole steps.
    pub passages: Vec<HistoryPassage>,
    /// All messages in the user's role, those that a compaction has replaced too.
    pub inputs: SessionHistory,
    /// The turns that this plugin ended: when, and with what message.
    pub stops: Vec<(f64, String)>,
    /// The ids of the loops that its notices name, and the times of those stops.
    pub marks: Vec<f64>,
    /// Oldest first.
    pub lost: Vec<LostReply>,
    /// Whether a turn is running.
    pub is_running: bool,
}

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
        context: CommandContext,
        now: f64,
    ) -> CommandAnswer {
        fault::point("command");
        let (visible_inputs, all_inputs) = (context.history.inputs(), context.inputs.inputs());
        let lost = context.lost.iter().map(|LostReply { fate, streamed }| {
            let fate = match fate.as_str() {
                "cut" => Fate::Cut,
                "hidden" => Fate::Hidden,
                _ => Fate::Folded,
            };
            Lost { fate, parts: streamed.parts() }
        });
        let loops = self.record.loops(engine, self.inner.current_loop(), &context.marks);
        let loops = join_echoes(loops, |one, other| one.session == other.session).into_iter();
        let subagent = |session: String| Some(session).filter(|id| id != self.record.session());
        let session = SessionView {
            loops: loops.map(|filed| (subagent(filed.session), filed.record)).collect(),
            history: context.history.guarded(&visible_inputs).collect(),
            passages: context.passages.into_iter().map(Into::into).collect(),
            inputs: context.inputs.guarded(&all_inputs).collect(),
            stops: context.stops.iter().map(|(time, message)| (*time as u64, message.as_str())).collect(),
            lost: lost.collect(),
            is_running: context.is_running,
            now: now as u64,
        };
        let slash::Response { text, is_error, hide } =
            slash::run(&mut self.inner, &engine.policy, &session, &input);
        self.record_loops(engine);
        CommandAnswer { text, is_error, hide: hide.into_iter().map(Into::into).collect() }
    }
}
