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
fn calls_eleven_to_fifteen_are_refused_and_the_next_request_is_stopped() {
    let expected =
        ["6 notice", "11 deny", "12 deny", "13 deny", "14 deny", "15 deny", "16 stop", "22 notice"];
    assert_eq!(after(22).log(), expected.map(|line| line.replace(' ', " repeated-call ")));
}

#[test]
fn the_default_stops_without_refusing_and_a_written_remind_does_neither() {
    let actions = |config| {
        let log = Agent::with(config).times(40, |agent, _| agent.read("a")).log();
        log.into_iter().filter(|line| !line.ends_with("notice")).collect::<Vec<_>>()
    };
    for config in [json!({}), json!({ "mode": "observe" }), json!({ "mode": "stop" })] {
        assert_eq!(actions(config), ["32 repeated-call stop"]);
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
fn a_refusal_comes_later_the_longer_a_call_has_really_waited() {
    let interruptions = |call_ms, command: Option<&str>| {
        let mut agent = after(0);
        agent.call_ms = call_ms;
        agent.times(400, |agent, _| match command {
            Some(command) => agent.bash(command, "running"),
            None => agent.call("job_output", json!({}), "running"),
        });
        agent.log().into_iter().find(|line| !line.ends_with("notice"))
    };
    assert_eq!(interruptions(10_000, None), None);
    assert_eq!(interruptions(15_000, Some("sleep 15; cat log")), None);
    assert_eq!(interruptions(5000, Some("sleep 5; cat log")).unwrap(), "111 repeated-call deny");
    assert_eq!(interruptions(0, None).unwrap(), "51 repeated-call deny");
    assert_eq!(interruptions(0, Some("sleep 0; cat log")).unwrap(), "11 repeated-call deny");
}

#[test]
fn unheeded_warnings_stop_a_cycle_and_a_stall() {
    assert_eq!(
        after(0).times(38, |agent, n| agent.read(&word(n % 4))).log().last().unwrap(),
        "38 call-cycle stop"
    );
    let log = after(0).times(32, |agent, n| agent.bash(&format!("echo {n}"), "")).log();
    assert_eq!(log.last().unwrap(), "32 stalled-calls stop");
}

#[test]
fn a_person_or_a_milder_mode_cancels_a_pending_stop() {
    let mut agent = after(15);
    agent.hear("Go on.");
    assert!(agent.read("a"));

    let mut agent = after(15);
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
