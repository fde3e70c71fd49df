//! Which calls draw a notice, and when.

use serde_json::json;

use crate::agent::{Agent, NOTHING, word};

const FAILURE: &str = "1 failed, 9 passed\n[exit code: 1]";

#[test]
fn the_same_call_is_noticed_at_its_sixth_run_and_every_fifth_after() {
    let mut agent = Agent::new();
    agent.times(16, |agent, _| agent.bash("npm test", FAILURE));
    assert_eq!(agent.log(), ["6 repeated-call notice", "11 repeated-call notice", "16 repeated-call notice"]);
    assert!(agent.message(0).contains("npm test"));
}

#[test]
fn repeats_count_when_other_reading_comes_between() {
    let log = Agent::new().times(6, |agent, n| agent.read("a") & agent.read(&word(n))).log();
    assert_eq!(log, ["11 repeated-call notice"]);
}

#[test]
fn key_order_and_labels_do_not_make_a_call_different() {
    let mut agent = Agent::new();
    agent.times(6, |agent, n| {
        let (label, env) = (word(n), [r#"{"a":1,"b":2}"#, r#"{ "b": 2, "a": 1 }"#][n % 2]);
        let arguments = format!(r#"{{"description":"{label}","timeoutMs":{n},"env":{env},"command":"ls"}}"#);
        agent.batch(&[("bash", arguments, "a.txt")]) == 1
    });
    assert_eq!(agent.log(), ["6 repeated-call notice"]);
}

#[test]
fn on_an_unknown_tool_the_description_is_the_payload_unless_configured() {
    let file = |agent: &mut Agent, n| agent.call("file_ticket", json!({ "description": word(n) }), "ok");
    assert_eq!(Agent::new().times(40, file).log(), NOTHING);
    let log = Agent::with(json!({ "ignoreArguments": { "file_*": ["description"] } })).times(6, file).log();
    assert_eq!(log, ["6 repeated-call notice"]);
}

#[test]
fn arguments_of_any_shape_get_their_own_identity() {
    let shapes: [fn(usize) -> String; 4] = [
        |n| format!(r#"{{"text":"\ud80{n}"}}"#),
        |n| format!(r#"{{"tree":{}{n}{}}}"#, "[".repeat(5000), "]".repeat(5000)),
        |n| format!(r#"{{"text":"{}{n}"}}"#, "x".repeat(200_000)),
        |n| format!(r#"{{"unfinished": {n}"#),
    ];
    for shape in shapes {
        let run = |differ: usize| {
            Agent::new().times(8, |agent, n| agent.batch(&[("tool", shape(n * differ), "ok")]) == 1).log()
        };
        assert_eq!(run(1), NOTHING);
        assert_eq!(run(0), ["6 repeated-call notice"]);
    }
}

#[test]
fn a_result_that_moves_is_progress_and_one_that_flaps_is_not() {
    assert_eq!(
        Agent::new().times(50, |agent, n| agent.bash("npm test", &format!("{} failed", 50 - n))).log(),
        NOTHING
    );
    let log = Agent::new().times(7, |agent, n| agent.bash("git status", ["clean", "dirty"][n % 2])).log();
    assert_eq!(log, ["7 repeated-call notice"]);
}

#[test]
fn an_edit_test_cycle_is_left_alone_until_twenty_equal_failures() {
    let cycle = |result| move |agent: &mut Agent, _| agent.edit() & agent.bash("npm test", result);
    assert_eq!(Agent::new().times(60, cycle("10 passed")).log(), NOTHING);
    let log = Agent::with(json!({ "mode": "deny", "stopAfter": 1 })).times(30, cycle(FAILURE)).log();
    assert_eq!(log, ["40 stalled-calls notice", "50 stalled-calls notice", "60 stalled-calls notice"]);
}

#[test]
fn a_failed_edit_a_read_and_a_no_op_change_nothing() {
    let between: [fn(&mut Agent, usize) -> bool; 4] = [
        |agent, n| {
            agent.call(
                "edit",
                json!({ "old_string": word(n) }),
                &format!("Error: no match near {}", word(n + 50)),
            )
        },
        |agent, n| {
            agent.call("deploy", json!({ "to": word(n) }), &format!("Failed to reach {}", word(n + 50)))
        },
        |agent, n| agent.bash(&format!("cat {}", word(n)), &word(n + 50)),
        |agent, n| agent.bash(&format!("echo {}", word(n)), &word(n)),
    ];
    for other in between {
        let log = Agent::new().times(6, |agent, n| agent.bash("npm test", FAILURE) & other(agent, n)).log();
        assert!(log.contains(&"11 repeated-call notice".into()), "{log:?}");
    }
}

#[test]
fn without_progress_awareness_every_identical_call_counts() {
    let mut agent = Agent::with(json!({ "progressAware": false }));
    agent.times(11, |agent, n| agent.edit() & agent.bash("npm test", &format!("{n} passed")));
    assert_eq!(agent.log(), ["12 repeated-call notice", "22 repeated-call notice"]);
}

#[test]
fn a_cycle_is_one_incident_and_silences_its_members() {
    for (length, first) in [(2, 8), (3, 10), (4, 12), (7, 21), (32, 96)] {
        let log = Agent::new().times(first + 25, |agent, n| agent.read(&word(n % length))).log();
        let expected: Vec<_> =
            (0..6).map(|again| format!("{} call-cycle notice", first + again * 5)).collect();
        assert_eq!(log, expected);
    }
}

#[test]
fn a_cycle_of_no_ops_is_a_cycle() {
    let log = Agent::new()
        .times(12, |agent, n| agent.bash(&format!("echo {}", n % 4), &format!("{}", n % 4)))
        .log();
    assert_eq!(log, ["12 call-cycle notice"]);
}

#[test]
fn an_edit_that_is_made_and_undone_is_a_cycle() {
    let mut agent = Agent::new();
    agent.times(6, |agent, n| {
        agent.call("edit", json!({ "new_string": n % 2 }), "Updated.") & agent.bash("make", FAILURE)
    });
    assert_eq!(agent.log(), ["12 call-cycle notice"]);
    assert!(agent.message(0).contains("new_string=0 → bash: make"));
}

#[test]
fn shuffled_repeats_are_a_stall() {
    let order = [0, 1, 2, 3, 4, 2, 0, 4, 1, 3, 0, 2, 1, 4, 3];
    let log = Agent::new().times(order.len(), |agent, n| agent.read(&word(order[n]))).log();
    assert_eq!(log, ["10 stalled-calls notice", "15 stalled-calls notice"]);
}

#[test]
fn varied_arguments_with_one_failure_are_a_stall() {
    let same =
        |agent: &mut Agent, n| agent.bash(&format!("deploy --{}", word(n)), "no credentials\n[exit code: 1]");
    assert_eq!(Agent::new().times(6, same).log(), ["6 stalled-calls notice"]);
    let quoted = |agent: &mut Agent, n| {
        agent.call("read", json!({ "file_path": word(n) }), &format!("Error: {} not found", word(n)))
    };
    assert_eq!(Agent::new().times(11, quoted).log(), ["11 stalled-calls notice"]);
    let different =
        |agent: &mut Agent, n| agent.bash(&format!("try {n}"), &format!("{}\n[exit code: 1]", word(n)));
    assert_eq!(Agent::new().times(50, different).log(), NOTHING);
}

#[test]
fn a_failure_after_a_doubtful_change_extends_a_stall() {
    let refusal = "That is not a query. Send one statement of the supported dialect in a fenced block, with nothing around it.";
    let mut agent = Agent::new();
    agent.times(12, |agent, n| {
        agent.call("query", json!({ "text": word(n) }), refusal)
            & agent.call("query", json!({}), "Error: no table")
    });
    assert_eq!(agent.log(), ["19 stalled-calls notice"]);
}

#[test]
fn numbered_no_ops_are_a_stall() {
    let log = Agent::new()
        .times(11, |agent, n| agent.bash(&format!("echo check {n}"), &format!("check {n}")))
        .log();
    assert_eq!(log, ["6 stalled-calls notice", "11 stalled-calls notice"]);
}

fn page(agent: &mut Agent, path: &str, offset: usize) -> bool {
    let lines: String = (offset..offset + 20).map(|line| format!("{line}: {}\n", word(line))).collect();
    agent.call(
        "read",
        json!({ "file_path": path, "offset": offset }),
        &format!("{lines}\n(Showing lines from {offset})"),
    )
}

#[test]
fn paging_forward_is_work_and_sweeping_again_is_a_stall() {
    let mut agent = Agent::new();
    agent
        .times(40, |agent, n| page(agent, "a.rs", n * 20))
        .times(5, |agent, n| page(agent, "a.rs", 7 + n * 20));
    assert_eq!(agent.log(), ["45 stalled-calls notice"]);
}

#[test]
fn files_with_equal_content_are_each_new() {
    assert_eq!(Agent::new().times(40, |agent, n| page(agent, &word(n), 1)).log(), NOTHING);
}

#[test]
fn reading_again_is_fair_after_an_edit_or_a_compaction() {
    let mut agent = Agent::new();
    let read_all =
        |agent: &mut Agent, shift: usize| _ = agent.times(9, |agent, n| agent.read(&word(n * shift % 9)));
    read_all(&mut agent, 1);
    agent.edit();
    read_all(&mut agent, 2);
    agent.guard.results_forgotten();
    read_all(&mut agent, 4);
    assert_eq!(agent.log(), NOTHING);
}

#[test]
fn searches_that_find_nothing_get_a_long_leash() {
    let searches: [fn(&mut Agent, usize) -> bool; 2] = [
        |agent, n| agent.call("grep", json!({ "pattern": word(n) }), "No matches found"),
        |agent, n| agent.bash(&format!("grep -r {} src", word(n)), "(no output)\n[exit code: 1]"),
    ];
    for search in searches {
        assert_eq!(Agent::new().times(40, search).log(), ["31 stalled-calls notice"]);
    }
}

#[test]
fn waiting_multiplies_the_counts() {
    let poll = |tool| move |agent: &mut Agent, _| agent.call(tool, json!({}), "running");
    assert_eq!(
        Agent::new().times(55, poll("job_list")).log(),
        ["30 repeated-call notice", "55 repeated-call notice"]
    );
    let log =
        Agent::with(json!({ "pollingTools": ["ci_*"], "waitFactor": 2 })).times(12, poll("ci_status")).log();
    assert_eq!(log, ["12 repeated-call notice"]);
    let log = Agent::new()
        .times(16, |agent, _| agent.bash("sleep 60", "") & agent.bash("cat status", "running"))
        .log();
    assert_eq!(log, ["32 call-cycle notice"]);
}

#[test]
fn an_untracked_call_neither_counts_nor_resets() {
    for config in [json!({ "excludeTools": ["ed*"] }), json!({ "includeTools": ["bash"] })] {
        let log = Agent::with(config).times(6, |agent, _| agent.bash("make", FAILURE) & agent.edit()).log();
        assert_eq!(log, ["11 repeated-call notice"]);
    }
}

#[test]
fn a_step_gets_one_notice_about_calls() {
    let mut agent = Agent::new();
    let batch = vec![("glob", "{}".to_string(), "a.txt"); 20];
    agent.batch(&batch);
    agent.batch(&batch[..1]);
    assert_eq!(agent.log(), ["1 repeated-call notice", "2 repeated-call notice"]);
}

#[test]
fn a_person_restarts_the_counts_and_a_goal_round_does_not() {
    let between = |kind| {
        let mut agent = Agent::new();
        agent.times(5, |agent, _| agent.read("a")).receive(kind, "", &["go on"]);
        agent.times(5, |agent, _| agent.read("a")).log()
    };
    assert_eq!(between("user"), NOTHING);
    assert_eq!(between("goal"), ["6 repeated-call notice"]);
}
