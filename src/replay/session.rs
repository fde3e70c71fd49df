//! One session's events: which are new work, and where its steps and attempts begin and end.

use serde_json::Result;

use super::format::attempt::Streamed;
use super::format::event::{Data, Event, StepNumber};
use super::format::field::{Reason, read, word};
use super::format::output::{Output, Position};
use super::format::part::Part;
use super::format::shortcut::reached_limit;
use super::player::{Fate, Player};
use super::{Progress, Setup};
use crate::account::{Task, TaskEnd};
use crate::detect::text::{density, lines};
use crate::guard::{Caller, Input, Reply};
use crate::host::Origin;
use crate::host::usage::Usage;
use crate::incident::Kind;
use crate::language::Language;
use crate::quote::one_line;

const TITLE_UNITS: usize = 60;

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
    /// When the last step ended, and how long it then took for the next to start.
    step_end: Option<u64>,
    idle_ms: u64,
    /// How the task has ended if its turn completes, where that is not plainly.
    shadow: Option<TaskEnd>,
    progress: Progress,
}

impl<'a> Playback<'a> {
    pub(super) fn new(setup: &'a Setup, task: Task, first_own: u64) -> Self {
        Self {
            setup,
            players: (0..setup.policies.len()).map(|index| Player::new(setup, index, &task)).collect(),
            first_own,
            at: Position::default(),
            next_seq: 0,
            step: None,
            announced: 0,
            ready: None,
            streaming: None,
            step_end: None,
            idle_ms: 0,
            shadow: None,
            progress: Progress { task, ..Progress::default() },
        }
    }

    /// Forgets all work up to the event `seq`, which marks the end of what a fork inherited.
    pub(super) fn all_was_inherited(&mut self, seq: u64) {
        let first_own = seq.saturating_add(1);
        let Task { id, parent, title, folder, .. } = std::mem::take(&mut self.progress.task);
        let fresh = Self::new(self.setup, Task { id, parent, title, folder, ..Task::default() }, first_own);
        *self = Self { at: self.at, next_seq: first_own, ..fresh };
    }

    pub(super) fn play(&mut self, event: Event) -> Result<()> {
        let time = event.time.map_or(self.at.time, |time| time as u64);
        let at = Position { seq: event.seq.unwrap_or(self.next_seq), time };
        (self.at, self.next_seq) = (at, at.seq.saturating_add(1));
        if event.r#type == "session/title" {
            // The host's stand-in is only the first five words or so.
            let is_stand_in = event.data.source().is_ok_and(|source| source.kind == "fallback");
            let title = &mut self.progress.task.title;
            if title.is_none() || !is_stand_in {
                *title = word(event.data.title).map(|title| one_line(&title, TITLE_UNITS));
            }
        }
        if at.seq < self.first_own {
            return Ok(());
        }
        if let Some(replaced) = event.replaces()? {
            match &*event.r#type {
                "tool/result" => self.each(|player| player.results_pruned(replaced, at)),
                "user/message" => {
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
        self.each(|player| player.guard.course(r#type, word(data.operation).as_deref()));
        match r#type {
            "step/start" => {
                self.ready = Some(self.at.time);
                self.idle_ms = self.step_end.take().map_or(0, |end| self.at.time.saturating_sub(end));
            }
            "llm/retry" => self.end_attempt(),
            "step/end" => {
                self.end_attempt();
                self.step_end = Some(self.at.time);
                self.each(Player::step_ended);
            }
            "turn/end" => self.end_turn(&Reason::read(data.reason)),
            "session/end-seed" => self.end_process(),
            "agent/inbox/spliced" => {
                let splice = data.splice();
                self.each(|player| player.guard.queue_changed(&splice));
            }
            "command/run" => {
                if let Some(is_on) = data.switch() {
                    self.each(|player| player.guard.set_off(!is_on));
                }
            }
            _ => {}
        }
    }

    fn end_turn(&mut self, reason: &Reason) {
        self.end_attempt();
        let (at, mut stop) = (self.at, None);
        self.each(|player| stop = player.turn_ended(reason, at).or(stop));
        let ending = TaskEnd::of(&reason.kind, stop);
        self.shadow = stop.and(Some(ending)).or(self.shadow);
        // Whatever wakes a stopped agent, its task stays stopped until a person speaks.
        let is_overshadowed = ending == TaskEnd::Finished || reason.live_guard_said().is_some();
        let ending = self.shadow.filter(|_| is_overshadowed).unwrap_or(ending);
        self.worked(ending);
        self.progress.task.error = reason.code.clone().filter(|_| ending == TaskEnd::Failed);
    }

    /// The task has got this far.
    fn worked(&mut self, ending: TaskEnd) {
        let task = &mut self.progress.task;
        if task.ending.replace(ending).is_none() {
            task.start = self.at.time;
        }
        (task.end, task.error) = (self.at.time, None);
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

    /// What has gathered. At the log's end that `is_all`.
    pub(super) fn take(&mut self, is_all: bool) -> Progress {
        let mut progress = std::mem::take(&mut self.progress);
        self.each(|player| player.findings.move_into(&mut progress.found, &mut progress.loops, is_all));
        self.progress.task = progress.task.clone();
        progress
    }

    fn each(&mut self, action: impl FnMut(&mut Player<'a>)) {
        self.players.iter_mut().for_each(action);
    }

    fn input(&mut self, message: Data) -> Result<()> {
        self.end_attempt();
        let (id, source, at) = (word(message.id).unwrap_or_default(), message.source()?, self.at);
        let texts = message.texts()?;
        let task = &mut self.progress.task;
        if source.origin() == Origin::Person {
            task.language = texts.iter().find_map(|text| Language::of(text)).or(task.language);
        }
        if matches!(source.origin(), Origin::Person | Origin::Trigger | Origin::Goal) {
            task.title = task.title.take().or_else(|| Some(one_line(texts.first()?, TITLE_UNITS)));
            self.shadow = self.shadow.filter(|_| source.origin() == Origin::Goal);
            self.worked(TaskEnd::Unended);
        }
        if Kind::OverBudget.detail_in(&source).is_some() {
            self.shadow.get_or_insert(TaskEnd::WrappedUp);
        }
        self.ready = Some(at.time);
        self.each(|player| player.input(&Input { id: &id, source: &source, blocks: &texts }, at));
        Ok(())
    }

    fn chunks(&mut self, chunks: &Part, step: StepNumber) {
        if self.streaming.as_ref().is_some_and(|reply| !reply.goes_on_with(chunks, step)) {
            self.end_attempt();
        }
        self.streaming.get_or_insert_with(|| Streamed::new(step, self.at)).add(chunks, self.at);
    }

    fn uncommitted(&mut self, Streamed { output, step, first, last, finish, usage }: &Streamed) {
        let fate = finish.as_ref().and_then(Reason::live_guard_said).map_or(Fate::Lost, Fate::Dropped);
        self.progress.totals.attempts += 1;
        self.answer(output, *step, &fate, *usage, [*first, *last]);
    }

    fn message(&mut self, data: Data) -> Result<()> {
        let (step, usage, at) = (data.step(), read::<Option<Usage>>(data.usage).ok().flatten(), self.at);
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
        usage: Option<Usage>,
        [first, last]: [Position; 2],
    ) {
        (self.step, self.announced) = (step, output.calls());
        self.progress.totals.output += output.streamed() as u64;
        let (sent, idle_ms) =
            (self.ready.replace(last.time).unwrap_or(first.time), std::mem::take(&mut self.idle_ms));
        let costs = self.players.iter_mut().map(|player| {
            player.request(sent, idle_ms, first);
            player.answer(output, fate, usage, last)
        });
        let cost = costs.reduce(|first, _| first).unwrap_or_default();
        self.progress.totals.tokens += cost.tokens;
        self.progress.task.cost += cost;
        self.worked(TaskEnd::Unended);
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
            self.each(|player| player.request(at.time, 0, at));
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
        if is_made_up {
            self.each(|player| drop(player.running.finish(&result.call_id)));
        } else {
            self.each(|player| player.result(&result, at));
        }
        Ok(())
    }
}
