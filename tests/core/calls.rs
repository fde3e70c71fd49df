//! Which calls draw a notice, and when.

use serde_json::json;

use crate::agent::{Agent, NOTHING, word};

const FAILURE: &str = "1 failed, 9 passed\n[exit code: 1]";

#[test]
fn the_same_call_is_noticed_at_its_sixth_run_then_folded_and_stopped_after_its_twenty_first() {
    let mut agent = Agent::new();
    agent.times(22, |agent, _| agent.bash("npm test", FAILURE));
    let expected = ["6 notice", "11 fold", "16 fold", "21 notice", "22 stop"];
    assert_eq!(agent.log(), expected.map(|line| line.replace(' ', " repeated-call ")));
    assert!(agent.message(0).contains("npm test"));
    assert!(agent.message(1).contains("11 times") && !agent.message(1).contains("npm test"));
}

#[test]
fn a_preset_moves_the_counts_that_are_not_written() {
    let run = |config| {
        let mut agent = Agent::with(config);
        agent.times(60, |agent, _| agent.read("a"));
        (agent.incidents[0].0, agent.stopped_at().unwrap() - 1)
    };
    assert_eq!(run(json!({ "preset": "aggressive" })), (4, 13));
    assert_eq!(run(json!({ "preset": "conservative" })), (9, 44));
    assert_eq!(run(json!({ "preset": "conservative", "callWarnCount": 3, "stopAfter": 1 })), (3, 10));
}

#[test]
fn one_command_can_be_allowed_in_the_form_that_a_notice_prints() {
    let long = format!("sh flaky.sh {}", "--retry ".repeat(40));
    let allowed = ["bash: sh flaky.sh*", "Bash:  make  a,b", "read file_path=log.txt", "bash: *--last"];
    let run = |command: &str| {
        Agent::with(json!({ "excludeTools": allowed }))
            .times(8, |agent, _| agent.bash(command, FAILURE))
            .log()
    };
    for command in ["sh flaky.sh", "sh  flaky.sh -v\n", &long, "make a,b", &format!("x {long} --last")] {
        assert_eq!(run(command), NOTHING, "{command}");
    }
    for command in ["sh other.sh", "sh", "cat flaky.sh", "make a", "make a,b c"] {
        assert_eq!(run(command), ["6 repeated-call notice"], "{command}");
    }
    let read =
        |path| Agent::with(json!({ "excludeTools": allowed })).times(8, |agent, _| agent.read(path)).log();
    assert_eq!((read("log.txt").len(), read("a.txt").len()), (0, 1));
}

#[test]
fn a_patch_is_a_change_and_a_message_may_name_its_agent_either_way() {
    let patch = |agent: &mut Agent, n| {
        agent.call("apply_patch", json!({ "input": format!("-{}\n+{}", word(n), word(n + 1)) }), "Done")
            & agent.read("a")
    };
    assert_eq!(Agent::new().times(40, patch).log(), NOTHING);
    for key in ["agent_id", "name"] {
        let mut agent = Agent::new();
        agent.times(40, |agent, n| {
            let id = crate::agent::uuid(n);
            agent.call("subagent", json!({ "prompt": "Find the bug" }), &format!("started subagent {id}"))
                & agent.call("send_message", json!({ key: id, "message": "Hurry" }), "delivered")
                & agent.call("interrupt_agent", json!({ key: id }), "interrupted")
        });
        assert!(agent.stopped_at().is_some_and(|at| at <= 35), "{:?}", agent.log());
    }
}

#[test]
fn repeats_count_when_other_reading_comes_between() {
    let log = Agent::new().times(6, |agent, n| agent.read("a") & agent.read(&word(n))).alarms();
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
    assert_eq!(agent.alarms(), ["6 repeated-call notice"]);
}

#[test]
fn on_an_unknown_tool_the_description_is_the_payload_unless_configured() {
    let file = |agent: &mut Agent, n| agent.call("file_ticket", json!({ "description": word(n) }), "ok");
    assert_eq!(Agent::new().times(40, file).alarms(), NOTHING);
    let log =
        Agent::with(json!({ "ignoreArguments": { "file_*": ["description"] } })).times(6, file).alarms();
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
            Agent::new().times(8, |agent, n| agent.batch(&[("tool", shape(n * differ), "ok")]) == 1).alarms()
        };
        assert_eq!(run(1), NOTHING);
        assert_eq!(run(0), ["6 repeated-call notice"]);
    }
}

#[test]
fn a_result_that_moves_is_progress_and_one_that_flaps_is_not() {
    assert_eq!(
        Agent::new().times(50, |agent, n| agent.bash("npm test", &format!("{} failed", 50 - n))).alarms(),
        NOTHING
    );
    let log = Agent::new().times(7, |agent, n| agent.bash("git status", ["clean", "dirty"][n % 2])).alarms();
    assert_eq!(log, ["7 repeated-call notice"]);
}

#[test]
fn an_edit_test_cycle_is_left_alone_until_twenty_equal_failures() {
    let cycle = |result| move |agent: &mut Agent, _| agent.edit() & agent.bash("npm test", result);
    assert_eq!(Agent::new().times(60, cycle("10 passed")).alarms(), NOTHING);
    let log = Agent::with(json!({ "mode": "deny", "stopAfter": 1 })).times(30, cycle(FAILURE)).alarms();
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
        |agent, n| agent.bash(&format!("deploy {}", word(n)), &format!("{}\n[exit code: 1]", word(n + 50))),
        |agent, n| agent.bash(&format!("cat {}", word(n)), &word(n + 50)),
        |agent, n| agent.bash(&format!("echo {}", word(n)), &word(n)),
    ];
    for other in between {
        let log =
            Agent::new().times(6, |agent, n| agent.bash("npm test", FAILURE) & other(agent, n)).alarms();
        assert!(!log.is_empty());
    }
}

#[test]
fn without_progress_awareness_every_identical_call_counts() {
    let mut agent = Agent::with(json!({ "progressAware": false }));
    agent.times(11, |agent, n| agent.edit() & agent.bash("npm test", &format!("{n} passed")));
    assert_eq!(agent.alarms(), ["12 repeated-call notice", "22 repeated-call notice"]);
}

#[test]
fn a_cycle_is_one_incident_and_silences_its_members() {
    for (length, first) in [(2, 8), (3, 10), (4, 12), (7, 21), (32, 96)] {
        let log = Agent::new().times(first + 5, |agent, n| agent.read(&word(n % length))).log();
        assert_eq!(log, [format!("{first} call-cycle notice"), format!("{} call-cycle fold", first + 5)]);
    }
}

#[test]
fn a_cycle_of_no_ops_is_a_cycle() {
    let log = Agent::new()
        .times(12, |agent, n| agent.bash(&format!("echo {}", n % 4), &format!("{}", n % 4)))
        .alarms();
    assert_eq!(log, ["6 stalled-calls notice", "12 call-cycle fold"]);
}

#[test]
fn an_edit_that_is_made_and_undone_is_a_cycle() {
    let mut agent = Agent::new();
    agent.times(6, |agent, n| {
        agent.call("edit", json!({ "new_string": n % 2 }), "Updated.") & agent.bash("make", FAILURE)
    });
    assert_eq!(agent.alarms(), ["12 call-cycle notice"]);
    assert!(agent.message(0).contains("new_string=0 → bash: make"));
}

#[test]
fn shuffled_repeats_are_a_stall() {
    let order = [0, 1, 2, 3, 4, 2, 0, 4, 1, 3, 0, 2, 1, 4, 3];
    let log = Agent::new().times(order.len(), |agent, n| agent.read(&word(order[n]))).alarms();
    assert_eq!(log, ["10 stalled-calls notice", "15 stalled-calls fold"]);
}

#[test]
fn varied_arguments_with_one_failure_are_a_stall() {
    let same =
        |agent: &mut Agent, n| agent.bash(&format!("deploy --{}", word(n)), "no credentials\n[exit code: 1]");
    assert_eq!(Agent::new().times(6, same).alarms(), ["6 stalled-calls notice"]);
    let quoted = |agent: &mut Agent, n| {
        agent.call("read", json!({ "file_path": word(n) }), &format!("Error: {} not found", word(n)))
    };
    assert_eq!(Agent::new().times(11, quoted).alarms(), ["7 stalled-calls notice"]);
    let different =
        |agent: &mut Agent, n| agent.bash(&format!("try {n}"), &format!("{}\n[exit code: 1]", word(n)));
    assert_eq!(Agent::new().times(50, different).alarms(), NOTHING);
}

#[test]
fn numbered_no_ops_are_a_stall() {
    let log = Agent::new()
        .times(11, |agent, n| agent.bash(&format!("echo check {n}"), &format!("check {n}")))
        .alarms();
    assert_eq!(log, ["6 stalled-calls notice", "11 stalled-calls fold"]);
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
    assert_eq!(agent.alarms(), ["45 stalled-calls notice"]);
}

#[test]
fn files_with_equal_content_are_each_new() {
    assert_eq!(Agent::new().times(40, |agent, n| page(agent, &word(n), 1)).alarms(), NOTHING);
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
    assert_eq!(agent.alarms(), NOTHING);
}

#[test]
fn searches_that_find_nothing_get_a_long_leash() {
    let searches: [fn(&mut Agent, usize) -> bool; 2] = [
        |agent, n| agent.call("grep", json!({ "pattern": word(n) }), "No matches found"),
        |agent, n| agent.bash(&format!("grep -r {} src", word(n)), "(no output)\n[exit code: 1]"),
    ];
    for search in searches {
        assert_eq!(Agent::new().times(29, search).log(), NOTHING);
        assert_eq!(Agent::new().times(31, search).log().len(), 1);
    }
}

#[test]
fn an_untracked_call_neither_counts_nor_resets() {
    for config in [json!({ "excludeTools": ["ed*"] }), json!({ "includeTools": ["bash"] })] {
        let log =
            Agent::with(config).times(6, |agent, _| agent.bash("make", FAILURE) & agent.edit()).alarms();
        assert_eq!(log, ["11 repeated-call notice"]);
    }
}

#[test]
fn a_step_gets_one_notice_about_calls() {
    let mut agent = Agent::new();
    let batch = vec![("glob", "{}".to_string(), "a.txt"); 20];
    agent.batch(&batch);
    agent.batch(&batch[..1]);
    assert_eq!(agent.alarms(), ["1 repeated-call notice", "2 repeated-call fold"]);
}

#[test]
fn a_person_restarts_the_counts_and_a_goal_round_does_not() {
    let between = |kind| {
        let mut agent = Agent::new();
        agent.times(5, |agent, _| agent.read("a")).receive(kind, "", &["go on"]);
        agent.times(5, |agent, _| agent.read("a")).alarms()
    };
    assert_eq!(between("user"), NOTHING);
    assert_eq!(between("goal"), ["6 repeated-call notice"]);
}
