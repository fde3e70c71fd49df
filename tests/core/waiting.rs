//! A call that may be waiting is slowed, and stopped only when both its count and its time are up.

use dsh_unloop::incident::Action;
use serde_json::json;

use crate::agent::{Agent, NOTHING, Work, assert_left_alone, assert_stopped, prose, word};

const MINUTE: u64 = 60_000;
const FAILURE: &str = "1 failed\n[exit code: 1]";

/// Polls that do not sleep.
const POLLS: [Work; 7] = [
    &|agent, _| agent.call("mcp__farm__job", json!({ "id": 7 }), r#"{"state":"processing"}"#),
    &|agent, _| agent.bash("./status", "正在执行中"),
    &|agent, _| agent.bash("curl -s localhost/health", "wird verarbeitet"),
    &|agent, _| agent.call("job_output", json!({ "job_id": "7" }), "(no new output)"),
    &|agent, n| agent.bash("ps -o time", &format!("TIME\n00:{:02}:{:02}", n / 60, n % 60)),
    &|agent, _| agent.bash("docker ps", "db starting") & agent.read("db.log"),
    &|agent, n| (n > 0 || agent.bash("nohup make > log &", "")) & agent.bash("tail log", "linking"),
];

/// Plays `work` until it is stopped or `ms` have passed.
fn play(config: serde_json::Value, ms: u64, work: Work) -> Agent {
    let mut agent = Agent::with(config);
    agent.times(5000, |agent, n| agent.now < ms && agent.stopped_at().is_none() && work(agent, n));
    agent
}

fn pauses(agent: &Agent) -> Vec<(usize, u64, u64)> {
    agent.incidents.iter().filter_map(|(at, found)| Some((*at, found.time, found.wait_ms?))).collect()
}

#[test]
fn a_poll_in_any_words_lasts_ten_minutes_in_few_requests_and_is_never_refused() {
    for (index, poll) in POLLS.into_iter().enumerate() {
        let agent = play(json!({ "mode": "deny" }), 10 * MINUTE, poll);
        let is_hindered = agent.incidents.iter().any(|(_, found)| found.action >= Action::Deny);
        assert!(!is_hindered && agent.events <= 32, "poll {index}: {:?}", agent.log());
    }
}

#[test]
fn a_poll_is_stopped_when_both_its_count_and_its_minutes_are_up() {
    for (index, poll) in POLLS.into_iter().enumerate() {
        let agent = play(json!({}), u64::MAX, poll);
        assert!((15 * MINUTE..25 * MINUTE).contains(&agent.now), "poll {index}: {}", agent.now);
        let hurried = play(json!({ "maxWaitMinutes": 0.1 }), u64::MAX, poll);
        assert!(matches!(hurried.stopped_at(), Some(22..=24)) && hurried.now < MINUTE, "{:?}", hurried.log());
    }
}

#[test]
fn a_pause_starts_after_the_sixth_run_and_grows_with_the_time_waited() {
    let paused = pauses(&play(json!({ "maxWaitMinutes": 600 }), 120 * MINUTE, POLLS[0]));
    assert_eq!((paused[0].0, paused[0].2, paused.last().unwrap().2), (7, 2000, 5 * MINUTE));
    assert!(paused.iter().all(|&(_, time, ms)| ms == 2000 || (2000..=time / 4).contains(&ms)));
    // A call that takes a quarter of the time waited needs no pause.
    let slow = pauses(&play(json!({}), 4 * MINUTE, &|agent, n| POLLS[0](agent.taking(9000), n)));
    assert!(slow.iter().all(|&(_, time, ms)| ms + 9000 <= time / 4), "{slow:?}");
}

#[test]
fn what_cannot_be_waiting_is_not_slowed_and_remind_slows_nothing() {
    let loops: [Work; 5] = [
        &|agent, _| agent.read("a"),
        &|agent, _| agent.bash("cat a | wc -l", "3"),
        &|agent, _| agent.bash("echo hello", "hello"),
        &|agent, _| agent.bash("echo a >> b", ""),
        &|agent, _| agent.taking(90_000).bash("./check", FAILURE),
    ];
    for work in loops {
        let agent = play(json!({}), u64::MAX, work);
        assert_eq!((pauses(&agent).len(), agent.stopped_at()), (0, Some(22)));
    }
    let reminded = play(json!({ "mode": "remind" }), MINUTE, POLLS[0]);
    assert!(reminded.events > 50 && reminded.log().iter().all(|line| line.ends_with("notice")));
    let observed = play(json!({ "mode": "observe" }), MINUTE, POLLS[0]);
    assert!(observed.events > 50 && !pauses(&observed).is_empty());
}

#[test]
fn a_change_starts_the_wait_afresh() {
    let stages = play(json!({}), 300 * MINUTE, &|agent, _| {
        agent.call(
            "mcp__farm__job",
            json!({}),
            &format!("stage: {}", word((agent.now / (10 * MINUTE)) as usize)),
        )
    });
    assert_eq!(stages.stopped_at(), None);
    let mut agent = Agent::new();
    agent
        .times(40, |agent, n| agent.bash("./status", &prose(n, 3)) & agent.edit() & agent.bash("make", "ok"));
    assert_eq!(agent.log(), NOTHING);
}

#[test]
fn real_sleeps_last_a_night_at_a_few_requests_an_hour_and_still_end() {
    let sleeps: [Work; 6] = [
        &|agent, _| agent.taking(30_000).call("job_output", json!({ "wait": true }), "(no new output)"),
        &|agent, _| agent.taking(30_050).bash("sleep 30; cat build.log", "compiling"),
        &|agent, _| agent.taking(30_050).bash("sleep 30; curl -f localhost", "refused\n[exit code: 7]"),
        &|agent, _| agent.taking(60_000).bash("sleep 60", "") & agent.taking(9).bash("./status", "busy"),
        &|agent, _| agent.taking(30_000).bash("python3 -c 'import time; time.sleep(30)'", ""),
        &|agent, _| agent.taking(30_000).call("mcp__ci__build", json!({ "id": 7 }), "任务进行中"),
    ];
    assert_left_alone(40, &sleeps);
    for (index, sleep) in sleeps.into_iter().enumerate() {
        let night = play(json!({ "mode": "deny" }), 8 * 60 * MINUTE, sleep);
        assert!(night.stopped_at().is_none() && night.events <= 8 * 14, "{index}: {}", night.events);
    }
    assert_stopped(110, &sleeps);
    assert_stopped(105, &[&|agent, _| agent.taking(10_020).bash("sleep 10; sh fail.sh", FAILURE)]);
}

#[test]
fn a_tool_can_be_declared_to_poll() {
    let first_notice = |config| play(config, 10 * MINUTE, POLLS[0]).alarms().remove(0);
    assert_eq!(first_notice(json!({})), "6 repeated-call notice");
    let declared = json!({ "pollingTools": ["mcp__farm_*"], "waitFactor": 2 });
    assert_eq!(first_notice(declared), "12 repeated-call notice");
}
