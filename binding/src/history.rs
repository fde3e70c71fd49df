//! A session's history, as the shim reads it from the host.

use napi_derive::napi;

use crate::objects::{InputMessage, ReplyMessage};
use dsh_unloop::guard::Earlier;
use dsh_unloop::host::Source;
use dsh_unloop::slash::{self, Logged};

/// One message, which has one of `input`, `reply` and `result`.
#[napi(object, object_to_js = false)]
pub struct HistoryMessage {
    /// Its event in the session log.
    pub seq: u32,
    /// When it was logged.
    pub time: f64,
    /// A message in the user's role.
    pub input: Option<InputMessage>,
    /// An assistant message.
    pub reply: Option<ReplyMessage>,
    /// What a call returned.
    pub result: Option<String>,
}

/// A use of `/unloop` in the log.
#[napi(object, object_to_js = false)]
pub struct LoggedCommand {
    /// Its event.
    pub seq: u32,
    /// The words after its name.
    pub input: String,
}

/// What the model sees.
#[napi(object, object_to_js = false)]
pub struct SessionHistory {
    /// In order.
    pub messages: Vec<HistoryMessage>,
    /// In order.
    pub commands: Vec<LoggedCommand>,
}

impl SessionHistory {
    /// For each message in the user's role, its source and text, for [`guarded`](Self::guarded) to lend.
    pub(super) fn inputs(&self) -> Vec<Option<(Source, String)>> {
        let read = |input: &InputMessage| (input.source(), input.blocks.join("\n"));
        self.messages.iter().map(|message| message.input.as_ref().map(read)).collect()
    }

    /// The messages, without the replies that were written under `/unloop off`.
    pub(super) fn guarded<'a>(
        &'a self,
        inputs: &'a [Option<(Source, String)>],
    ) -> impl Iterator<Item = Logged<'a>> {
        let was_on = |seq| {
            let before = self.commands.iter().rev().filter(|command| command.seq < seq);
            before.filter_map(|command| slash::switch(&command.input)).next().unwrap_or(true)
        };
        self.messages.iter().zip(inputs).filter_map(move |(logged, input)| {
            let message = match (input, &logged.reply) {
                (Some((source, text)), _) => Earlier::Input(source, text),
                (_, Some(reply)) => was_on(logged.seq).then(|| Earlier::Reply(reply.reply()))?,
                _ => Earlier::Result(logged.result.as_deref()?),
            };
            Some(Logged { seq: logged.seq, time: logged.time as u64, message })
        })
    }
}
