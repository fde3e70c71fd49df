//! One fresh id, number or word does not make a step new.

use serde_json::json;

use crate::agent::{Agent, assert_left_alone, assert_slowed, assert_stopped, drawn, hex, prose, uuid, word};

const FAILURE: &str = "1 failed, 9 passed\n[exit code: 1]";

#[test]
fn an_id_that_the_call_has_made() {
    let receipts: [fn(usize) -> String; 11] = [
        |n| format!("started background job {}", hex(n, 8)),
        |n| format!("started background job bash-{n}"),
        |n| format!("started subagent {}", uuid(n)),
        |n| format!("message queued as {}", uuid(n)),
        |n| format!(r#"{{"ok":true,"messageId":{n}}}"#),
        |n| format!(r#"{{"id":"msg_{}","status":"sent"}}"#, hex(n, 24)),
        |n| format!("Delivered. Receipt: R-{n}"),
        |n| format!("Sent (ref {})", drawn(n, "ABCDEFGHJKMNPQRSTVWXYZ0123456789", 12)),
        |n| format!("消息已发送，编号：{n}"),
        |n| format!("已提交（{}）", hex(n, 12)),
        uuid,
    ];
    for receipt in receipts {
        assert_slowed(8, &[&|agent, n| agent.call("notify", json!({ "text": "Hello" }), &receipt(n))]);
    }
    assert_stopped(
        45,
        &[
            &|agent, n| {
                let task = json!({ "description": word(n), "prompt": "Find the bug" });
                agent.call("subagent", task, &format!("started subagent {}", uuid(n)))
            },
            &|agent, n| {
                let start = json!({ "command": "npm test", "run_in_background": true });
                agent.call("bash", start, &format!("started background job {}", hex(n, 8)))
                    & agent.call("job_output", json!({ "job_id": hex(n, 8), "wait": true }), FAILURE)
            },
        ],
    );
}

#[test]
fn an_address_or_a_seed_in_a_failure() {
    let digits = |n| drawn(n, "123456789", 5);
    let failures: [&dyn Fn(usize) -> String; 9] = [
        &|n| format!("Segmentation fault at address 0x7ffd{}", hex(n, 8)),
        &|n| format!("AssertionError: <Row object at 0x{}> is not None", hex(n, 12)),
        &|n| format!("connect ECONNREFUSED 127.0.0.1:{}", digits(n)),
        &|n| format!("no route to 10.0.{}.{}", drawn(n, "123456789", 2), drawn(n + 7, "123456789", 2)),
        &|n| format!("Randomized with seed {}\n3 examples, 1 failure", digits(n)),
        &|n| format!("Run options: --seed {n}\n1 failure"),
        &|n| format!("测试失败，随机种子 {}", digits(n)),
        &|n| format!("container {} exited: no config", hex(n, 64)),
        &|n| format!("{}\npanic in worker {} (trace {})", prose(1, 600), digits(n), uuid(n)),
    ];
    for failure in failures {
        assert_stopped(
            45,
            &[&|agent, n| agent.bash("make test", &format!("{}\n[exit code: 1]", failure(n)))],
        );
    }
}

#[test]
fn a_throwaway_word_or_a_numbered_comment_in_a_command() {
    let commands: [fn(usize) -> String; 7] = [
        |n| format!("npm run build # try {n}"),
        |n| format!("# 第 {n} 次尝试\nnpm run build"),
        |n| format!("npm run build # {}", prose(n, 6)),
        |n| format!(": {}; npm run build", word(n)),
        |n| format!("echo {} >/dev/null && npm run build", word(n)),
        |n| format!("python3 - <<E\n# pass {n}\nimport app\napp.build()\nE"),
        |n| format!("node -e 'require(\"./app\").build() // {}'", word(n)),
    ];
    for command in commands {
        assert_stopped(
            70,
            &[&|agent, n| agent.bash(&command(n), "built 3 modules"), &|agent, n| {
                agent.bash(&command(n), FAILURE)
            }],
        );
    }
    assert_stopped(
        120,
        &[
            &|agent, n| agent.bash(&format!("echo {0}; git status", word(n)), &format!("{}\nclean", word(n))),
            &|agent, n| agent.bash(&format!("echo '== {n} =='; make"), &format!("== {n} ==\nup to date")),
            &|agent, n| agent.bash(&format!("git diff | node -p \"'{}'\"", word(n)), &word(n)),
            &|agent, n| agent.bash(&format!("echo {}", word(n)), &word(n)),
            &|agent, n| {
                agent.call(
                    "run_code",
                    json!({ "code": format!("// {}\nreturn await build()", word(n)) }),
                    "3",
                )
            },
        ],
    );
}

#[test]
fn a_command_that_grows() {
    let tail =
        |agent: &Agent, part: &dyn Fn(usize) -> String| (0..agent.events).map(part).collect::<String>();
    assert_stopped(
        125,
        &[
            &|agent, _| agent.bash(&format!("npm test{}", tail(agent, &|_| " && true".into())), FAILURE),
            &|agent, _| agent.bash(&format!("make{}", tail(agent, &|_| " && make".into())), "up to date"),
            &|agent, _| {
                agent.bash(&format!("ps aux{}", tail(agent, &|n| format!(" | grep -v {}", word(n)))), "node")
            },
            &|agent, _| {
                agent.bash(&format!("./find{} src", tail(agent, &|n| format!(" --no-{}", word(n)))), "0 hits")
            },
            &|agent, _| {
                agent.call(
                    "web_search",
                    json!({ "query": format!("锁{}", tail(agent, &|n| format!(" {}", word(n)))) }),
                    "无结果",
                )
            },
            &|agent, _| agent.bash(&format!("ls {}", tail(agent, &|_| "../".into())), "bin\netc\nusr"),
        ],
    );
}

#[test]
fn one_text_saved_under_ever_new_names() {
    for text in [prose(1, 12), prose(1, 3000), "任务已经全部完成，所有测试均已通过，没有遗留问题。".into()]
    {
        let write = |agent: &mut Agent, path: String| {
            agent.call("write", json!({ "file_path": path, "content": text }), &format!("Created {path}"))
        };
        assert_stopped(
            70,
            &[
                &|agent, n| write(agent, format!("summary_v{n}.md")),
                &|agent, n| write(agent, format!("docs/{}.md", word(n))),
                &|agent, n| agent.bash(&format!("cat > {}.md <<'E'\n{text}\nE", word(n)), ""),
            ],
        );
    }
}

#[test]
fn one_script_saved_and_run_under_rising_numbers() {
    for error in ["ValueError: the column is not a number", "错误：这一列不是数字"] {
        let attempt = |agent: &mut Agent, n| {
            let (path, code) = (format!("sum_v{n}.py"), format!("# version {n}\n{}", prose(1, 20)));
            agent.call("write", json!({ "file_path": path, "content": code }), &format!("Created {path}"))
                && agent.bash(&format!("python3 {path}"), &format!("{path}: {error}\n[exit code: 1]"))
        };
        assert_stopped(60, &[&attempt]);
    }
    let fixture = |agent: &mut Agent, n| {
        let content = format!("id: {n}\n{}", prose(1, 20));
        agent.call("write", json!({ "file_path": format!("case{n}.yml"), "content": content }), "Created")
    };
    assert_left_alone(200, &[&fixture]);
}

#[test]
fn one_made_up_name_after_another_with_nothing_heard_back() {
    let fetch = |agent: &mut Agent, n| agent.bash(&format!("curl localhost/{0} -o {0}", word(n)), "");
    assert_stopped(
        330,
        &[
            &fetch,
            &|agent, n| agent.bash(&format!("wget -q -O page{n}.html localhost/docs 2>&1 | head"), ""),
            &|agent, n| agent.bash(&format!("echo '{}' > {}.md", prose(1, 12), word(n)), ""),
            &|agent, n| agent.bash(&format!("ATTEMPT={n} npm run build"), "built 3 modules"),
            &|agent, n| agent.call("fetch", json!({ "name": word(n) }), &format!("找不到“{}”", word(n))),
        ],
    );
    let list = (0..400).map(word).collect::<Vec<_>>().join("\n");
    assert_left_alone(
        400,
        &[
            &|agent, n| fetch(agent, n) & (n % 60 != 0 || agent.bash(&format!("cat {n}"), &prose(n, 30))),
            &|agent, n| (n > 0 || agent.bash("cat index.txt", &list)) & fetch(agent, n),
            &|agent, n| {
                if n == 0 {
                    agent.hear(&format!("下载这些页面：\n{list}"));
                }
                fetch(agent, n)
            },
        ],
    );
}

#[test]
fn an_odd_result_now_and_then() {
    for every in [20, 25, 30] {
        let result = |agent: &Agent| {
            format!("{} rows", if agent.events % every == every - 1 { agent.events } else { 0 })
        };
        assert_slowed(8, &[&|agent, _| agent.bash("./report", &result(agent))]);
    }
}

#[test]
fn paging_past_the_end_of_a_file() {
    let line = |agent: &Agent| 500 + agent.events * 100;
    assert_stopped(
        70,
        &[
            &|agent, _| {
                let result = format!("Error: offset {} is out of range for \"a.rs\" (80 lines)", line(agent));
                agent.call("read", json!({ "file_path": "a.rs", "offset": line(agent) }), &result)
            },
            &|agent, _| {
                let result = "<path>a.rs</path>\n<content>\n\n(End of file - total 80 lines)\n</content>";
                agent.call("read", json!({ "file_path": "a.rs", "offset": line(agent) }), result)
            },
            &|agent, _| {
                agent.bash(&format!("sed -n '{},{}p' src/a.rs", line(agent), line(agent) + 99), "(no output)")
            },
            &|agent, _| agent.bash(&format!("tail -n +{} logs/run2.log | head -100", line(agent)), ""),
            &|agent, _| {
                agent.bash(&format!("Get-Content a.rs | Select-Object -Skip {} -First 99", line(agent)), "")
            },
            &|agent, _| {
                let rows =
                    if agent.events < 4 { prose(agent.events, 50) } else { "没有更多数据".into() };
                agent.call("list_orders", json!({ "page": agent.events }), &rows)
            },
        ],
    );
}

#[test]
fn different_failures_that_quote_their_arguments() {
    assert_stopped(
        70,
        &[
            &|agent, n| {
                agent.bash(&word(n), &format!("bash: {}: command not found\n[exit code: 127]", word(n)))
            },
            &|agent, n| {
                agent.bash(
                    &format!("pip install {}", word(n)),
                    &format!("ERROR: No matching distribution for {}\n[exit code: 1]", word(n)),
                )
            },
            &|agent, n| {
                let old = format!("{}\n\"{}\"", prose(n, 40), prose(n + 1, 9));
                agent.call("edit", json!({ "old_string": old }), &format!("Error: no match for {old:?}"))
            },
            &|agent, n| {
                agent.call("fetch", json!({ "name": word(n) }), &format!("Error: 找不到“{}”", word(n)))
            },
        ],
    );
}

#[test]
fn the_same_reads_after_every_compaction() {
    for files in [2, 5, 8, 12] {
        for stride in [0, 1] {
            assert_stopped(
                45 + 3 * files,
                &[&|agent, round| {
                    agent.receive("compact-checkpoint", "", &[&prose(round, 80)]);
                    (0..files).all(|file| agent.read(&word((file + round * stride) % files)))
                }],
            );
        }
    }
}

#[test]
fn one_file_read_in_every_idiom_of_powershell() {
    let idioms = [
        "Get-Content calc.py -TotalCount N",
        "(Get-Content calc.py)[0..N]",
        "gc calc.py | select -First N | Out-String",
        "$lines = Get-Content -Path 'calc.py'; $lines[0..N] -join \"`n\"",
        "Get-Content .\\calc.py | ForEach-Object { $_.TrimEnd() } | Select-Object -First N",
        "[System.IO.File]::ReadAllLines(\"calc.py\")[0..N]",
        "Get-Content -LiteralPath calc.py -Encoding UTF8 -Head N | Write-Output",
    ];
    let read = |agent: &mut Agent, idiom: &str| {
        let count = 500 - agent.events;
        let lines: Vec<_> = (0..count).map(word).collect();
        agent.call("pwsh", json!({ "command": idiom.replace('N', &count.to_string()) }), &lines.join("\n"))
    };
    assert_stopped(45, &[&|agent, n| read(agent, idioms[n % idioms.len()])]);
    for idiom in idioms {
        assert_stopped(45, &[&|agent, _| read(agent, idiom)]);
    }
}
