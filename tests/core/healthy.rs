//! Healthy runs raise nothing, in deny mode too.

use dsh_unloop::guard::{Caller, Guard};
use serde_json::json;

use crate::agent::{Agent, NOTHING, assert_left_alone, hex, prose, uuid, word};

const FAILURE: &str = "1 failed, 9 passed\n[exit code: 1]";

fn denying() -> Agent {
    Agent::with(json!({ "mode": "deny" }))
}

#[test]
fn a_schedule_a_webhook_and_an_answer_start_a_task_afresh() {
    for kind in ["schedule", "plugin:schedule", "webhook", "user-question-reply"] {
        for reply in ["Time to drink water.", "该喝水了。", &prose(1, 30)] {
            assert_left_alone(
                40,
                &[&|agent, _| {
                    agent.receive(kind, "", &[&prose(2, 30)]);
                    agent.read("CHECKS.md");
                    agent.say(reply);
                    true
                }],
            );
        }
    }
    let ask = |agent: &mut Agent, result: &str| {
        agent.call("ask_user_question", json!({ "questions": ["Again?"] }), result)
    };
    assert_left_alone(
        40,
        &[&|agent, _| agent.bash("./flash", FAILURE) & ask(agent, r#"{"answers":["yes"]}"#)],
    );
    let unanswered =
        |agent: &mut Agent, n| ask(agent, &format!(r#"{{"pending":true,"callId":"{}"}}"#, uuid(n)));
    assert!(Agent::new().times(45, unanswered).stopped_at().is_some());
}

#[test]
fn news_from_a_job_or_a_subagent_is_no_idle_round() {
    for kind in ["tool-jobs", "subagent-settled", "agent-message"] {
        for reply in ["Still waiting for the others.", "继续等待其余任务。", &prose(1, 30)] {
            assert_left_alone(
                20,
                &[&|agent, n| {
                    agent.receive(
                        kind,
                        "",
                        &[&format!("background job {} finished", hex(n, 8)), &prose(2, 30)],
                    );
                    agent.say(reply);
                    true
                }],
            );
        }
    }
}

#[test]
fn the_calls_of_a_program_are_its_own_and_the_model_repeats_the_program() {
    let run_program = |agent: &mut Agent, _| {
        let test = Guard::read_call(&agent.policy, "bash", r#"{"command":"npm test"}"#).unwrap();
        for _ in 0..20 {
            assert_eq!(agent.guard.before_call(&agent.policy, &test, Caller::Program, 0), None);
            assert_eq!(agent.guard.after_call(&agent.policy, &test, Caller::Program, "ok", false, 0), None);
        }
        agent.call(
            "run_code",
            json!({ "code": "return passes(20)", "description": word(agent.events) }),
            "20",
        )
    };
    let mut agent = denying();
    assert_eq!(agent.times(6, run_program).alarms(), ["6 repeated-call notice"]);
    assert!(agent.message(0).contains("run_code"));
}

#[test]
fn a_parallel_batch_is_one_decision() {
    for size in [6, 10, 30] {
        let batch = |agent: &mut Agent, tool, arguments: &dyn Fn(usize) -> String, result| {
            agent.batch(&(0..size).map(|n| (tool, arguments(n), result)).collect::<Vec<_>>()) == size
        };
        let named = |n| json!({ "file_path": word(n) }).to_string();
        assert_left_alone(
            1,
            &[
                &|agent, _| batch(agent, "find_rows", &named, "Error: limit must be a number"),
                &|agent, _| batch(agent, "read", &named, "Error: 文件不存在"),
                &|agent, _| batch(agent, "grep", &named, "No matches found"),
                &|agent, _| batch(agent, "add_worker", &|_| "{}".into(), "ok"),
                &|agent, _| batch(agent, "read", &named, "text") & batch(agent, "read", &named, "text"),
            ],
        );
    }
}

#[test]
fn an_action_makes_progress_when_what_is_seen_after_it_changes() {
    for done in [
        "ok",
        "{\"success\": true}",
        "",
        "已点击",
        "Clicked the button.\n```js\nawait page.click('e12')\n```",
    ] {
        let click = |agent: &mut Agent| agent.call("browser_click", json!({ "ref": "e12" }), done);
        let see = |agent: &mut Agent, page: &str| agent.call("browser_snapshot", json!({}), page);
        assert_left_alone(
            60,
            &[
                &|agent, n| click(agent) & see(agent, &format!("heading \"Page {n}\"")),
                &|agent, n| click(agent) & see(agent, &format!("{}\n第 {n} 页", prose(1, 300))),
                &|agent, n| click(agent) & click(agent) & click(agent) & see(agent, &prose(n, 30)),
                &|agent, n| click(agent) & agent.bash("cat page.html", &prose(n, 30)),
                &|agent, n| click(agent) & agent.read(&format!("shot{n}.png")),
                &|agent, n| click(agent) & see(agent, &format!("Order {} for table 4", hex(n, 8))),
            ],
        );
        assert!(
            Agent::new().times(45, |agent, _| click(agent) & see(agent, "Page 1")).stopped_at().is_some()
        );
    }
}

#[test]
fn runs_that_were_asked_for_are_allowed_and_no_more() {
    let requests = [
        ("Run it 18 times.", 18),
        ("The test is flaky. Please run `npm test` eighteen times and tell me if it ever fails.", 18),
        ("I need 25 runs of the suite, one after another.", 25),
        ("Repeat the check a dozen times", 12),
        ("npm test, 40 times please", 40),
        ("Run the test x30", 30),
        ("把测试运行18次，看看是否稳定。", 18),
        ("请连续跑二十遍", 20),
        ("Run it one hundred and twenty times", 120),
    ];
    for (request, runs) in requests {
        for result in ["10 passed", FAILURE] {
            let mut agent = denying();
            agent.hear(request);
            assert_eq!(
                agent.times(runs, |agent, _| agent.bash("npm test", result)).log(),
                NOTHING,
                "{request}"
            );
            assert!(
                agent.times(runs / 8 + 45, |agent, _| agent.bash("npm test", result)).stopped_at().is_some()
            );
        }
    }
    for request in [
        "It failed 18 times last night.",
        "Run it on port 8080.",
        "Make it 20 times faster.",
        "我已经试了18次",
    ] {
        let mut agent = Agent::new();
        agent.hear(request);
        assert_eq!(
            agent.times(6, |agent, _| agent.bash("npm test", FAILURE)).log(),
            ["6 repeated-call notice"],
            "{request}"
        );
    }
    let mut agent = Agent::new();
    agent.hear("Run it 18 times.");
    assert!(agent.times(45, |agent, n| agent.bash(&word(n), FAILURE)).stopped_at().is_some());
}

#[test]
fn a_word_of_failure_in_a_name_is_no_failure() {
    for path in [
        "access-denied.tsx",
        "pages/not found.md",
        "src/error.rs",
        "错误处理.ts",
        "failed_to_parse.py",
        "denied",
    ] {
        for tool in ["edit", "str_replace_editor", "mcp__fs__patch"] {
            assert_left_alone(
                30,
                &[&|agent, n| {
                    let result = format!("The file {path} has been updated successfully.");
                    agent.call(tool, json!({ "path": path, "new": word(n) }), &result)
                        & agent.bash("make", "ok")
                }],
            );
        }
    }
}

#[test]
fn an_amount_that_moves_is_progress() {
    let amounts: [fn(usize) -> String; 9] = [
        |n| format!("{}M\tdump.tar", 100 + n * 37),
        |n| format!("{n}.5G\tdump.tar"),
        |n| format!("{} dump.tar", 104_857_600 + n * 3_145_728),
        |n| format!("已下载 {n}%"),
        |n| format!("migrated {n} of 90 tables"),
        |n| format!("epoch {n}: loss 0.{}", 9000 - n * 7),
        |n| format!("{} failed\n[exit code: 1]", 90 - n),
        |n| format!("incomplete: {n}/90 shards\n[exit code: 1]"),
        |n| format!("FAILED test_{}\n[exit code: 1]", prose(n, 4)),
    ];
    for amount in amounts {
        assert_left_alone(
            60,
            &[&|agent, n| agent.bash("du -sh dump.tar", &amount(n)), &|agent, n| {
                agent.bash("./step", &amount(n))
            }],
        );
    }
}

#[test]
fn an_edit_in_place_is_a_change_however_its_flags_are_written() {
    for editor in [
        "sed -i",
        "sed -Ei",
        "sed -ri.bak",
        "sed -E -i ''",
        "sed --in-place",
        "perl -pi -e",
        "perl -0777pi -e",
    ] {
        assert_left_alone(
            40,
            &[&|agent, n| {
                agent.bash(&format!("{editor} 's/{}/x/' main.c", word(n)), "")
                    & agent.bash("make", "cc main.c")
            }],
        );
    }
}

#[test]
fn batch_work_with_one_acknowledgement_is_progress() {
    assert_left_alone(
        150,
        &[
            &|agent, n| agent.call("close_ticket", json!({ "number": n }), "ok"),
            &|agent, n| {
                agent.call(
                    "send_mail",
                    json!({ "to": word(n), "body": prose(1, 80) }),
                    &format!("queued as {}", uuid(n)),
                )
            },
            &|agent, n| {
                agent.call("set_cell", json!({ "row": n / 12, "column": n % 12, "value": 0 }), "完成")
            },
            &|agent, n| agent.bash(&format!("git mv old/{0}.js new/{0}.js", word(n)), ""),
            &|agent, n| agent.bash(&format!("./convert scan{n}.tif"), &format!("scan{n}.tif converted")),
            &|agent, n| agent.bash(&format!("mkdir -v {}", word(n)), &word(n)),
            &|agent, n| agent.bash(&format!("SHARD={n} ./import"), "imported"),
            &|agent, n| {
                agent.bash(&format!("echo 'row {n} of the table that this task fills in' >> rows.txt"), "")
            },
            &|agent, n| {
                agent.call(
                    "write",
                    json!({ "file_path": format!("{}/LICENSE", word(n)), "content": prose(1, 90) }),
                    "Created",
                )
            },
            &|agent, n| {
                agent.call(
                    "write",
                    json!({ "file_path": format!("{}.py", word(n)), "content": "" }),
                    "Created",
                )
            },
            &|agent, n| {
                agent.call(
                    "subagent",
                    json!({ "prompt": format!("Review {}.rs", word(n)) }),
                    "No problems found.",
                )
            },
            &|agent, n| {
                agent.call("queue_next", json!({}), &format!("{{\"id\":{n},\"title\":\"{}\"}}", prose(n, 3)))
            },
            &|agent, n| {
                agent.edit() & agent.bash("git commit -am next", &format!("[main {}] next", hex(n, 7)))
            },
        ],
    );
}

#[test]
fn a_short_phrase_before_each_productive_step_is_no_pollution() {
    for phrase in ["Let me continue.", "好的，继续。", "Now I will update the next file."] {
        assert_left_alone(
            60,
            &[&|agent, _| {
                agent.commit(phrase, "", true);
                agent.edit()
            }],
        );
    }
}

#[test]
fn a_percentage_or_a_numbered_stage_may_rise_by_one() {
    let states: [fn(usize) -> String; 2] =
        [|n| format!("not ready: {n}%\n[exit code: 1]"), |n| format!("copying shard{n}")];
    for state in states {
        assert_left_alone(90, &[&|agent, n| agent.bash("./status", &state(n))]);
    }
}

#[test]
fn edits_may_go_on_while_only_a_measurement_moves_or_the_same_test_fails() {
    let tune = |agent: &mut Agent, n: usize| {
        agent.call("edit", json!({ "file_path": "a.cfg", "new_string": format!("rate = {n}") }), "Updated.")
            & agent.bash("./bench", &format!("{}\nscore {}", prose(1, 40), n * 337 % 1009))
    };
    assert_left_alone(200, &[&tune]);
    let fix = |agent: &mut Agent, n| agent.bash(&format!("sed -i s/{}/x/ a.py && pytest", word(n)), FAILURE);
    assert_left_alone(25, &[&fix]);
}

#[test]
fn actions_in_new_words_or_on_the_items_of_a_report_need_no_answer() {
    let mail = |agent: &mut Agent, n| agent.call("send_mail", json!({ "body": prose(n, 30) }), "ok");
    let list = (0..300).map(word).collect::<Vec<_>>().join("\n");
    assert_left_alone(
        300,
        &[
            &mail,
            // A reminder after every step is no refusal.
            &|agent, n| {
                agent.receive("plugin:rules", "", &["Be brief."]);
                mail(agent, n)
            },
            &|agent, n| {
                if n == 0 {
                    agent.receive("subagent-settled", "", &[&list]);
                }
                agent.call("grep", json!({ "pattern": word(n) }), "No matches found")
            },
        ],
    );
}

#[test]
fn a_batch_that_was_asked_for_runs_whole() {
    let mut agent = denying();
    agent.hear("Read it 30 times.");
    agent.read("a");
    assert_eq!(
        agent.batch(&vec![("read", json!({ "file_path": "a" }).to_string(), "the text of a"); 20]),
        20
    );
}
