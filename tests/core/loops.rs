//! Incidents grouped into loops, with their costs and outcomes.

use dsh_unloop::account::{Ending, Loop, Outcome};
use dsh_unloop::detect::text::Channel;
use dsh_unloop::guard::{Input, TurnEnd};
use dsh_unloop::host::Source;
use dsh_unloop::incident::{Action, Kind};
use serde_json::json;

use crate::agent::{Agent, prose};

/// An agent whose host writes the guard's notices into the session, since only those count.
struct Hosted {
    agent: Agent,
    shown: usize,
    loops: Vec<(Loop, Vec<Outcome>)>,
}

impl Hosted {
    fn with(config: serde_json::Value) -> Self {
        Self { agent: Agent::with(config), shown: 0, loops: Vec::new() }
    }

    /// Shows the session what has been raised so far, and does `work` at 100 tokens a request.
    fn then<T>(&mut self, work: impl FnOnce(&mut Agent) -> T) -> T {
        let Agent { guard, policy, incidents, now, .. } = &mut self.agent;
        for (_, verdict) in incidents[self.shown..].iter().filter(|(_, verdict)| verdict.acted) {
            let source = Source {
                kind: "plugin:dsh-unloop".into(),
                summary: Some(verdict.headline()),
                ..Source::default()
            };
            match verdict.action {
                Action::Notice | Action::Cut => {
                    _ = guard.input(policy, &Input { id: "", source: &source, blocks: &[""] }, *now)
                }
                Action::Fold => guard.history_rewritten(&source),
                _ => {}
            }
        }
        self.shown = incidents.len();
        let result = work(&mut self.agent);
        if self.agent.guard.latest_cost().tokens == 0 && self.agent.guard.latest_cost().requests > 0 {
            self.agent.used(100);
        }
        self.follow();
        result
    }

    fn follow(&mut self) {
        for (record, settled) in self.agent.guard.take_loop_updates() {
            let earlier = self.loops.iter().position(|(known, _)| known.id == record.id);
            let mut outcomes = earlier.map(|at| self.loops.remove(at).1).unwrap_or_default();
            outcomes.extend(settled.iter().map(|settled| settled.outcome));
            self.loops.push((record, outcomes));
        }
    }

    /// Repeats a failing call, and tells how often it ran.
    fn fail(&mut self, times: usize) -> u64 {
        (0..times).take_while(|_| self.then(|agent| agent.bash("make", "Error: no rule"))).count() as u64
    }

    fn run_away(&mut self) {
        self.then(|agent| agent.stream(Channel::Reasoning, &"Again. ".repeat(9999)));
    }

    /// Ends the turn, and returns the only loop so far.
    #[track_caller]
    fn end(&mut self, how: TurnEnd) -> (Loop, Vec<Outcome>) {
        self.agent.guard.turn_ended(&self.agent.policy, how);
        self.follow();
        assert_eq!(self.loops.len(), 1, "{:?}", self.loops);
        self.loops[0].clone()
    }
}

#[test]
fn a_loop_that_the_model_leaves_costs_its_repeats_and_not_the_way_out() {
    let mut host = Hosted::with(json!({ "mode": "remind", "callWarnCount": 6, "callReWarnEvery": 5 }));
    host.fail(12);
    host.then(Agent::edit);
    let (found, outcomes) = host.end(TurnEnd::Completed);
    assert_eq!(outcomes, [Outcome::Relapsed, Outcome::Recovered]);
    assert_eq!((found.ending, found.cost.requests, found.cost.tokens), (Some(Ending::Recovered), 11, 1100));
    assert_eq!((found.end - found.start, found.tally.did.notices), (10_000, 2));
}

#[test]
fn a_stop_ends_the_loop_and_its_request_costs_nothing() {
    let mut host = Hosted::with(json!({}));
    let ran = host.fail(99);
    let (found, outcomes) = host.end(TurnEnd::Stopped);
    assert_eq!(
        (found.ending, found.cost.requests, found.tally.did.stops),
        (Some(Ending::Stopped), ran - 1, 1)
    );
    assert_eq!(outcomes.last(), Some(&Outcome::Stopped));
    let firsts = host.agent.incidents.iter().filter(|(_, verdict)| verdict.is_first);
    let firsts: Vec<_> = firsts.map(|(_, verdict)| verdict.action).collect();
    assert!(firsts.is_sorted_by(|one, next| one < next) && firsts.ends_with(&[Action::Stop]), "{firsts:?}");
}

#[test]
fn what_a_person_breaks_off_has_neither_ended_nor_been_stopped() {
    let scenes: [fn(&mut Hosted); 3] = [
        // The stop has been decided, but the person is quicker.
        |host| _ = host.fail(99),
        // The aborted call returns something new.
        |host| {
            host.fail(7);
            host.then(|agent| agent.bash("make", "Error: the tool call was aborted by the user"));
        },
        // The host keeps what there is of a retry.
        |host| {
            host.run_away();
            host.then(|agent| agent.say("Let me"));
        },
    ];
    for scene in scenes {
        let mut host = Hosted::with(json!({}));
        scene(&mut host);
        let (found, outcomes) = host.end(TurnEnd::Interrupted);
        assert_eq!((found.ending, found.tally.did.stops), (Some(Ending::RanOn), 0));
        assert!(outcomes.iter().all(|&outcome| outcome == Outcome::Relapsed), "{outcomes:?}");
    }
}

#[test]
fn a_budget_has_a_record_of_its_own_with_all_that_the_task_spent() {
    let mut host = Hosted::with(json!({ "maxRequests": 9 }));
    host.then(Agent::edit);
    host.fail(99);
    host.agent.guard.turn_ended(&host.agent.policy, TurnEnd::Stopped);
    host.follow();
    let told = host
        .loops
        .iter()
        .map(|(it, _)| (it.kind, it.ending, it.cost.requests, it.cost.tokens, it.tally.did.stops));
    assert_eq!(
        told.collect::<Vec<_>>(),
        [
            (Kind::RepeatedCall, Some(Ending::RanOn), 7, 700, 0),
            (Kind::OverBudget, Some(Ending::Stopped), 9, 900, 1)
        ]
    );
}

#[test]
fn what_was_seen_before_an_observed_stop_is_no_progress_after_it() {
    let repeats: [fn(&mut Agent); 3] = [
        |agent| _ = agent.bash("make", "Error: no rule"),
        |agent| _ = agent.bash("cat notes.txt", "One line."),
        |agent| agent.say("The draft is in notes.txt."),
    ];
    for repeat in repeats {
        let mut host = Hosted::with(json!({ "mode": "observe" }));
        (0..100).for_each(|_| host.then(repeat));
        let (Loop { ending, cost, tally, .. }, _) = host.end(TurnEnd::Interrupted);
        assert_eq!((ending, tally.would.stops, tally.did.any()), (Some(Ending::RanOn), 1, false));
        assert!(cost.requests >= 99 && tally.would_save.requests > 60, "{tally:?}");
    }
}

#[test]
fn cuts_relapse_and_recover_and_their_tokens_are_estimates() {
    let mut host = Hosted::with(json!({}));
    (0..2).for_each(|_| host.run_away());
    host.then(|agent| agent.say("Fixed it."));
    let (Loop { cost, .. }, outcomes) = host.end(TurnEnd::Completed);
    assert_eq!(outcomes, [Outcome::Relapsed, Outcome::Recovered]);
    assert!(cost.requests == 2 && cost.tokens > 0 && cost.estimated_tokens == cost.tokens);
}

#[test]
fn a_notice_counts_only_once_a_request_carries_it_and_a_reply_is_charged_once() {
    let mut host = Hosted::with(json!({ "cutStreams": false }));
    host.then(|agent| agent.say(&"I will check it again.\n".repeat(50)));
    assert_eq!(host.end(TurnEnd::Completed).0.tally.did.notices, 0);
    for seed in 0..2 {
        host.agent.hear("Go on.");
        host.then(|agent| agent.say(&prose(seed, 9)));
        host.end(TurnEnd::Completed);
    }
    let (found, _) = &host.loops[0];
    assert_eq!(
        (found.kind, found.cost.requests, found.ending),
        (Kind::DenseOutput, 1, Some(Ending::Recovered))
    );
    assert_eq!(found.tally.did.notices as usize, host.agent.delivered.len());
}
