//! What a reply is written in the light of. The live guard, a resumed session and `/unloop clean` all ask here.

use super::{Guard, Reply};
use crate::detect::calls::CallDetector;
use crate::detect::text::{HistoryLines, Wanted};
use crate::host::{Origin, Source, objective_in};
use crate::incident::Kind;

/// A message that was there before the guard looked. It is not new work, and is not judged again.
#[derive(Clone, Copy, Debug)]
pub enum Earlier<'a> {
    /// A message in the user's role, with its text.
    Input(&'a Source, &'a str),
    /// An assistant message.
    Reply(Reply<'a>),
    /// What a call returned.
    Result(&'a str),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Occasion {
    /// What the current task calls for.
    pub(crate) wanted: Wanted,
    /// Whether a history shows that an attempt at the next reply was cut.
    pub(crate) is_retry: bool,
    /// Whether something, such as a schedule, news or a result, may call for the same line again.
    invites_repeat: bool,
}

impl Occasion {
    pub(crate) fn hear(&mut self, origin: Origin, text: &str) {
        self.invites_repeat |= matches!(origin, Origin::Trigger | Origin::Job | Origin::Agent);
        match origin {
            Origin::Person | Origin::Trigger => {
                self.is_retry = false;
                self.wanted.message(text);
            }
            Origin::Goal => self.wanted.goal(&objective_in(text)),
            _ => {}
        }
    }

    /// Tells `calls` which items a message names, once it has been heard, and how many runs the task asks for.
    pub(crate) fn brief(&self, calls: &mut CallDetector, origin: Origin, text: &str) {
        match origin {
            Origin::Person | Origin::Trigger => calls.ledger.read_task(text, self.wanted.asked()),
            Origin::Goal => calls.ledger.read_task(&objective_in(text), self.wanted.asked()),
            Origin::Guard | Origin::Snapshot => {}
            _ => calls.ledger.read_items(text),
        }
    }

    pub(super) fn read(&mut self, result: &str) {
        self.wanted.result(result);
        self.invites_repeat = true;
    }

    /// A reply has been written. Returns its occasion, and keeps what holds for the next.
    pub(super) fn answered(&mut self) -> Self {
        std::mem::replace(self, Self { wanted: self.wanted, ..Self::default() })
    }

    /// Takes the next message in the history of `guard`. Returns a reply with its occasion.
    pub(crate) fn follow<'a>(&mut self, guard: &Guard, message: Earlier<'a>) -> Option<(Reply<'a>, Self)> {
        match message {
            Earlier::Reply(reply) => return Some((reply, self.answered())),
            Earlier::Result(text) => self.read(text),
            Earlier::Input(source, text) => {
                self.is_retry |= Kind::RunawayStream.detail_in(source).is_some();
                self.hear(guard.origin_of(source), text);
            }
        }
        None
    }

    /// Adds `reply` to `lines`, unless it is a retry: repetition that came to an end, given the room, was meant.
    pub(crate) fn count(&self, reply: &Reply, lines: &mut HistoryLines) {
        for block in [reply.reasoning, reply.text].into_iter().filter(|_| !self.is_retry) {
            lines.add_block(block, &self.wanted, self.invites_repeat || reply.has_calls);
        }
    }
}
