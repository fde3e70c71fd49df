//! Refusals and stops over calls.

use serde_json::json;

use crate::agent::{Agent, NOTHING, policy, word};

/// An agent in deny mode that has made one call `runs` times.
fn after(runs: usize) -> Agent {
    let mut agent = Agent::with(json!({ "mode": "deny" }));
    agent.times(runs, |agent, _| agent.read("a"));
    agent
}

#[test]
fn calls_eleven_to_thirteen_are_refused_and_the_next_request_is_stopped() {
    let expected = ["6 notice", "11 deny", "12 deny", "13 deny", "14 stop", "20 notice"];
    assert_eq!(after(22).log(), expected.map(|line| line.replace(' ', " repeated-call ")));
}

#[test]
fn the_default_stops_without_refusing_and_a_written_remind_does_neither() {
    let actions = |config| {
        let log = Agent::with(config).times(30, |agent, _| agent.read("a")).log();
        log.into_iter().filter(|line| !line.ends_with("notice")).collect::<Vec<_>>()
    };
    for config in [json!({}), json!({ "mode": "observe" }), json!({ "mode": "stop" })] {
        assert_eq!(
            actions(config),
            ["11 repeated-call fold", "16 repeated-call fold", "22 repeated-call stop"]
        );
    }
    for config in [json!({ "mode": "remind" }), json!({ "stopLoops": false })] {
        assert_eq!(actions(config), NOTHING);
    }
}

#[test]
fn a_parallel_batch_is_refused_from_the_same_count() {
    let batch = vec![("read", json!({ "file_path": "a" }).to_string(), "the text of a"); 6];
    assert_eq!(after(8).batch(&batch), 2);
}

#[test]
fn a_batch_of_a_call_whose_result_moves_runs_whole() {
    let mut agent = after(0);
    agent.times(3, |agent, n| agent.call("roll", json!({}), &word(n)));
    assert_eq!(agent.batch(&vec![("roll", "{}".to_string(), "x"); 10]), 10);
}

#[test]
fn a_change_lifts_a_refusal_and_reading_does_not() {
    let mut agent = after(11);
    agent.read("b");
    assert!(!agent.read("a"));
    agent.edit();
    assert!(agent.read("a"));
}

#[test]
fn progress_restarts_the_chances() {
    let mut agent = after(10);
    agent.times(20, |agent, n| agent.read("a") & agent.read(&word(n)));
    assert!(!agent.log().iter().any(|line| line.ends_with("stop")));
}

#[test]
fn a_refused_call_gets_one_trial_every_five_minutes() {
    let mut agent = after(11);
    agent.now += 5 * 60 * 1000;
    assert_eq!([agent.read("a"), agent.read("a")], [true, false]);
}

#[test]
fn unheeded_warnings_stop_a_cycle_and_a_stall() {
    for length in 2..=4 {
        assert_eq!(Agent::new().times(22, |agent, n| agent.read(&word(n % length))).stopped_at(), Some(22));
    }
    assert_eq!(after(0).times(22, |agent, n| agent.bash(&format!("echo {n}"), "")).stopped_at(), Some(22));
}

#[test]
fn a_person_or_a_milder_mode_cancels_a_pending_stop() {
    let mut agent = after(13);
    agent.hear("Go on.");
    assert!(agent.read("a"));

    let mut agent = after(13);
    agent.policy = policy(json!({ "mode": "remind" }));
    assert!(agent.read("a"));
}

#[test]
fn counts_survive_a_change_of_config() {
    let mut agent = Agent::new();
    agent.times(10, |agent, _| agent.read("a")).policy = policy(json!({ "mode": "deny" }));
    assert!(!agent.read("a"));
}

#[test]
fn the_guards_own_refusal_is_no_new_result() {
    let mut agent = Agent::new();
    agent.times(5, |agent, _| agent.read("a"));
    agent.call("read", json!({ "file_path": "a" }), "Error: [dsh-unloop] Refused");
    agent.read("a");
    assert_eq!(agent.log(), ["7 repeated-call notice"]);
}
