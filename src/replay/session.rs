//! One session's events: which are new work, and where its steps and attempts begin and end.

use serde_json::Result;

use super::event::{Data, Event};
use super::field::{read, word};
use super::output::{Output, Position};
use super::part::Part;
use super::player::Player;
use super::shortcut::reached_limit;
use super::{Progress, Session, Setup};
use crate::detect::text::{Channel, density, lines};
use crate::guard::{Input, Reply};

type Step = Option<(u64, u64)>;

/// The chunks of a v0 or v1 reply, until it is known whether a message commits them.
#[derive(Debug)]
struct Streaming {
    output: Output,
    step: Step,
    start: Position,
    finish: Option<String>,
}

#[derive(Debug)]
pub(super) struct Playback<'a> {
    setup: &'a Setup,
    players: Vec<Player<'a>>,
    /// The `seq` of the first event that a fork did not inherit.
    first_own: u64,
    at: Position,
    next_seq: u64,
    step: Step,
    /// Calls that the last reply made and that have not started.
    announced: usize,
    streaming: Option<Streaming>,
    progress: Progress,
}

impl<'a> Playback<'a> {
    pub(super) fn new(setup: &'a Setup, session: Session, first_own: u64) -> Self {
        Self {
            setup,
            players: (0..setup.policies.len()).map(|index| Player::new(setup, index)).collect(),
            first_own,
            at: Position::default(),
            next_seq: 0,
            step: None,
            announced: 0,
            streaming: None,
            progress: Progress { session, ..Progress::default() },
        }
    }

    /// Forgets all work up to the event `seq`, which marks the end of what a fork inherited.
    pub(super) fn all_was_inherited(&mut self, seq: u64) {
        let first_own = seq.saturating_add(1);
        let fresh = Self::new(self.setup, std::mem::take(&mut self.progress.session), first_own);
        *self = Self { at: self.at, next_seq: first_own, ..fresh };
    }

    pub(super) fn play(&mut self, event: Event) -> Result<()> {
        let time = event.time.map_or(self.at.time, |time| time as u64);
        let at = Position { seq: event.seq.unwrap_or(self.next_seq), time };
        (self.at, self.next_seq) = (at, at.seq.saturating_add(1));
        if event.r#type == "session/title" {
            self.progress.session.title = word(event.data.title);
        }
        if at.seq < self.first_own {
            return Ok(());
        }
        if let Some(replaced) = event.replaces()? {
            match &*event.r#type {
                "tool/result" => self.each(|player| player.results_pruned(replaced, at)),
                "user/message" => self.each(|player| player.history_rewritten(replaced, at)),
                _ => {}
            }
            return Ok(());
        }
        match &*event.r#type {
            "assistant/chunk" | "text-chunks" | "reasoning-chunks" | "tool-call-chunks" => {
                self.chunks(&event.chunks()?, event.data.step());
            }
            "assistant/message" => self.message(event.data)?,
            "assistant/attempt" => {
                self.end_attempt();
                self.answer(&self.streamed(&event.data)?, event.data.step(), at, None);
            }
            "user/message" | "steering/message" => self.input(event.data.into_message()?)?,
            "tool/call" => self.top_call(&event.data)?,
            "tool/code-dispatch-start" | "tool/ptc-dispatch-start" => self.call(&event.data)?,
            "tool/code-dispatch" | "tool/ptc-dispatch" => {
                if !event.data.call_id().is_some_and(|id| self.players[0].is_running(&id)) {
                    self.call(&event.data)?;
                }
                self.result(event.data)?;
            }
            "tool/result" => self.result(event.data)?,
            "session/end-seed" => {
                self.end_attempt();
                self.each(Player::resumed);
            }
            "step/end" | "turn/end" | "llm/retry" => self.end_attempt(),
            _ => {}
        }
        Ok(())
    }

    /// Ends a reply whose chunks no message has committed.
    pub(super) fn end_attempt(&mut self) {
        if let Some(Streaming { output, step, start, .. }) = self.streaming.take() {
            self.answer(&output, step, start, None);
        }
    }

    /// How much has gathered since the last [`take`](Self::take).
    pub(super) fn gathered(&self) -> usize {
        self.players.iter().map(|player| player.found.len()).sum::<usize>()
            + self.progress.densities.len() / 64
    }

    pub(super) fn take(&mut self) -> Progress {
        self.progress.session.language = self.players[0].language();
        let session = self.progress.session.clone();
        let found = self.players.iter_mut().flat_map(|player| player.found.drain(..)).collect();
        Progress {
            found,
            ..std::mem::replace(&mut self.progress, Progress { session, ..Progress::default() })
        }
    }

    fn each(&mut self, action: impl FnMut(&mut Player<'a>)) {
        self.players.iter_mut().for_each(action);
    }

    fn input(&mut self, message: Data) -> Result<()> {
        self.end_attempt();
        let (id, source, at) = (word(message.id).unwrap_or_default(), message.source()?, self.at);
        let blocks = message.blocks()?;
        let texts = blocks.iter().filter(|block| block.channel() == Some(Channel::Text)).map(Part::text);
        let input = Input { id: &id, source: &source, blocks: &texts.collect::<Vec<_>>() };
        self.each(|player| player.input(&input, at));
        Ok(())
    }

    fn chunks(&mut self, chunks: &Part, step: Step) {
        let is_over =
            |reply: &Streaming| reply.step != step || (reply.finish.is_some() && chunks.r#type != "usage");
        if self.streaming.as_ref().is_some_and(is_over) {
            self.end_attempt();
        }
        let fresh = || Streaming { output: Output::default(), step, start: self.at, finish: None };
        let reply = self.streaming.get_or_insert_with(fresh);
        reply.output.add_chunks(chunks, self.at);
        reply.finish = reply.finish.take().or_else(|| chunks.finish());
    }

    /// The reply in an event's `stream`.
    fn streamed(&self, data: &Data) -> Result<Output> {
        let mut output = Output::default();
        for entry in read::<Vec<Part>>(data.stream)? {
            output.add_chunks(entry.unwrapped(), self.at);
        }
        Ok(output)
    }

    fn message(&mut self, data: Data) -> Result<()> {
        let (step, at) = (data.step(), self.at);
        let is_own = |reply: &mut Streaming| reply.step == step && reply.finish.as_deref() != Some("error");
        let chunks = self.streaming.take_if(is_own).map(|reply| reply.output);
        self.end_attempt();
        let is_cut_short = data.stream.is_some_and(|stream| reached_limit(stream.get()));
        let streamed = if is_cut_short { Some(self.streamed(&data)?) } else { chunks };
        let mut output = Output::of_blocks(&data.into_message()?.blocks()?, at);
        streamed.inspect(|streamed| output.add_dropped_calls(streamed, at));
        self.measure(&output.reply());
        self.answer(&output, step, at, Some(at));
        Ok(())
    }

    fn measure(&mut self, reply: &Reply) {
        let Some(config) = self.setup.studied.map(|index| &self.setup.policies[index].config) else { return };
        let window = config.window as usize;
        let is_judged =
            |part: &&[u16]| part.len() >= config.min_chars as usize && lines(part).nth(window - 1).is_some();
        let parts = [reply.text, reply.reasoning].into_iter().filter(is_judged);
        self.progress.densities.extend(parts.map(|part| density(part, window)).reduce(f64::max));
    }

    fn answer(&mut self, output: &Output, step: Step, start: Position, committed: Option<Position>) {
        (self.step, self.announced) = (step, output.calls());
        let totals = &mut self.progress.totals;
        totals.messages += u64::from(committed.is_some());
        totals.attempts += u64::from(committed.is_none());
        totals.output += output.streamed() as u64;
        for player in &mut self.players {
            player.request(start);
            player.answer(output, committed);
        }
    }

    /// A log that another tool wrote may hold calls without the replies that made them.
    fn top_call(&mut self, data: &Data) -> Result<()> {
        self.end_attempt();
        let (step, at) = (data.step(), self.at);
        let is_new_step = match (self.step, step) {
            (Some(last), Some(this)) => last != this,
            _ => self.announced == 0 && self.players[0].is_idle(),
        };
        if is_new_step {
            self.each(|player| player.request(at));
        }
        (self.step, self.announced) = (step, self.announced.saturating_sub(1));
        self.call(data)
    }

    fn call(&mut self, data: &Data) -> Result<()> {
        let (id, name) = (data.call_id().unwrap_or_default(), word(data.name).unwrap_or_default());
        let (arguments, at) = (data.arguments()?, self.at);
        let arguments = arguments.escaped();
        // The host runs a call that has no arguments with an empty object.
        let arguments = if arguments.is_empty() { "{}" } else { &arguments };
        self.progress.totals.calls += 1;
        self.each(|player| player.call(&id, &name, arguments, at));
        Ok(())
    }

    fn result(&mut self, data: Data) -> Result<()> {
        let (is_made_up, result, at) = (data.is_made_up(), data.into_result()?, self.at);
        if is_made_up {
            self.each(|player| drop(player.settle(&result.call_id)));
        } else {
            self.each(|player| player.result(&result, at));
        }
        Ok(())
    }
}
