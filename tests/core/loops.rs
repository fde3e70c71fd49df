//! Incidents grouped into loops, with their costs and outcomes.

use dsh_unloop::detect::text::Channel;
use dsh_unloop::guard::TurnEnd;
use dsh_unloop::incident::Action;
use dsh_unloop::loops::{Ending, LoopUpdate, Outcome};
use serde_json::json;

use crate::agent::Agent;

/// Repeats a failing call, at 100 tokens a request, and gathers the updates.
fn fail(agent: &mut Agent, times: usize, updates: &mut Vec<LoopUpdate>) {
    for _ in 0..times {
        agent.bash("make", "Error: no rule");
        agent.used(100);
        updates.extend(agent.guard.take_loop_updates());
    }
}

/// Ends the turn, and returns its only loop.
fn the_loop(agent: &mut Agent, how: TurnEnd, mut updates: Vec<LoopUpdate>) -> LoopUpdate {
    agent.guard.turn_ended(&agent.policy, how);
    updates.extend(agent.guard.take_loop_updates());
    assert!(updates.iter().all(|update| update.state.id == updates[0].state.id));
    updates.into_iter().fold(None, |earlier, update| Some(update.following(earlier))).unwrap()
}

fn outcomes(found: &LoopUpdate) -> Vec<Outcome> {
    found.settled.iter().map(|settled| settled.outcome).collect()
}

#[test]
fn a_loop_that_the_model_leaves_costs_its_repeats_and_not_the_way_out() {
    let (mut agent, mut updates) = (Agent::new(), Vec::new());
    fail(&mut agent, 12, &mut updates);
    agent.edit();
    let found = the_loop(&mut agent, TurnEnd::Completed, updates);
    assert_eq!(outcomes(&found), [Outcome::Relapsed, Outcome::Recovered]);
    let state = found.state;
    assert_eq!((state.ending, state.cost.requests, state.cost.tokens), (Some(Ending::Recovered), 11, 1100));
    assert_eq!((state.end - state.start, state.notices, state.notices_that_worked), (10_000, 2, 1));
}

#[test]
fn a_stop_ends_the_loop_and_its_request_costs_nothing() {
    let (mut agent, mut sent) = (Agent::new(), 0);
    while agent.bash("make", "Error: no rule") {
        sent += 1;
    }
    let found = the_loop(&mut agent, TurnEnd::Stopped, Vec::new());
    assert_eq!((found.state.ending, found.state.cost.requests), (Some(Ending::Stopped), sent - 1));
    assert_eq!(outcomes(&found).last(), Some(&Outcome::Stopped));
    let firsts =
        agent.incidents.iter().filter(|(_, verdict)| verdict.is_first).map(|(_, verdict)| verdict.action);
    assert_eq!(firsts.collect::<Vec<_>>(), [Action::Notice, Action::Stop]);
}

#[test]
fn an_observed_loop_stays_one_past_its_stop() {
    let (mut agent, mut updates) = (Agent::with(json!({ "mode": "observe" })), Vec::new());
    fail(&mut agent, 300, &mut updates);
    let state = the_loop(&mut agent, TurnEnd::Completed, updates).state;
    assert_eq!((state.ending, state.cost.requests, state.acted), (Some(Ending::RanOn), 299, false));
    assert!(state.after_stop.requests > 250);
}

#[test]
fn what_was_seen_before_an_observed_stop_is_no_progress_after_it() {
    let repeats: [fn(&mut Agent); 2] = [
        |agent| _ = agent.bash("cat notes.txt", "One line."),
        |agent| agent.say("The draft is in notes.txt."),
    ];
    for repeat in repeats {
        let (mut agent, mut updates) = (Agent::with(json!({ "mode": "observe" })), Vec::new());
        for _ in 0..100 {
            repeat(&mut agent);
            updates.extend(agent.guard.take_loop_updates());
        }
        let state = the_loop(&mut agent, TurnEnd::Interrupted, updates).state;
        assert!(state.ending == Some(Ending::RanOn) && state.after_stop.requests > 60, "{state:?}");
    }
}

#[test]
fn cuts_relapse_and_recover_and_their_tokens_are_estimates() {
    let mut agent = Agent::new();
    (0..2).for_each(|_| _ = agent.stream(Channel::Reasoning, &"Again. ".repeat(999)));
    agent.say("Fixed it.");
    let found = the_loop(&mut agent, TurnEnd::Completed, Vec::new());
    assert_eq!(outcomes(&found), [Outcome::Relapsed, Outcome::Recovered]);
    let cost = found.state.cost;
    assert!(cost.requests == 2 && cost.tokens > 0 && cost.estimated_tokens == cost.tokens);
}

#[test]
fn a_notice_counts_only_once_a_request_carries_it() {
    let mut agent = Agent::with(json!({ "cutStreams": false }));
    agent.say(&"I will check it again.\n".repeat(50));
    assert_eq!(the_loop(&mut agent, TurnEnd::Completed, Vec::new()).state.notices, 0);
    agent.hear("Go on.");
    agent.say("Done.");
    let found = the_loop(&mut agent, TurnEnd::Completed, Vec::new());
    assert_eq!((found.state.notices, outcomes(&found)), (1, vec![Outcome::Recovered]));
}
