//! Folding a loop of calls.

use napi_derive::napi;

use crate::agent::AgentGuard;
use crate::engine::Engine;
use crate::fault;
use crate::objects::{InputMessage, Notice};
use dsh_unloop::fold::{Content, Exchange, Passage};
use dsh_unloop::guard::Edit;

/// A call and what it returned.
#[napi(object, object_to_js = false)]
pub struct CallExchange {
    /// The tool's name.
    pub name: String,
    /// As the model wrote them.
    pub arguments: String,
    /// Its text.
    pub result: String,
    /// The host's flag.
    pub is_error: bool,
}

/// A part of the history, which has at most one of `input`, `exchanges` and `foldedCalls`.
#[napi(object, object_to_js = false)]
pub struct HistoryPassage {
    /// Its events in the session log.
    pub seqs: Vec<u32>,
    /// A message in the user's role.
    pub input: Option<InputMessage>,
    /// The calls of a reply.
    pub exchanges: Option<Vec<CallExchange>>,
    /// How many calls a notice stands for.
    pub folded_calls: Option<u32>,
}

impl From<CallExchange> for Exchange {
    fn from(CallExchange { name, arguments, result, is_error }: CallExchange) -> Self {
        Self { name, arguments, result, is_error }
    }
}

impl From<HistoryPassage> for Passage {
    fn from(HistoryPassage { seqs, input, exchanges, folded_calls }: HistoryPassage) -> Self {
        let content = match (input, exchanges, folded_calls) {
            (Some(input), ..) => Content::Input(input.source()),
            (_, Some(exchanges), _) => Content::Step(exchanges.into_iter().map(Into::into).collect()),
            (.., Some(calls)) => Content::Folded(calls as usize),
            _ => Content::Other,
        };
        Self { seqs, content }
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
    /// Whether to call `fold` now.
    #[napi(catch_unwind)]
    pub fn asks_to_fold(&self) -> bool {
        fault::point("asksToFold");
        self.inner.asks_to_fold()
    }

    /// How to write the latest fold or stop into the session, given all that the model sees.
    #[napi(catch_unwind)]
    pub fn fold(&mut self, engine: &Engine, history: Vec<HistoryPassage>) -> Vec<SessionEdit> {
        fault::point("fold");
        let history: Vec<Passage> = history.into_iter().map(Into::into).collect();
        self.inner.fold(&engine.policy, &history).into_iter().map(Into::into).collect()
    }
}
