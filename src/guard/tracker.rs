//! Groups an agent's incidents into loops, and follows what each costs and how it ends.

use crate::incident::{Action, Incident, Kind};
use crate::loops::{Cost, Ending, Loop, LoopUpdate, Outcome, Settled};

/// Updates that nobody takes are dropped, the oldest first.
const UPDATES_KEPT: usize = 64;

/// One or more requests in a row.
#[derive(Clone, Copy, Debug, Default)]
struct RequestSpan {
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
    /// It made progress, or its cost is already in a loop.
    Accounted,
}

#[derive(Debug, Default)]
pub(super) struct Tracker {
    /// Requests since the last progress that are in no loop yet.
    fruitless: Option<RequestSpan>,
    request: RequestSpan,
    standing: Standing,
    follows_stop: bool,
    open: Option<Loop>,
    /// The latest cut and the latest warning, with the times of their incidents, until their outcomes are known.
    awaited: Vec<(Action, u64)>,
    settled: Vec<Settled>,
    updates: Vec<LoopUpdate>,
    last_id: u64,
}

impl Tracker {
    /// A step or a retry begins. Its request counts once it is [`sent`](Self::sent).
    pub(super) fn next_request(&mut self, now: u64) {
        let finished = self.request;
        if self.open.is_some() {
            self.open = self.current();
        } else if self.standing == Standing::Unjudged && finished.cost.requests > 0 {
            self.fruitless.get_or_insert(RequestSpan { cost: Cost::default(), ..finished }).cost +=
                finished.cost;
        }
        self.follows_stop = self.open.as_ref().is_some_and(|open| open.stops > 0);
        (self.request, self.standing) =
            (RequestSpan { start: now, end: now, ..RequestSpan::default() }, Standing::Unjudged);
    }

    pub(super) fn sent(&mut self) {
        self.request.cost.requests = 1;
    }

    /// Sets the cost of the latest request, and returns the one that it had.
    pub(super) fn set_cost(&mut self, cost: Cost, now: u64) -> Cost {
        self.request.end = self.request.end.max(now);
        std::mem::replace(&mut self.request.cost, cost)
    }

    /// Adds `incident` to the open loop, or opens one, and returns its id.
    pub(super) fn found(&mut self, incident: &Incident, acted: bool, now: u64) -> u64 {
        let Incident { kind, action, summary, excerpt, .. } = incident;
        let is_within_replies = self.open.as_ref().is_some_and(|open| !open.kind.spans_requests());
        match (action, kind) {
            (Action::Stop, _) => self.settle(Outcome::Stopped, |_| true),
            // This is about earlier replies: the latest was sound.
            (_, Kind::PollutedHistory) => self.settle(Outcome::Recovered, |_| is_within_replies),
            _ => {
                self.settle(Outcome::Relapsed, |earlier| (earlier == Action::Cut) == (*action == Action::Cut))
            }
        };
        let open = self.open.get_or_insert_with(|| {
            let before = self.fruitless.take().filter(|_| kind.spans_requests());
            let start = before
                .map_or(if self.request.cost.requests > 0 { self.request.start } else { now }, |b| b.start);
            self.last_id = now.max(self.last_id + 1);
            Loop {
                id: self.last_id,
                start,
                end: now,
                kind: *kind,
                summary: String::new(),
                excerpt: String::new(),
                cost: before.unwrap_or_default().cost,
                after_stop: Cost::default(),
                notices: 0,
                refusals: 0,
                cuts: 0,
                stops: 0,
                notices_that_worked: 0,
                retries_that_worked: 0,
                acted,
                ending: None,
            }
        });
        if kind.spans_requests() || !open.kind.spans_requests() {
            (open.kind, open.summary, open.excerpt) = (*kind, summary.clone(), excerpt.clone());
        }
        (open.end, self.standing) = (now, Standing::Looping);
        open.id
    }

    /// Counts an action as carried out, and tells whether it is the first of its sort in the loop.
    pub(super) fn done(&mut self, action: Action, raised: u64) -> bool {
        let Some(open) = &mut self.open else { return true };
        let count = match action {
            Action::Wait => return true,
            Action::Notice | Action::Fold => &mut open.notices,
            Action::Deny => &mut open.refusals,
            Action::Cut => &mut open.cuts,
            Action::Stop => &mut open.stops,
        };
        *count += 1;
        let is_first = *count == 1;
        if action != Action::Stop {
            self.awaited.push((action, raised));
        }
        self.publish(self.current());
        is_first
    }

    /// A reply has completed without looping. That ends a loop within replies, but not one across them.
    pub(super) fn sound_reply(&mut self) {
        if self.open.as_ref().is_some_and(|open| !open.kind.spans_requests()) {
            self.close(Ending::Recovered);
        } else if self.settle(Outcome::Recovered, |action| action == Action::Cut) {
            self.publish(self.current());
        }
    }

    /// A loop within replies ends only by a sound reply: a call of the looping reply itself proves nothing.
    pub(super) fn progress(&mut self) {
        if self.open.as_ref().is_none_or(|open| open.kind.spans_requests()) {
            self.close(Ending::Recovered);
            self.standing = Standing::Accounted;
        }
    }

    pub(super) fn close(&mut self, ending: Ending) {
        self.fruitless = None;
        if ending == Ending::Recovered && self.standing == Standing::Unjudged && self.open.is_some() {
            self.standing = Standing::Accounted;
        }
        let outcome = match ending {
            Ending::Recovered => Outcome::Recovered,
            Ending::Stopped => Outcome::Stopped,
            Ending::RanOn => Outcome::Relapsed,
        };
        // Whether a warning would have worked is unknown if no request followed it.
        if ending != Ending::RanOn || self.standing == Standing::Unjudged {
            self.settle(outcome, |_| true);
        }
        self.awaited.clear();
        let Some(last) = self.current() else { return };
        (self.open, self.standing) = (None, Standing::Accounted);
        self.publish(Some(Loop { ending: Some(ending), ..last }));
    }

    /// Publishes the open loop as it stands, since the process may end before it does.
    pub(super) fn checkpoint(&mut self) {
        self.publish(self.current());
    }

    /// The open loop, with the latest request if that belongs to it.
    pub(super) fn current(&self) -> Option<Loop> {
        let mut open = self.open.clone()?;
        let belongs = match self.standing {
            Standing::Unjudged => open.kind.spans_requests(),
            Standing::Looping => true,
            Standing::Accounted => false,
        };
        if belongs {
            open.cost += self.request.cost;
            open.end = open.end.max(self.request.end);
            if self.follows_stop {
                open.after_stop += self.request.cost;
            }
        }
        Some(open)
    }

    pub(super) fn take_updates(&mut self) -> Vec<LoopUpdate> {
        std::mem::take(&mut self.updates)
    }

    /// Gives `outcome` to the awaited actions that `concerns` picks, and tells whether there were any.
    fn settle(&mut self, outcome: Outcome, concerns: impl Fn(Action) -> bool) -> bool {
        let before = self.settled.len();
        for (action, raised) in self.awaited.extract_if(.., |(action, _)| concerns(*action)) {
            self.settled.push(Settled { action, raised, outcome });
            if let (Some(open), Outcome::Recovered) = (&mut self.open, outcome) {
                open.notices_that_worked += u32::from(action == Action::Notice);
                open.retries_that_worked += u32::from(action == Action::Cut);
            }
        }
        self.settled.len() > before
    }

    fn publish(&mut self, state: Option<Loop>) {
        let Some(state) = state else { return };
        if self.updates.len() == UPDATES_KEPT {
            self.updates.remove(0);
        }
        self.updates.push(LoopUpdate { state, settled: std::mem::take(&mut self.settled) });
    }
}
