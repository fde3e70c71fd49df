//! Reads a session that a host has open, by the same means as a log file.

use serde_json::Result;

use super::format::event::{Data, Event};
use super::format::field::{read, word};
use super::format::output::{Output, Position};
use super::format::returned::Returned;
use crate::fold::{Content, Exchange, Passage};
use crate::guard::Earlier;
use crate::host::{Origin, Source};
use crate::slash::Logged;

/// The log of an open session. Each event comes as the line that a log file would have.
pub trait OpenLog {
    /// The messages that the model sees, in order.
    fn shown(&self) -> Vec<String>;
    /// One event.
    fn at(&self, seq: u32) -> Option<String>;
    /// All events of these types, in order.
    fn of_types(&self, types: &[&str]) -> Vec<String>;
}

#[derive(Debug, Default)]
pub(super) enum Message {
    Input {
        id: String,
        source: Source,
        text: String,
    },
    /// With the id, the tool and the arguments of each call.
    Reply(Output, Vec<[String; 3]>),
    Result(Returned),
    #[default]
    Other,
}

#[derive(Debug, Default)]
pub(super) struct Entry {
    pub(super) seq: u32,
    time: u64,
    pub(super) message: Message,
    /// The events whose place it has taken, if it is a message of this plugin.
    pub(super) replaced: Vec<u32>,
}

impl Entry {
    /// A message that cannot be read is one that stays where it is.
    pub(super) fn read(line: &str) -> Self {
        let Ok(Some(event)) = Event::parse(line) else { return Self::default() };
        let (seq, time) = (event.seq.unwrap_or_default() as u32, event.time.unwrap_or_default() as u64);
        let replaced = read(event.source_event_seqs).unwrap_or_default();
        let message = Self::message(event).unwrap_or_default();
        let is_own = matches!(&message, Message::Input { source, .. } if source.origin() == Origin::Guard);
        Self { seq, time, message, replaced: if is_own { replaced } else { Vec::new() } }
    }

    fn message(event: Event) -> Result<Message> {
        if event.r#type == "tool/result" {
            return event.data.into_result().map(Message::Result);
        }
        let message = event.data.into_message()?;
        Ok(match &*event.r#type {
            "user/message" => {
                let (id, source) = (word(message.id).unwrap_or_default(), message.source()?);
                Message::Input { id, source, text: message.texts()?.join("\n") }
            }
            "assistant/message" => {
                let calls = read::<Vec<Data>>(message.content)?.into_iter().filter_map(|block| {
                    Some([word(block.id)?, word(block.name)?, block.arguments().ok()?.escaped().into()])
                });
                Message::Reply(Output::of_blocks(&message.blocks()?, Position::default()), calls.collect())
            }
            _ => Message::Other,
        })
    }

    pub(super) fn logged(&self) -> Option<Logged<'_>> {
        let message = match &self.message {
            Message::Input { source, text, .. } => Earlier::Input(source, text),
            Message::Reply(output, _) => Earlier::Reply(output.reply()),
            Message::Result(result) => Earlier::Result(&result.text),
            Message::Other => return None,
        };
        Some(Logged { seq: self.seq, time: self.time, message })
    }

    /// The messages that it stands for, those behind the plugin's earlier messages included.
    pub(super) fn hidden(&self, log: &dyn OpenLog) -> Vec<Self> {
        let replaced = self.replaced.iter().filter(|&&seq| seq < self.seq).filter_map(|&seq| log.at(seq));
        let entries = replaced.map(|line| Self::read(&line));
        entries
            .flat_map(|entry| if entry.replaced.is_empty() { vec![entry] } else { entry.hidden(log) })
            .collect()
    }
}

/// Each message with the results that follow it.
pub(super) fn steps(entries: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    entries.chunk_by(|_, next| matches!(next.message, Message::Result(_)))
}

/// The calls of a step, if it has any and all have returned.
pub(super) fn exchanges(step: &[Entry]) -> Option<Vec<Exchange>> {
    let Message::Reply(_, calls) = &step[0].message else { return None };
    let exchanges = calls.iter().map(|[id, name, arguments]| {
        let Returned { text, is_error, .. } = step.iter().find_map(|entry| match &entry.message {
            Message::Result(result) if result.call_id == *id => Some(result),
            _ => None,
        })?;
        Some(Exchange {
            name: name.clone(),
            arguments: arguments.clone(),
            result: text.clone(),
            is_error: *is_error,
        })
    });
    exchanges.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
}

/// What the model sees.
pub struct Transcript<'a> {
    log: &'a dyn OpenLog,
    shown: Vec<Entry>,
}

impl<'a> Transcript<'a> {
    /// Reads it from `log`.
    pub fn of(log: &'a dyn OpenLog) -> Self {
        Self { log, shown: log.shown().iter().map(|line| Entry::read(line)).collect() }
    }

    /// Its messages, without the replies that were written under `/unloop off`.
    pub fn history(&self) -> Vec<Logged<'_>> {
        let lines = self.log.of_types(&["command/run", "session/end-seed"]);
        let switches: Vec<_> = lines
            .iter()
            .filter_map(|line| {
                let Event { r#type, seq, data, .. } = Event::parse(line).ok()??;
                // Reopening a session switches the guard on again.
                let is_on = if r#type == "command/run" { data.switch()? } else { true };
                Some((seq?, is_on))
            })
            .collect();
        let was_on =
            |seq: u32| switches.iter().rfind(|(at, _)| *at < seq.into()).is_none_or(|&(_, is_on)| is_on);
        let guarded =
            self.shown.iter().filter(|it| !matches!(it.message, Message::Reply(..)) || was_on(it.seq));
        guarded.filter_map(Entry::logged).collect()
    }

    /// The same as whole steps, for a fold.
    pub fn passages(&self) -> Vec<Passage> {
        let passages = steps(&self.shown).map(|step| {
            let folded =
                steps(&step[0].hidden(self.log)).filter_map(exchanges).map(|calls| calls.len()).sum();
            let content = match step {
                [_] if folded > 0 => Content::Folded(folded),
                [Entry { message: Message::Input { source, text, .. }, .. }] => {
                    Content::Input(source.clone(), text.clone())
                }
                _ => exchanges(step).map_or(Content::Other, Content::Step),
            };
            Passage { seqs: step.iter().map(|entry| entry.seq).collect(), content }
        });
        passages.collect()
    }
}
