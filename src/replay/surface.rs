//! The messages that the model still sees, which the guard reads again after history is rewritten.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use hashlink::LruCache;

use super::format::event::Replaced;
use crate::guard::{Earlier, Reply};
use crate::host::{Origin, Source};
use crate::quote::{one_line, start_of};

/// Half a million tokens or more. Older messages are forgotten.
const BYTES_KEPT: usize = 4 << 20;
const REPLACEMENTS_KEPT: usize = 4096;
/// Of one message or result.
const TEXT_BYTES: usize = BYTES_KEPT / 16;
const PROMPT_UNITS: usize = 400;

#[derive(Debug)]
enum Message {
    Input(Source, String),
    Reply { text: Vec<u16>, reasoning: Vec<u16>, has_calls: bool },
    Result(String),
}

impl Message {
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Input(source, text) => text.len() + source.summary.as_ref().map_or(0, String::len),
                Self::Reply { text, reasoning, .. } => 2 * (text.len() + reasoning.len()),
                Self::Result(text) => text.len(),
            }
    }
}

fn shortened(text: &str) -> String {
    start_of(text, TEXT_BYTES).into()
}

#[derive(Debug)]
pub(super) struct Surface {
    messages: VecDeque<(u64, Message)>,
    bytes: usize,
    /// A replacement has a late `seq` but takes the place of the messages that it replaced.
    places: LruCache<u64, RangeInclusive<u64>>,
}

impl Default for Surface {
    fn default() -> Self {
        Self { messages: VecDeque::new(), bytes: 0, places: LruCache::new(REPLACEMENTS_KEPT) }
    }
}

impl Surface {
    pub(super) fn add_input(&mut self, seq: u64, source: &Source, text: &str) {
        if source.origin() != Origin::Snapshot {
            self.add(seq, Message::Input(source.clone(), shortened(text)));
        }
    }

    pub(super) fn add_result(&mut self, seq: u64, text: &str) {
        self.add(seq, Message::Result(shortened(text)));
    }

    pub(super) fn add_reply(&mut self, seq: u64, reply: &Reply) {
        let kept = |units: &[u16]| units[..units.len().min(BYTES_KEPT / 8)].to_vec();
        if !(reply.text.is_empty() && reply.reasoning.is_empty()) {
            self.add(
                seq,
                Message::Reply {
                    text: kept(reply.text),
                    reasoning: kept(reply.reasoning),
                    has_calls: reply.has_calls,
                },
            );
        }
    }

    fn add(&mut self, seq: u64, message: Message) {
        self.bytes += message.bytes();
        self.messages.push_back((seq, message));
        while self.bytes > BYTES_KEPT
            && let Some((_, oldest)) = self.messages.pop_front()
        {
            self.bytes -= oldest.bytes();
        }
    }

    /// The event `seq` takes the place of a range of messages.
    pub(super) fn replace(&mut self, seq: u64, Replaced { start, end }: Replaced) {
        let first = self.places.peek(&start).map_or(start, |place| *place.start());
        let last = self.places.peek(&end).map_or(end, |place| *place.end());
        let from = self.messages.partition_point(|(seq, _)| *seq < first);
        let to = self.messages.partition_point(|(seq, _)| *seq <= last).max(from);
        self.bytes -= self.messages.drain(from..to).map(|(_, message)| message.bytes()).sum::<usize>();
        self.places.insert(seq, first..=last);
    }

    pub(super) fn history(&self) -> impl Iterator<Item = Earlier<'_>> {
        self.messages.iter().map(|(_, message)| match message {
            Message::Input(source, text) => Earlier::Input(source, text),
            &Message::Reply { ref text, ref reasoning, has_calls } => {
                Earlier::Reply(Reply { text, reasoning, has_calls })
            }
            Message::Result(text) => Earlier::Result(text),
        })
    }

    /// The last message from a person.
    pub(super) fn prompt(&self) -> Option<String> {
        self.messages.iter().rev().find_map(|(_, message)| match message {
            Message::Input(source, text) if source.origin() == Origin::Person => {
                Some(one_line(text, PROMPT_UNITS))
            }
            _ => None,
        })
    }
}
