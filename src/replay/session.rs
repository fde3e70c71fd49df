//! One session's events: which are new work, and where its steps and attempts begin and end.

use serde_json::Result;

use super::attempt::Streamed;
use super::event::{Data, Event, StepNumber};
use super::field::{Reason, word};
use super::output::{Output, Position};
use super::part::Part;
use super::player::{Fate, Player};
use super::shortcut::reached_limit;
use super::usage::{TokenCounter, Usage, recorded};
use super::{Progress, SessionInfo, Setup};
use crate::account::LiveGuard;
use crate::detect::text::{Channel, density, lines};
use crate::guard::{COURSE_EVENTS, Caller, Input, Reply, TurnEnd};
use crate::host::Origin;
use crate::incident::Incident;
use crate::language::Language;
use crate::quote::one_line;
use crate::slash;

#[derive(Debug)]
pub(super) struct Playback<'a> {
    setup: &'a Setup,
    players: Vec<Player<'a>>,
    /// The `seq` of the first event that a fork did not inherit.
    first_own: u64,
    at: Position,
    next_seq: u64,
    step: StepNumber,
    /// Calls that the last reply made and that have not started.
    announced: usize,
    /// The time of the last event that a request can follow, since none marks the request itself.
    ready: Option<u64>,
    streaming: Option<Streamed>,
    live: LiveGuard,
    tokens: TokenCounter,
    progress: Progress,
}

impl<'a> Playback<'a> {
    pub(super) fn new(setup: &'a Setup, session: SessionInfo, first_own: u64) -> Self {
        Self {
            setup,
            players: (0..setup.policies.len()).map(|index| Player::new(setup, index, &session)).collect(),
            first_own,
            at: Position::default(),
            next_seq: 0,
            step: None,
            announced: 0,
            ready: None,
            streaming: None,
            live: LiveGuard::default(),
            tokens: TokenCounter::default(),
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
            self.progress.session.title = word(event.data.title).map(|title| one_line(&title, 200));
        }
        if at.seq < self.first_own {
            return Ok(());
        }
        if let Some(replaced) = event.replaces()? {
            match &*event.r#type {
                "tool/result" => self.each(|player| player.results_pruned(replaced, at)),
                "user/message" => {
                    // One message for another, such as a notice without its quotation, changes the size little.
                    if replaced.start != replaced.end {
                        self.tokens.history_rewritten();
                    }
                    let source = event.data.into_message()?.source()?;
                    self.each(|player| player.history_rewritten(replaced, &source, at));
                }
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
                self.uncommitted(&Streamed::of_event(&event.data, at)?);
            }
            "user/message" | "steering/message" => self.input(event.data.into_message()?)?,
            "tool/call" => self.top_call(&event.data)?,
            "tool/code-dispatch-start" | "tool/ptc-dispatch-start" => {
                self.call(&event.data, Caller::Program)?
            }
            "tool/code-dispatch" | "tool/ptc-dispatch" => {
                if !event.data.call_id().is_some_and(|id| self.players[0].running.contains(&id)) {
                    self.call(&event.data, Caller::Program)?;
                }
                self.result(event.data)?;
            }
            "tool/result" => self.result(event.data)?,
            other => self.course(other, &event.data),
        }
        Ok(())
    }

    /// Takes an event that holds no work, but may change how work is judged or counted.
    fn course(&mut self, r#type: &str, data: &Data) {
        if COURSE_EVENTS.contains(&r#type) {
            self.each(|player| player.guard.course(r#type, word(data.operation).as_deref()));
        }
        match r#type {
            "step/start" => self.ready = Some(self.at.time),
            "llm/retry" => self.end_attempt(),
            "step/end" => {
                self.end_attempt();
                self.each(Player::step_ended);
            }
            "turn/end" => self.end_turn(&Reason::read(data.reason)),
            "session/end-seed" => self.end_process(),
            "request/header" => self.tokens.read_limit(data.header),
            "agent/inbox/spliced" => {
                let splice = data.splice();
                self.each(|player| player.guard.queue_changed(&splice));
            }
            "command/run" if word(data.name).as_deref() == Some("unloop") => {
                if let Some(is_on) = word(data.args).and_then(|args| slash::switch(&args)) {
                    self.each(|player| player.guard.set_off(!is_on));
                }
            }
            _ => {}
        }
    }

    fn end_turn(&mut self, reason: &Reason) {
        self.end_attempt();
        self.live_guard_did(reason.live_guard_said().map(|message| self.live.stop(message)));
        self.each(|player| player.turn_ended(TurnEnd::of(&reason.kind, reason.code.as_deref())));
    }

    /// The log is over, or the session was opened anew.
    pub(super) fn end_process(&mut self) {
        self.end_attempt();
        self.each(Player::process_ended);
    }

    /// Ends a reply whose chunks no message has committed.
    fn end_attempt(&mut self) {
        if let Some(streamed) = self.streaming.take() {
            self.uncommitted(&streamed);
        }
    }

    /// How much has gathered since the last [`take`](Self::take).
    pub(super) fn gathered(&self) -> usize {
        self.players.iter().map(|player| player.findings.gathered()).sum::<usize>()
            + self.progress.densities.len() / 64
    }

    pub(super) fn take(&mut self) -> Progress {
        let rest = Progress { session: self.progress.session.clone(), ..Progress::default() };
        let mut progress = std::mem::replace(&mut self.progress, rest);
        self.each(|player| player.findings.move_into(&mut progress.found, &mut progress.loops));
        progress
    }

    fn live_guard_did(&mut self, incident: Option<Incident>) {
        let (Some(incident), at) = (incident, self.at) else { return };
        self.each(|player| player.live_guard_did(&incident, at));
    }

    fn each(&mut self, action: impl FnMut(&mut Player<'a>)) {
        self.players.iter_mut().for_each(action);
    }

    fn input(&mut self, message: Data) -> Result<()> {
        self.end_attempt();
        let (id, source, at) = (word(message.id).unwrap_or_default(), message.source()?, self.at);
        let blocks = message.blocks()?;
        let texts = blocks.iter().filter(|block| block.channel() == Some(Channel::Text)).map(Part::text);
        let texts: Vec<_> = texts.collect();
        if source.origin() == Origin::Person {
            let language = &mut self.progress.session.language;
            *language = texts.iter().find_map(|text| Language::of(text)).or(*language);
        }
        self.ready = Some(at.time);
        self.tokens.add_text(texts.iter().map(|text| text.len()).sum());
        self.each(|player| player.input(&Input { id: &id, source: &source, blocks: &texts }, at));
        let notice = self.live.notice(&source);
        self.live_guard_did(notice);
        Ok(())
    }

    fn chunks(&mut self, chunks: &Part, step: StepNumber) {
        if self.streaming.as_ref().is_some_and(|reply| !reply.goes_on_with(chunks, step)) {
            self.end_attempt();
        }
        self.streaming.get_or_insert_with(|| Streamed::new(step, self.at)).add(chunks, self.at);
    }

    fn uncommitted(&mut self, Streamed { output, step, first, last, finish, usage }: &Streamed) {
        let message = finish.as_ref().and_then(Reason::live_guard_said);
        let fate =
            message.map_or(Fate::Lost, |message| Fate::Dropped(LiveGuard::cut(message, output.ending())));
        self.progress.totals.attempts += 1;
        let usage = match fate {
            Fate::Dropped(_) => self.tokens.cut(*usage, output),
            _ => self.tokens.usage(*usage, output),
        };
        self.answer(output, *step, &fate, usage, [*first, *last]);
    }

    fn message(&mut self, data: Data) -> Result<()> {
        let (step, usage, at) = (data.step(), recorded(data.usage), self.at);
        let chunks = self.streaming.take_if(|reply| reply.is_committed_by(step));
        self.end_attempt();
        let is_cut_short = data.stream.is_some_and(|stream| reached_limit(stream.get()));
        let streamed = if is_cut_short { Some(Streamed::of_event(&data, at)?) } else { chunks };
        let mut output = Output::of_blocks(&data.into_message()?.blocks()?, at);
        streamed.inspect(|streamed| output.add_dropped_calls(&streamed.output, at));
        // To let a message in after a cut or a pause, the plugin closes the step with no request.
        if usage.is_none() && output.streamed() == 0 && output.calls() == 0 {
            self.each(|player| player.gave_way(at));
            return Ok(());
        }
        self.progress.totals.messages += 1;
        if self.players[0].guard.is_off() {
            self.progress.totals.unguarded += 1;
        } else {
            self.measure(&output.reply());
        }
        let usage = self.tokens.committed(usage, &output);
        self.answer(&output, step, &Fate::Committed, usage, [at; 2]);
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

    fn answer(
        &mut self,
        output: &Output,
        step: StepNumber,
        fate: &Fate,
        usage: Usage,
        [first, last]: [Position; 2],
    ) {
        (self.step, self.announced) = (step, output.calls());
        self.progress.totals.output += output.streamed() as u64;
        self.progress.totals.tokens += usage.tokens;
        let sent = self.ready.replace(last.time).unwrap_or(first.time);
        for player in &mut self.players {
            player.request(sent, first);
            player.answer(output, fate, usage, last);
        }
    }

    /// A log that another tool wrote may hold calls without the replies that made them.
    fn top_call(&mut self, data: &Data) -> Result<()> {
        self.end_attempt();
        let (step, at) = (data.step(), self.at);
        let is_new_step = match (self.step, step) {
            (Some(last), Some(this)) => last != this,
            _ => self.announced == 0 && self.players[0].running.is_empty(),
        };
        if is_new_step {
            self.each(|player| player.request(at.time, at));
        }
        (self.step, self.announced) = (step, self.announced.saturating_sub(1));
        self.call(data, Caller::Model)
    }

    fn call(&mut self, data: &Data, caller: Caller) -> Result<()> {
        let (id, name) = (data.call_id().unwrap_or_default(), word(data.name).unwrap_or_default());
        let (arguments, at) = (data.arguments()?, self.at);
        let arguments = arguments.escaped();
        // The host runs a call that has no arguments with an empty object.
        let arguments = if arguments.is_empty() { "{}" } else { &arguments };
        self.progress.totals.calls += 1;
        self.each(|player| player.call(&id, &name, arguments, caller, at));
        Ok(())
    }

    fn result(&mut self, data: Data) -> Result<()> {
        let (is_made_up, result, at) = (data.is_made_up(), data.into_result()?, self.at);
        self.ready = Some(at.time);
        self.tokens.add_text(result.text.len());
        if is_made_up {
            self.each(|player| drop(player.running.finish(&result.call_id)));
        } else {
            self.each(|player| player.result(&result, at));
        }
        self.live_guard_did(self.live.refusal(&result.text).filter(|_| result.is_error));
        Ok(())
    }
}
