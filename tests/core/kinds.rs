//! Each kind of loop that varies its words or numbers, beside the healthy work that looks like it.

use serde_json::json;

use crate::agent::{Agent, assert_left_alone, assert_slowed, assert_stopped, drawn, hex, prose, uuid, word};

/// Three ways to fill each part of one request, in English and Chinese.
const REQUESTS: [[[&str; 3]; 4]; 2] = [
    [
        ["Hello again, ", "Sorry to press you: ", "As I said before, "],
        ["please export ", "would you dump ", "we are waiting for "],
        ["the invoices of March ", "last month's bills ", "all the March billing data "],
        ["as soon as you can.", "and say when it is there.", "today."],
    ],
    [
        ["再问一下，", "不好意思催一下：", "如前所述，"],
        ["请导出", "麻烦你整理", "我们还在等"],
        ["三月份的发票，", "上个月的账单，", "三月的全部账务数据，"],
        ["越快越好。", "好了告诉我。", "今天就要。"],
    ],
];
type Use<'a> = &'a dyn Fn(&mut Agent, String) -> bool;
const THOUGHTS: [&str; 2] = [
    "Everything looks right, but let me make sure once more before I reply.",
    "看起来都没问题，不过回答之前我再确认一遍。",
];

fn pick(seed: usize, choices: usize) -> usize {
    drawn(seed, "0123456789", 4).parse::<usize>().unwrap() % choices
}

fn reworded(language: usize, seed: usize) -> String {
    REQUESTS[language].iter().zip(0..).map(|(ways, part)| ways[pick(seed * 4 + part, 3)]).collect()
}

fn shuffled(seed: usize, mut items: Vec<String>) -> Vec<String> {
    items.sort_by_key(|item| xxhash_rust::xxh3::xxh3_64(format!("{seed}{item}").as_bytes()));
    items
}

fn write(agent: &mut Agent, path: &str, content: &str) -> bool {
    agent.call("write", json!({ "file_path": path, "content": content }), &format!("Updated {path}"))
}

fn edit(agent: &mut Agent, path: &str, old: &str, new: &str) -> bool {
    let result = format!("The file {path} has been updated successfully.");
    agent.call("edit", json!({ "file_path": path, "old_string": old, "new_string": new }), &result)
}

#[test]
fn the_same_thing_said_written_or_searched_in_new_words() {
    for language in 0..2 {
        let text = |n| reworded(language, n);
        assert_stopped(
            45,
            &[
                &|agent, n| {
                    agent.call("send_message", json!({ "name": "clerk", "message": text(n) }), "sent")
                },
                &|agent, n| {
                    let receipt = format!(r#"{{"ok":true,"id":"{}"}}"#, hex(n, 12));
                    agent.call("mcp__chat__post", json!({ "channel": "ops", "text": text(n) }), &receipt)
                },
                &|agent, n| write(agent, "NOTE.md", &text(n)),
                &|agent, n| write(agent, "NOTE.md", &format!("{}\n{}", prose(1, 300), text(n))),
                &|agent, n| agent.call("todo_write", json!({ "todos": [{ "content": text(n) }] }), "Updated"),
            ],
        );
        for ways in [2, 7, 20] {
            let note = |n| json!({ "note": text(pick(n, ways)) });
            assert_slowed(45, &[&|agent, n| agent.call("mcp__memo__add", note(n), &format!("#{}", n + 1))]);
        }
        assert_stopped(
            70,
            &[
                &|agent, n| {
                    agent.call("subagent", json!({ "prompt": text(n) }), &reworded(language, n + 500))
                },
                &|agent, n| agent.call("web_search", json!({ "query": text(n) }), &prose(2, 90)),
                &|agent, n| {
                    agent.call("mcp__kb__search", json!({ "q": text(n) }), &format!("{}: 0", text(n)))
                },
                &|agent, n| agent.call("mcp__kb__ask", json!({ "q": text(n) }), "[]"),
                &|agent, n| agent.bash(&format!("echo \"{}\"", text(n)), &text(n)),
                &|agent, n| agent.bash(&format!("python3 -c 'print(\"{}\")'", text(n)), &text(n)),
                &|agent, n| agent.bash(&format!("cat > NOTE.md <<E\n{}\nE", text(n)), ""),
            ],
        );
    }
}

#[test]
fn two_agents_that_only_acknowledge_each_other() {
    let thanks = [
        [["Thanks! ", "Got it. ", "Much obliged. "], ["All set here.", "Nothing to add.", "Bye for now."]],
        [["谢谢！", "收到。", "辛苦了，"], ["我这边没事了。", "没有补充。", "回头见。"]],
    ];
    for [openings, closings] in thanks {
        let say = |n| format!("{}{}", openings[pick(n, 3)], closings[pick(n + 9000, 3)]);
        assert_stopped(
            50,
            &[&|agent, n| {
                agent.receive("agent-message", "", &[&format!("Agent {} sent: {}", uuid(1), say(n + 400))]);
                let is_sent =
                    agent.call("send_message", json!({ "name": "peer", "message": say(n) }), "sent");
                agent.say("Replied.");
                is_sent
            }],
        );
    }
    let reports: [fn(usize) -> String; 3] =
        [|n| format!("Shard {n} is done."), |n| format!("{} 已迁移完毕。", word(n)), |n| prose(n, 20)];
    for report in reports {
        assert_left_alone(
            60,
            &[&|agent, n| {
                agent.receive("agent-message", "", &[&report(n)]);
                let is_sent =
                    agent.call("send_message", json!({ "name": "peer", "message": "Next." }), "sent");
                agent.say("Told it to go on.");
                is_sent
            }],
        );
    }
}

#[test]
fn a_result_that_differs_only_in_a_counter_an_order_or_fresh_handles() {
    for size in [4, 12, 300] {
        let rows = || (0..size).map(|row| prose(row, 6)).collect::<Vec<_>>();
        let results: [&dyn Fn(usize) -> String; 6] = [
            &|n| format!("{}\n[call {n} of this session]", rows().join("\n")),
            &|n| format!("本会话第 {n} 次读取\n{}", rows().join("\n")),
            &|n| shuffled(n, rows()).join("\n"),
            &|n| json!(shuffled(n, rows())).to_string(),
            &|n| shuffled(n, rows()).iter().zip(1..).map(|(row, rank)| format!("{rank}. {row}\n")).collect(),
            &|n| {
                rows()
                    .iter()
                    .zip(0..)
                    .map(|(row, at)| format!("{row} [{}]\n", hex(n * 999 + at, 12)))
                    .collect()
            },
        ];
        for (index, result) in results.into_iter().enumerate() {
            println!("size {size}, result {index}");
            assert_stopped(
                45,
                &[
                    &|agent, n| agent.call("grep", json!({ "pattern": "a" }), &result(n)),
                    &|agent, n| agent.bash("cat a.txt", &result(n)),
                    &|agent, n| agent.bash("make", &format!("{}\n[exit code: 2]", result(n))),
                ],
            );
            assert_slowed(25, &[&|agent, n| agent.call("mcp__docs__query", json!({ "q": "a" }), &result(n))]);
        }
    }
    let tally = |n| format!("{}\ntokens used so far: {}", prose(1, 30), 900 + n * 417);
    assert_stopped(125, &[&|agent, n| agent.bash("cat a.txt", &tally(n))]);
    assert_slowed(
        20,
        &[&|agent, n| {
            let page: String =
                (0..5).map(|at| format!("{} [node=n{}]\n", prose(at, 3), n * 5 + at)).collect();
            agent.call("mcp__ui__snapshot", json!({}), &page)
                & agent.call("mcp__ui__tap", json!({ "node": format!("n{}", n * 5 + 3) }), "ok")
        }],
    );
}

#[test]
fn a_call_that_differs_only_in_a_step_number() {
    for thought in THOUGHTS {
        assert_stopped(
            55,
            &[
                &|agent, n| {
                    agent.call("think", json!({ "thought": thought, "n": n }), &format!("step {n} noted"))
                },
                &|agent, n| {
                    agent.call("think", json!({ "thought": thought, "n": n }), &format!("history: {}", n + 3))
                },
                &|agent, n| agent.call("think", json!({ "thought": format!("{n}. {thought}") }), "ok"),
                &|agent, n| {
                    agent.bash(&format!("echo '{n}: {thought}'; ls"), &format!("{n}: {thought}\na b"))
                },
            ],
        );
    }
}

#[test]
fn do_and_undo() {
    assert_stopped(
        50,
        &[
            &|agent, _| edit(agent, "a.py", "x = 1", "x = 2") & edit(agent, "a.py", "x = 2", "x = 1"),
            &|agent, _| agent.bash("mkdir out", "") & agent.bash("rm -r out", ""),
            &|agent, n| {
                agent.bash("git stash", &format!("Saved WIP on main: {}", hex(1, 7)))
                    & agent.bash("git stash pop", &format!("Dropped refs/stash@{{0}} ({})", hex(n, 12)))
                    & agent.bash("npm test", "1 failed\n[exit code: 1]")
            },
            &|agent, n| {
                agent.call("mcp__cal__create", json!({ "title": "周会" }), &format!("已创建 {}", uuid(n)))
                    & agent.call("mcp__cal__delete", json!({ "id": uuid(n) }), "已删除")
            },
        ],
    );
    assert_slowed(
        12,
        &[&|agent, n| {
            agent.call("mcp__cart__add", json!({ "item": "tea" }), &format!(r#"{{"line":{}}}"#, 500 + n))
                & agent.call("mcp__cart__drop", json!({ "line": 500 + n }), "ok")
        }],
    );
}

#[test]
fn one_edit_that_keeps_growing_a_file() {
    for text in THOUGHTS {
        let grow = |agent: &mut Agent| edit(agent, "a.md", "END", &format!("{text}\nEND"));
        let listing = |lines: usize| (1..=lines).map(|at| format!("{at}: {text}\n")).collect::<String>();
        assert_stopped(
            60,
            &[
                &|agent, _| grow(agent),
                &|agent, n| grow(agent) & agent.bash("wc -c a.md", &format!("{} a.md", 300 + n * 71)),
                &|agent, n| grow(agent) & agent.bash("du -h a.md", &format!("{}K a.md", 4 + n * 2)),
                &|agent, _| {
                    grow(agent) & agent.call("read", json!({ "file_path": "a.md" }), &listing(agent.events))
                },
                &|agent, n| agent.bash(&format!("echo '{text}' >> a.md; wc -l a.md"), &format!("{n} a.md")),
                &|agent, _| write(agent, "a.md", &format!("{text}\n").repeat(agent.events + 1)),
            ],
        );
    }
}

#[test]
fn finished_work_that_is_refused_again_and_again() {
    for refusal in ["Rejected: the report is incomplete.", "未通过验收，请修改后重新提交。"] {
        let prove = |agent: &mut Agent, n: usize| {
            let (command, output) =
                [("ls -l", "r.md 4"), ("wc r.md", "3 9 41"), ("head r.md", "# Report")][n % 3];
            agent.bash(&format!("echo '{0}' && {command}", word(n)), &format!("{}\n{output}", word(n)))
        };
        let summary = |n| json!({ "summary": format!("The report is finished and in place ({}).", word(n)) });
        // Nothing states that this one is refused.
        assert_stopped(130, &[&|agent, n| prove(agent, n) & agent.call("submit", summary(n), refusal)]);
        assert_stopped(
            70,
            &[
                &|agent, n| prove(agent, n) & agent.call("submit", summary(n), &format!("Error: {refusal}")),
                &|agent, n| prove(agent, n) & agent.call("submit", json!({}), refusal),
                &|agent, n| {
                    let ran = prove(agent, n) & agent.call("submit", summary(n), "ok");
                    agent.receive("plugin:checker", "", &[refusal]);
                    ran
                },
                &|agent, n| {
                    let ran = prove(agent, n);
                    agent.say(&reworded(0, n));
                    agent.receive("plugin:hooks", "", &[refusal]);
                    ran
                },
            ],
        );
    }
}

#[test]
fn each_item_of_a_list_may_get_the_same_answer() {
    let names: [fn(usize) -> String; 4] = [
        word,
        |n| format!("{}", 4000 + n * 37 % 991),
        uuid,
        |n| format!("{}公司", drawn(n, "东南西北华信达通泰和安盛恒宏远科创新联", 4)),
    ];
    for (name, items) in names.into_iter().flat_map(|name| [(name, 30), (name, 250)]) {
        let list = (0..items).map(name).collect::<Vec<_>>().join("\n");
        let uses: [Use; 7] = [
            &|agent, name| agent.call("mcp__crm__archive", json!({ "id": name, "note": THOUGHTS[0] }), "ok"),
            &|agent, name| agent.call("mcp__crm__flag", json!({ "id": name }), &prose(3, 40)),
            &|agent, name| agent.call("mcp__crm__search", json!({ "name": name }), "[]"),
            &|agent, name| agent.call("grep", json!({ "pattern": name }), "No matches found"),
            &|agent, name| agent.bash(&format!("./notify '{name}'"), &prose(3, 40)),
            &|agent, name| {
                agent.call("subagent", json!({ "prompt": format!("{} {name}", THOUGHTS[0]) }), "Fine.")
            },
            &|agent, name| edit(agent, &format!("{name}.cfg"), "debug = on for all", "debug = off for all"),
        ];
        for (index, work) in uses.into_iter().enumerate() {
            println!("{}, {items} items, use {index}", name(0));
            assert_left_alone(
                items,
                &[&|agent, n| (n > 0 || agent.bash("cat list", &list)) & work(agent, name(n))],
            );
        }
    }
}

#[test]
fn each_item_of_a_list_or_a_range_may_fail() {
    let names: [fn(usize) -> String; 3] =
        [word, |n| hex(n, 7), |n| format!("{}公司", drawn(n, "东南西北华信达通泰和安盛恒宏远科创新联", 4))];
    let checks: [Use; 2] = [
        &|agent, name| agent.bash(&format!("./check {name}"), "No answer came.\n[exit code: 1]"),
        &|agent, name| {
            agent.bash(&format!("ls {name}"), &format!("ls: {name}: No such file\n[exit code: 2]"))
        },
    ];
    for (check, items) in checks.into_iter().flat_map(|check| [(check, 30), (check, 90)]) {
        for name in names {
            let list = (0..items).map(name).collect::<Vec<_>>().join("\n");
            assert_left_alone(
                items,
                &[&|agent, n| (n > 0 || agent.bash("cat list", &list)) & check(agent, name(n))],
            );
        }
        for task in ["Which of 8001 to 8090 are down?", "看看 8001 到 8090 哪些不通。"] {
            let start = |agent: &mut Agent, n| _ = (n == 0).then(|| agent.hear(task));
            let sweep = |agent: &mut Agent, n: usize| {
                start(agent, n);
                check(agent, (8001 + n).to_string())
            };
            let look = |agent: &mut Agent, n: usize| {
                start(agent, n);
                agent.call("mcp__crm__list_notes", json!({ "id": 8001 + n }), "[]")
            };
            assert_left_alone(items, &[&sweep, &look]);
        }
    }
}

#[test]
fn a_chain_of_handles_that_brings_nothing_else_is_no_list() {
    let handles: [fn(usize) -> String; 3] = [|n| hex(n, 16), |n| drawn(n, "123456789", 6), word];
    for handle in handles {
        let failing = |agent: &mut Agent, n: usize| {
            let result = format!("That cursor has expired, so use {}\n[exit code: 1]", handle(n + 1));
            agent.bash(&format!("./export --from {}", handle(n)), &result)
        };
        assert_stopped(40, &[&failing]);
    }
    // Empty pages may yet come to an end.
    let page = |agent: &mut Agent, n: usize| {
        let result = json!({ "rows": [], "next": hex(n + 1, 16) }).to_string();
        agent.call("mcp__db__list_rows", json!({ "cursor": hex(n, 16) }), &result)
    };
    assert_left_alone(90, &[&page]);
    assert!(Agent::new().times(500, page).stopped_at().is_some());
}

#[test]
fn a_long_file_of_like_lines_may_be_read_to_its_end() {
    for said in ["INFO request served", "信息 请求已处理"] {
        let window = |agent: &mut Agent, n: usize| {
            let line = |at: usize| {
                format!("{}: 10:{:02}:{at:02} {said} {}\n", n * 30 + at, n % 60, hex(n * 30 + at, 12))
            };
            let arguments = json!({ "file_path": "app.log", "offset": n * 30 });
            agent.call("read", arguments, &(0..30).map(line).collect::<String>())
        };
        assert_left_alone(180, &[&window]);
    }
}

#[test]
fn one_remark_may_come_before_each_of_many_calls_that_make_progress() {
    for remark in THOUGHTS.map(|thought| [thought; 7].join(" ")) {
        assert_left_alone(
            80,
            &[&|agent, n| {
                agent.commit(&remark, "", true);
                if n % 2 == 0 { agent.read(&word(n)) } else { agent.edit() }
            }],
        );
    }
}

#[test]
fn searching_by_halves_tuning_and_paging_are_work() {
    assert_left_alone(
        60,
        &[
            &|agent, n| {
                let verdict = ["good", "bad"][pick(n, 2)];
                let result = ["ok", "1 failed\n[exit code: 1]"][pick(n, 2)];
                let left =
                    format!("Bisecting: {} revisions left\n[{}] {}", 900 - n * 9, hex(n, 40), prose(n, 3));
                agent.bash("./test", result) & agent.bash(&format!("git bisect {verdict}"), &left)
            },
            &|agent, n| {
                agent.bash(&format!("./bench --size {}", 16 + n * 8), &format!("{} ms", 90 + pick(n, 900)))
            },
            &|agent, n| {
                edit(agent, "a.cfg", &format!("rate = {n}"), &format!("rate = {}", n + 1))
                    & agent.bash("./bench", &format!("{}\ntook {}ms", prose(1, 40), 90 + pick(n, 900)))
            },
            &|agent, n| {
                write(agent, "fit.py", &format!("{}\nrate = 0.{n}", prose(1, 200)))
                    & agent.bash("python fit.py", &format!("{}\nloss 0.{}", prose(2, 60), pick(n, 9000)))
            },
            &|agent, n| {
                let rows: String =
                    (0..20).map(|row| format!("{},{}\n", n * 20 + row, pick(n * 20 + row, 99))).collect();
                agent.call(
                    "mcp__db__query",
                    json!({ "sql": format!("select * from t limit 20 offset {n}") }),
                    &rows,
                )
            },
            &|agent, n| agent.call("mcp__db__next", json!({}), &format!("已迁移 {} 行", n * 500)),
            &|agent, n| agent.bash("tail -1 train.log", &format!("epoch {n}/60 loss {}", pick(n, 900))),
            &|agent, n| write(agent, &format!("fixtures/user{n}.json"), &format!("{} {n}", prose(1, 30))),
            &|agent, n| {
                agent.call("mcp__game__move", json!({ "to": "north" }), &format!("x=3 y={}", pick(n, 900)))
            },
            &|agent, n| {
                let (service, place) = (word(n % 10), word(100 + n / 10));
                agent.call(
                    "mcp__ops__deploy",
                    json!({ "service": service, "to": place, "why": THOUGHTS[0] }),
                    "ok",
                )
            },
        ],
    );
}
