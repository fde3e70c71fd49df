//! A parent whose subagents are stopped.

use dsh_unloop::guard::{Guard, Input, TurnEnd};
use dsh_unloop::host::Source;
use dsh_unloop::incident::{Action, Kind};
use dsh_unloop::notice::SessionNote;
use serde_json::json;

use crate::agent::{Agent, prose};

fn note_for(parent: &Agent) -> SessionNote {
    let mut child = Agent::new();
    while child.bash("npm test", "Error: 1 failed") {}
    parent.guard.subagent_stopped(&parent.policy, "child-1", &child.guard).unwrap()
}

/// Starts a subagent with a task in new words, and tells whether the request went out.
fn spawn(parent: &mut Agent) -> bool {
    let (task, report) = (prose(parent.events, 12), prose(parent.events + 1000, 30));
    parent.call("subagent", json!({ "prompt": task }), &report)
}

fn hear_of_stop(parent: &mut Agent) {
    let SessionNote { message, headline } = note_for(parent);
    let source = Source { kind: "plugin:dsh-unloop".into(), summary: Some(headline), ..Source::default() };
    let verdict =
        parent.guard.input(&parent.policy, &Input { id: "", source: &source, blocks: &[message] }, 0);
    assert_eq!(verdict.map(|verdict| verdict.incident.excerpt).as_deref(), Some("bash: npm test"));
}

/// How many subagents start, up to 30, if every `nth` of them is stopped.
fn spawned(parent: &mut Agent, nth: usize) -> usize {
    let mut round = |number: usize| {
        let is_started = spawn(parent);
        if is_started && number.is_multiple_of(nth) {
            hear_of_stop(parent);
        }
        is_started
    };
    (1..=30).take_while(|&number| round(number)).count()
}

#[test]
fn the_parent_is_told_over_what_in_its_own_language() {
    let mut parent = Agent::new();
    assert!(note_for(&parent).message.contains("child-1 was stopped for looping"));
    parent.hear("请让子代理去修测试。");
    let note = note_for(&parent).message;
    assert!(note.starts_with("[dsh-unloop] 子代理 child-1") && note.contains("bash: npm test"), "{note}");
}

#[test]
fn respawning_one_that_loops_stops_the_parent_and_a_wake_up_buys_no_fresh_start() {
    let mut parent = Agent::new();
    assert_eq!(spawned(&mut parent, 1), 4);
    let stop = &parent.incidents.last().unwrap().1;
    assert_eq!((stop.kind, stop.action), (Kind::StoppedSubagent, Action::Stop));
    parent.receive("subagent-settled", "", &["It has finished."]);
    assert_eq!(spawned(&mut parent, 1), 1);
    parent.hear("Try again.");
    assert_eq!(spawned(&mut parent, 1), 4);
}

#[test]
fn a_parent_whose_subagents_mostly_work_or_that_must_not_be_stopped_goes_on() {
    assert_eq!(spawned(&mut Agent::new(), 2), 30);
    assert_eq!(spawned(&mut Agent::with(json!({ "mode": "remind" })), 1), 30);
}

#[test]
fn one_batch_that_is_stopped_one_by_one_is_one_decision() {
    let mut parent = Agent::new();
    spawn(&mut parent);
    for _ in 0..10 {
        hear_of_stop(&mut parent);
        assert!(parent.edit());
    }
}

#[test]
fn a_stop_holds_until_a_person_a_schedule_or_a_webhook_speaks() {
    let senders = [
        ("subagent-settled", false),
        ("agent-message", false),
        ("tool-jobs", false),
        ("goal", false),
        ("user", true),
        ("schedule", true),
        ("webhook", true),
    ];
    for (sender, goes_on) in senders {
        let mut agent = Agent::new();
        while agent.bash("npm test", "Error: 1 failed") {}
        agent.guard.turn_ended(&agent.policy, TurnEnd::Stopped);
        agent.receive(sender, "", &[&prose(1, 40)]);
        assert_eq!(agent.step(), goes_on, "{sender}");
    }
}

#[test]
fn only_its_parents_message_restarts_a_subagents_counts() {
    for (sender, is_stopped) in [("parent", false), ("sibling", true)] {
        let mut child = Agent { guard: Guard::new(Some("parent".into())), ..Agent::new() };
        let source = Source {
            kind: "agent-message".into(),
            sender_session_id: Some(sender.into()),
            ..Source::default()
        };
        for _ in 0..30 {
            child.guard.input(
                &child.policy,
                &Input { id: "", source: &source, blocks: &["Check again."] },
                0,
            );
            child.times(3, |child, _| child.read("notes.txt"));
        }
        assert_eq!(
            (child.stopped_at().is_some(), child.log().is_empty()),
            (is_stopped, !is_stopped),
            "{sender}"
        );
    }
}
