//! The chunks of one reply, until it is known whether a message commits them.

use serde_json::Result;

use super::event::{Data, StepNumber};
use super::field::{Reason, read};
use super::output::{Output, Position};
use super::part::Part;
use crate::host::usage::Usage;

#[derive(Debug)]
pub(crate) struct Streamed {
    pub(crate) output: Output,
    pub(crate) step: StepNumber,
    pub(crate) first: Position,
    pub(crate) last: Position,
    /// Why the stream ended, once it has.
    pub(crate) finish: Option<Reason>,
    pub(crate) usage: Option<Usage>,
}

impl Streamed {
    pub(crate) fn new(step: StepNumber, at: Position) -> Self {
        Self { output: Output::default(), step, first: at, last: at, finish: None, usage: None }
    }

    /// From format v2 on, one event holds the whole `stream`.
    pub(crate) fn of_event(data: &Data, at: Position) -> Result<Self> {
        let mut streamed = Self::new(data.step(), at);
        read::<Vec<Part>>(data.stream)?.iter().for_each(|entry| streamed.add(entry.unwrapped(), at));
        Ok(streamed)
    }

    pub(crate) fn add(&mut self, chunks: &Part, at: Position) {
        self.output.add_chunks(chunks, at);
        self.finish = self.finish.take().or_else(|| chunks.finish());
        self.usage = chunks.usage().or(self.usage);
        self.last = at;
    }

    /// Whether `chunks` of `step` belong to this reply, and not to the next.
    pub(crate) fn goes_on_with(&self, chunks: &Part, step: StepNumber) -> bool {
        self.step == step && (self.finish.is_none() || chunks.r#type == "usage")
    }

    /// Whether a message of `step` commits this reply.
    pub(crate) fn is_committed_by(&self, step: StepNumber) -> bool {
        self.step == step && self.finish.as_ref().is_none_or(|reason| reason.kind != "error")
    }
}
