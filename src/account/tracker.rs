//! Builds the records of an agent's loops from its events.
//!
//! What the guard *did* is counted when the session shows it, and not when it is decided. So a replay of the
//! log comes to the same record, and a notice or a stop that a person's Stop has overtaken is in neither.

use serde::{Deserialize, Serialize};

use super::incident::{Action, Incident};
use super::{Cost, Ending, Loop, Outcome, Tally};

/// Updates are taken after each event, which makes a few at most. Beyond this many the oldest are dropped.
const UPDATES_KEPT: usize = 16;

/// An action whose outcome is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settled {
    /// What was done.
    pub action: Action,
    /// The `time` of its incident.
    pub raised: u64,
    /// What followed.
    pub outcome: Outcome,
}

/// All that is known of a loop so far, and what has been settled since its last update.
pub type Update = (Loop, Vec<Settled>);

/// One or more requests in a row.
#[derive(Clone, Copy, Debug, Default)]
struct Requests {
    cost: Cost,
    start: u64,
    end: u64,
}

/// What the latest request has turned out to be so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Standing {
    #[default]
    Unjudged,
    Looping,
    Progress,
    /// Its cost is in a loop that has ended.
    Charged,
}

/// A loop, with what is still to be seen of it.
#[derive(Debug)]
struct Followed {
    record: Loop,
    /// The actions that it has drawn, and the time of the latest.
    drawn: (Vec<Action>, u64),
    /// The latest cut and the latest warning, with their times and the loop's requests by then.
    awaited: Vec<(Action, u64, u64)>,
    settled: Vec<Settled>,
    /// What the step has shown. It holds only if no person breaks the step off.
    has_sound_reply: bool,
    is_leaving: bool,
}

impl Followed {
    /// Gives `outcome` to the awaited actions that `concerns` picks.
    fn settle(&mut self, outcome: Outcome, concerns: impl Fn(Action, u64) -> bool) {
        for (action, raised, _) in self.awaited.extract_if(.., |&mut (action, _, by)| concerns(action, by)) {
            self.record.tally.outcomes.add(action, outcome);
            self.settled.push(Settled { action, raised, outcome });
        }
    }
}

/// Groups one agent's incidents into loops, and follows what each costs and how it ends.
#[derive(Debug, Default)]
pub struct Tracker {
    /// Requests since the last progress that are in no loop yet.
    fruitless: Option<Requests>,
    request: Requests,
    standing: Standing,
    /// Whether a stop that was not carried out would have kept the latest request from going out.
    is_past_stop: bool,
    /// Kept after its end until the next request, which may still carry a notice that it drew.
    latest: Option<Followed>,
    updates: Vec<Update>,
    last_id: u64,
}

impl Tracker {
    /// A step or a retry begins.
    pub fn next_request(&mut self, now: u64) {
        self.step_completed();
        match (self.current(), &mut self.latest) {
            (Some(current), Some(open)) => open.record = current,
            _ => self.latest = None,
        }
        if self.latest.is_none() && self.standing == Standing::Unjudged && self.request.cost.requests > 0 {
            let first = Requests { cost: Cost::default(), ..self.request };
            self.fruitless.get_or_insert(first).cost += self.request.cost;
        }
        self.is_past_stop = self.open().is_some_and(|open| open.record.tally.would.stops > 0);
        self.request = Requests { start: now, end: now, cost: Cost::default() };
        self.standing = Standing::Unjudged;
    }

    /// Sets the cost of the latest request, and returns the one that it had.
    pub fn set_cost(&mut self, cost: Cost, now: u64) -> Cost {
        self.request.end = self.request.end.max(now);
        std::mem::replace(&mut self.request.cost, cost)
    }

    /// The cost of the latest request.
    pub fn cost(&self) -> Cost {
        self.request.cost
    }

    /// Adds `incident` to the open loop, or opens one, and returns its id.
    pub fn found(&mut self, incident: &Incident, now: u64) -> u64 {
        self.step_completed();
        if self.open().is_none() {
            let before = self.fruitless.take().filter(|_| incident.kind.spans_requests());
            let own =
                Some(self.request).filter(|own| own.cost.requests > 0 && !incident.kind.is_about_input());
            let record = Loop {
                id: self.new_id(now),
                start: before.or(own).map_or(now, |first| first.start),
                cost: before.unwrap_or_default().cost,
                ..Loop::opened_by(incident, now)
            };
            let (drawn, awaited, settled, has_sound_reply, is_leaving) = Default::default();
            self.latest = Some(Followed { record, drawn, awaited, settled, has_sound_reply, is_leaving });
        }
        if self.standing != Standing::Charged && !incident.kind.is_about_input() {
            self.standing = Standing::Looping;
        }
        let open = self.latest.as_mut().expect("a loop has just been opened");
        open.record.describe(incident);
        (open.record.end, open.drawn.1) = (now, now);
        open.record.id
    }

    /// The open loop has gone on without drawing an action, and `incident` tells how far.
    pub fn goes_on(&mut self, incident: &Incident) {
        self.open().into_iter().for_each(|open| open.record.describe(incident));
    }

    /// The guard has decided on `action`, which `is_real` unless it only observes or is replayed. Tells whether
    /// it is the first of its sort in the loop.
    pub fn decided(&mut self, action: Action, is_real: bool) -> bool {
        let Some(latest) = &mut self.latest else { return true };
        let is_first = !latest.drawn.0.contains(&action);
        latest.drawn.0.extend(is_first.then_some(action));
        if !is_real {
            latest.record.tally.would.add(action);
            self.is_past_stop |= action == Action::Stop && self.request.cost.requests == 0;
            self.publish();
        }
        is_first
    }

    /// Whether the guard has decided on any action in the latest loop.
    pub fn has_drawn_action(&self) -> bool {
        self.latest.as_ref().is_some_and(|latest| !latest.drawn.0.is_empty())
    }

    /// The session shows that the live guard took `action`.
    pub fn done(&mut self, action: Action) {
        let requests = self.current().map_or(0, |current| current.cost.requests);
        let Some(latest) = &mut self.latest else { return };
        latest.record.tally.did.add(action);
        if latest.record.ending.is_none()
            && !latest.is_leaving
            && ![Action::Wait, Action::Stop].contains(&action)
        {
            latest
                .settle(Outcome::Relapsed, |earlier, _| (earlier == Action::Cut) == (action == Action::Cut));
            latest.awaited.push((action, latest.drawn.1, requests));
        }
        self.publish();
    }

    /// A task has used up its budget, having `spent` this much since its `start`. That is no part of any loop.
    pub fn over_budget(&mut self, stop: &Incident, start: u64, spent: Cost, now: u64) -> Loop {
        Loop { id: self.new_id(now), start, cost: spent, ..Loop::opened_by(stop, now) }
    }

    /// Adds a `record` that needs no following.
    pub fn add(&mut self, record: Loop) {
        self.push((record, Vec::new()));
    }

    /// A reply has come without looping. That ends a loop within replies, but not one across them.
    pub fn sound_reply(&mut self) {
        if let Some(open) = self.open() {
            open.has_sound_reply = true;
            open.is_leaving |= !open.record.kind.spans_requests();
        }
    }

    /// A call or a round has brought something new. A call of a reply that looped proves nothing, though.
    pub fn progress(&mut self) {
        match self.open() {
            Some(open) if open.record.kind.spans_requests() => open.is_leaving = true,
            Some(open) if !open.is_leaving => return,
            _ => {}
        }
        self.fruitless = None;
        if self.standing == Standing::Unjudged {
            self.standing = Standing::Progress;
        }
    }

    /// The model has given an answer, which is the way out of any loop unless it looped itself.
    pub fn answered(&mut self) {
        if self.standing != Standing::Looping {
            self.progress();
        }
    }

    /// What the step has shown now holds.
    pub fn step_completed(&mut self) {
        let Some(open) = self.open() else { return };
        let known = open.settled.len();
        if std::mem::take(&mut open.has_sound_reply) {
            open.settle(Outcome::Recovered, |action, _| action == Action::Cut);
        }
        if open.is_leaving {
            self.close(Ending::Recovered);
        } else if open.settled.len() > known {
            self.publish();
        }
    }

    /// Ends the open loop, if there is one.
    pub fn close(&mut self, ending: Ending) {
        self.fruitless = None;
        if self.open().is_none() && self.standing == Standing::Unjudged {
            self.standing = Standing::Progress;
        }
        let (Some(mut last), Some(open)) = (self.current(), &mut self.latest) else { return };
        // An action has no outcome unless the model had a whole request in which to heed it.
        let had = if self.standing == Standing::Looping { &last } else { &open.record }.cost.requests;
        match ending {
            Ending::Recovered => open.settle(Outcome::Recovered, |_, _| true),
            Ending::Stopped => open.settle(Outcome::Stopped, |_, _| true),
            Ending::RanOn => open.settle(Outcome::Relapsed, |_, by_then| had > by_then),
        }
        self.standing = if last.cost == open.record.cost { Standing::Progress } else { Standing::Charged };
        (last.ending, last.tally.outcomes) = (Some(ending), open.record.tally.outcomes);
        open.record = last;
        self.publish();
    }

    /// The open loop, with the latest request if that belongs to it.
    pub fn current(&self) -> Option<Loop> {
        let mut open = self.latest.as_ref().filter(|latest| latest.record.ending.is_none())?.record.clone();
        if self.standing == Standing::Looping
            || (self.standing == Standing::Unjudged && open.kind.spans_requests())
        {
            open.cost += self.request.cost;
            open.end = open.end.max(self.request.end);
            if self.is_past_stop {
                open.tally.would_save += self.request.cost;
            }
        }
        Some(open)
    }

    /// For a replay, which knows more of a cut than the guard does.
    pub fn tally(&mut self) -> Option<&mut Tally> {
        self.open().map(|open| &mut open.record.tally)
    }

    /// Hands the latest loop on as it stands, since the process may end before it does.
    pub fn publish(&mut self) {
        let (current, Some(latest)) = (self.current(), &mut self.latest) else { return };
        let update = (current.unwrap_or_else(|| latest.record.clone()), std::mem::take(&mut latest.settled));
        self.push(update);
    }

    /// News since the last call of this method, with one update for each loop in a row.
    pub fn take_updates(&mut self) -> Vec<Update> {
        std::mem::take(&mut self.updates)
    }

    fn push(&mut self, (record, mut settled): Update) {
        if let Some((_, earlier)) = self.updates.pop_if(|(last, _)| last.id == record.id) {
            settled.splice(..0, earlier.into_iter().take(UPDATES_KEPT));
        }
        self.updates.drain(..self.updates.len().saturating_sub(UPDATES_KEPT));
        self.updates.push((record, settled));
    }

    fn open(&mut self) -> Option<&mut Followed> {
        self.latest.as_mut().filter(|latest| latest.record.ending.is_none())
    }

    fn new_id(&mut self, now: u64) -> u64 {
        self.last_id = now.max(self.last_id + 1);
        self.last_id
    }
}
