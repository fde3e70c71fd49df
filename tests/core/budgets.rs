//! `maxRequests`, `maxTokens` and `maxMinutes`.

use dsh_unloop::detect::text::Channel;
use dsh_unloop::guard::TurnEnd;
use dsh_unloop::host::usage::Usage;
use dsh_unloop::incident::Action;
use serde_json::{Value, json};

use crate::agent::{Agent, NOTHING, utf16};

/// Does healthy work until a request is stopped, and tells how many went out.
fn work(agent: &mut Agent, tokens: u32) -> usize {
    let sent = (0..200).take_while(|_| {
        let is_sent = agent.edit();
        if is_sent {
            agent.used(tokens);
        }
        is_sent
    });
    let sent = sent.count();
    agent.guard.turn_ended(&agent.policy, TurnEnd::Stopped);
    sent
}

#[test]
fn the_request_that_would_pass_a_budget_is_not_sent_and_the_stop_names_the_key() {
    // A step takes a second.
    for (key, value, sent) in [("maxRequests", 7.0, 7), ("maxTokens", 5500.0, 5), ("maxMinutes", 0.5, 30)] {
        for request in ["Do the task.", "请完成任务。"] {
            let mut agent = Agent::with(json!({ key: value, "mode": "remind" }));
            agent.hear(request);
            assert_eq!(work(&mut agent, 1000), sent, "{key}");
            assert_eq!(agent.log()[1..], [format!("{} over-budget stop", sent + 1)]);
            assert!(agent.message(1).contains(key));
        }
    }
    let mut unlimited = Agent::new();
    assert_eq!((work(&mut unlimited, 1_000_000), unlimited.log()), (200, NOTHING.map(String::from).into()));
}

#[test]
fn only_a_new_task_restarts_them() {
    let after = |between: fn(&mut Agent)| {
        let mut agent = Agent::with(json!({ "maxRequests": 5 }));
        work(&mut agent, 0);
        between(&mut agent);
        work(&mut agent, 0)
    };
    assert_eq!(after(|agent| agent.receive("goal", "", &["Round 2."])), 0);
    assert_eq!(after(|agent| agent.receive("subagent-settled", "", &["It has finished."])), 0);
    assert_eq!(after(|agent| agent.guard.set_off(true)), 0);
    assert_eq!(after(|agent| agent.guard.course("goal/change", Some("block"))), 0);
    assert_eq!(after(|agent| agent.guard.course("goal/change", Some("resume"))), 5);
    assert_eq!(after(|agent| agent.guard.course("agent/retry", None)), 5);
    assert_eq!(after(|agent| agent.hear("Go on.")), 5);
}

#[test]
fn subagents_spend_from_their_parents_budget() {
    let config = || -> Value { json!({ "maxRequests": 10 }) };
    let [mut parent, mut child, mut grandchild] = [(); 3].map(|()| Agent::with(config()));
    child.guard.work_for(&parent.guard);
    grandchild.guard.work_for(&child.guard);
    parent.times(3, |agent, _| agent.edit());
    child.hear("Do your part.");
    child.times(3, |agent, _| agent.edit());
    assert_eq!((work(&mut grandchild, 0), work(&mut parent, 0)), (4, 0));
}

#[test]
fn a_cut_reply_counts_by_its_estimate() {
    let mut agent = Agent::with(json!({ "maxTokens": 35_000, "cutRetries": 9 }));
    agent.edit();
    agent.used(10_000);
    (0..2).for_each(|_| _ = agent.stream(Channel::Text, &"Again. ".repeat(999)));
    assert!(!agent.step());
}

#[test]
fn a_reply_whose_usage_is_all_zeros_counts_by_its_estimate() {
    for (output, sent) in [("a".repeat(10_000), 3), ("字".repeat(6000), 2)] {
        let mut agent = Agent::with(json!({ "maxTokens": 20_000 }));
        let requests = (0..99).take_while(|_| {
            let is_sent = agent.edit();
            agent.guard.usage(Usage::default(), [&[], &[], &utf16(&output)], agent.now);
            is_sent
        });
        assert_eq!(requests.count(), sent);
    }
}

#[test]
fn observe_mode_records_one_stop_and_sends_on() {
    let mut agent = Agent::with(json!({ "maxRequests": 3, "mode": "observe" }));
    agent.times(20, |agent, _| agent.edit());
    assert_eq!(agent.log(), ["3 over-budget notice", "4 over-budget stop"]);
    assert!(agent.incidents[0].1.failure().is_none());
}

#[test]
fn the_model_is_told_to_wrap_up_once_near_the_end_of_each_task() {
    // A step takes a second and 1,000 tokens. Each row gives the requests made before the notice.
    let cases = [
        ("maxRequests", 2.0, 1),
        ("maxRequests", 5.0, 3),
        ("maxRequests", 20.0, 17),
        ("maxRequests", 160.0, 152),
        ("maxTokens", 2500.0, 1),
        ("maxTokens", 20_500.0, 17),
        ("maxMinutes", 0.51, 27),
        ("maxMinutes", 3.01, 172),
    ];
    for (key, value, before) in cases {
        let mut agent = Agent::with(json!({ key: value }));
        for (task, (request, words)) in
            [("Do the task.", "handover"), ("请完成任务。", "交接")].iter().enumerate()
        {
            agent.hear(request);
            let start = agent.events + 1;
            while agent.edit() {
                agent.used(1000);
            }
            let notices =
                agent.incidents.iter().filter(|(at, found)| *at >= start && found.action == Action::Notice);
            let told: Vec<_> = notices.map(|(at, _)| at - start).collect();
            agent.guard.turn_ended(&agent.policy, TurnEnd::Stopped);
            assert_eq!((told, agent.delivered.len()), (vec![before], task + 1), "{key} {value}");
            assert!(agent.delivered[task].message.contains(words));
        }
    }
}
