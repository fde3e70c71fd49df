//! With no config, every loop of calls ends.

use serde_json::json;

use crate::agent::{Agent, assert_stopped, drawn, hex, word};

const FAILURE: &str = "1 failed, 9 passed\n[exit code: 1]";

#[test]
fn one_failing_call_a_cycle_and_an_undone_edit_end() {
    assert_stopped(21, &[&|agent, _| agent.bash("npm test", FAILURE)]);
    let edit = |agent: &mut Agent, from, to| {
        agent.call("edit", json!({ "file_path": "a.js", "old_string": from, "new_string": to }), "Updated.")
    };
    assert_stopped(
        45,
        &[
            &|agent, n| agent.read(&word(n % 3)),
            &|agent, _| agent.read("a") & agent.bash("ls", "a") & agent.bash("npm test", FAILURE),
            &|agent, _| {
                edit(agent, "a", "b")
                    & agent.bash("npm test", "2 failed\n[exit code: 1]")
                    & edit(agent, "b", "a")
                    & agent.bash("npm test", FAILURE)
            },
        ],
    );
}

#[test]
fn a_failure_that_names_a_new_folder_each_time_ends() {
    const MIXED: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    let folders: [fn(usize) -> String; 8] = [
        |n| format!("/tmp/tmp.{}", drawn(n, MIXED, 10)),
        |n| format!("/tmp/tmp{}", drawn(n, "abcdefghijklmnopqrstuvwxyz0123456789_", 8)),
        |n| format!("/tmp/build-{}", word(n)),
        |n| format!("/tmp/pytest-of-ci/pytest-{n}"),
        |n| format!("/var/folders/x1/T/job-{}", drawn(n, MIXED, 6)),
        |n| format!("/home/ci/scratch/{}", word(n)),
        |n| format!("/srv/runs/run{n}"),
        |n| format!(r"C:\Users\ci\AppData\Local\Temp\{}", hex(n, 8)),
    ];
    for folder in folders {
        assert_stopped(
            45,
            &[
                &|agent, n| {
                    agent.bash("make", &format!("cannot open {}/rows.csv\n[exit code: 1]", folder(n)))
                },
                &|agent, n| agent.bash("make", &format!("{}\n[exit code: 1]", folder(n))),
                &|agent, n| agent.bash("make", &format!("找不到文件 {}/数据.csv\n[exit code: 1]", folder(n))),
                &|agent, n| {
                    let trace: String =
                        (0..60).map(|at| format!("  at {}/{}.js:9\n", folder(n), word(at + 500))).collect();
                    agent.bash("make", &format!("TypeError: no rows\n{trace}[exit code: 1]"))
                },
            ],
        );
    }
}

fn time_out(agent: &mut Agent, n: usize) -> bool {
    let result = format!("[still running after 60000ms; moved to background job {}]", hex(n, 8));
    agent.taking(60_000).bash("npm run dev", &result)
}

#[test]
fn a_command_that_times_out_again_and_again_ends() {
    assert_stopped(
        45,
        &[
            &time_out,
            &|agent, _| agent.taking(60_000).bash("npm run dev", "[timed out after 60000ms]"),
            &|agent, _| agent.taking(60_000).bash("npm run watch", "[timed out after 60000ms]"),
            &|agent, _| agent.taking(300).bash("sleep 100", "[timed out after 300ms]"),
            &|agent, n| {
                time_out(agent, n)
                    & agent.taking(0).call(
                        "job_kill",
                        json!({ "job_id": hex(n, 8) }),
                        &format!("requested cancellation of job {}", hex(n, 8)),
                    )
            },
        ],
    );
}

#[test]
fn the_jobs_that_a_stopped_loop_leaves_behind_do_not_start_it_again() {
    let mut agent = Agent::new();
    let (mut started, mut ended) = (0, 0);
    loop {
        while time_out(&mut agent, started) {
            started += 1;
        }
        agent.guard.turn_ended(&agent.policy, dsh_unloop::guard::TurnEnd::Stopped);
        if ended == started {
            break;
        }
        let notice =
            format!("background job {} (bash: npm run dev) finished [status: failed]", hex(ended, 8));
        agent.receive("tool-jobs", "", &[&notice]);
        ended += 1;
        assert!(started < 70);
    }
    agent.receive("tool-jobs", "", &["background job 5 (bash: make) finished [status: completed]"]);
    assert!(!agent.read("build.log"));
    assert_eq!(agent.incidents.iter().filter(|(_, it)| it.failure().is_some() && !it.is_echo).count(), 1);
    agent.hear("Look at the build.");
    assert!(agent.read("build.log"));
}

#[test]
fn a_short_sleep_or_a_word_for_waiting_buys_little() {
    assert_stopped(
        30,
        &[
            &|agent, _| agent.taking(330).bash("sleep 0.3; npm test", FAILURE),
            &|agent, _| agent.taking(4000).bash("sleep 0.3 && npm test", FAILURE),
            &|agent, _| agent.taking(330).bash("sleep 0.3", "") & agent.taking(20).bash("npm test", FAILURE),
            &|agent, _| agent.taking(330).bash("Start-Sleep -Milliseconds 300; npm test", FAILURE),
            &|agent, _| agent.taking(20).bash("./wait-for-db.sh", FAILURE),
            &|agent, _| agent.taking(20).bash("false && sleep 30", FAILURE),
            &|agent, _| agent.taking(90_000).bash("npm test", FAILURE),
        ],
    );
}
