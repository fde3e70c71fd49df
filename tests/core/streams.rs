//! Cuts, retries and giving up.

use dsh_unloop::detect::text::Channel::{Arguments, Reasoning, Text};
use dsh_unloop::guard::{Guard, Input};
use dsh_unloop::host::Source;
use dsh_unloop::incident::Action::{self, Cut, Stop};
use serde_json::json;

use crate::agent::{Agent, prose, utf16};

fn flood() -> String {
    "好。写。执行。".repeat(4000)
}

fn run_away(agent: &mut Agent) -> Action {
    agent.stream(Reasoning, &flood()).unwrap()
}

#[test]
fn two_cuts_are_retried_the_third_stops_and_the_budget_restarts() {
    let mut agent = Agent::new();
    assert_eq!([(); 4].map(|()| run_away(&mut agent)), [Cut, Cut, Stop, Cut]);
    assert!(agent.message(2).contains("/unloop off") && agent.message(2).contains("cutStreams: false"));
    assert_eq!(run_away(&mut Agent::with(json!({ "cutRetries": 0 }))), Stop);
}

#[test]
fn only_something_new_refills_the_budget() {
    let third_after = |between: fn(&mut Agent)| {
        let mut agent = Agent::new();
        agent.say("On it.");
        agent.read("a");
        assert_eq!([run_away(&mut agent), run_away(&mut agent)], [Cut, Cut]);
        between(&mut agent);
        run_away(&mut agent)
    };
    assert_eq!(third_after(|agent| agent.say("On it.")), Stop);
    assert_eq!(third_after(|agent| _ = agent.read("a")), Stop);
    assert_eq!(third_after(|agent| agent.receive("goal", "", &["Go on."])), Stop);
    assert_eq!(third_after(|agent| agent.say("Found the cause.")), Cut);
    assert_eq!(third_after(|agent| _ = agent.read("b")), Cut);
    assert_eq!(third_after(|agent| agent.hear("Try again.")), Cut);
}

#[test]
fn the_incident_is_the_same_under_any_chunking() {
    let text = utf16(&format!("{} {}", prose(2, 9000), "😀 once more ".repeat(3000)));
    let incident = |size| {
        let mut agent = Agent::new();
        text.chunks(size).find_map(|chunk| agent.guard.stream(&agent.policy, Text, chunk, 0)).unwrap()
    };
    for size in [1, 3, 128, 50_000] {
        assert_eq!(incident(size), incident(text.len()));
    }
    assert!(!incident(1).message.contains(char::REPLACEMENT_CHARACTER));
}

#[test]
fn a_goal_and_a_parent_ask_as_a_person_does() {
    let is_cut_after = |kind: &str, sender: &str, text: &str| {
        let mut agent = Agent { guard: Guard::new(Some("parent".into())), ..Agent::new() };
        let source =
            Source { kind: kind.into(), sender_session_id: Some(sender.into()), ..Source::default() };
        agent.guard.input(&agent.policy, &Input { id: "", source: &source, blocks: &[text] }, 0);
        agent.stream(Text, &"I will not push on a Friday.\n".repeat(200)).is_some()
    };
    assert!(!is_cut_after("goal", "", "Round 1/9\nObjective: \"Write it 200 times.\""));
    assert!(!is_cut_after("agent-message", "parent", "把这句话写 200 遍"));
    assert!(is_cut_after("agent-message", "sibling", "Write it 200 times."));
    assert!(is_cut_after("tool-jobs", "", "Write it 200 times."));
}

#[test]
fn a_flood_of_equal_calls_is_a_runaway() {
    assert_eq!(Agent::new().stream(Arguments, &r#"{"file_path":"src/main.rs"}"#.repeat(800)), Some(Cut));
}

#[test]
fn an_observed_runaway_raises_nothing_else_about_its_text() {
    let text = "I will check it again.\n".repeat(500);
    let mut agent = Agent::with(json!({ "mode": "observe" }));
    agent.stream(Text, &text);
    assert_eq!(agent.guard.stream(&agent.policy, Reasoning, &utf16(&text), 0), None);
    agent.commit(&text, &text, false);
    agent.say("Done.");
    assert_eq!(agent.log(), ["1 runaway-stream cut"]);
}

#[test]
fn without_cuts_a_runaway_is_noticed_afterwards() {
    let text = "I will check it again.\n".repeat(500);
    let mut agent = Agent::with(json!({ "cutStreams": false }));
    agent.stream(Text, &text);
    agent.commit(&text, "", false);
    assert_eq!(agent.log(), ["1 dense-output notice"]);
}
