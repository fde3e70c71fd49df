//! Runs that are long, or whose results are large: healthy ones get to their end, and loops do not.

use dsh_unloop::incident::Action;
use serde_json::json;

use crate::agent::{Agent, NOTHING, Work, assert_left_alone, assert_stopped, drawn, hex, prose, uuid, word};

type Name = fn(usize) -> String;
type Step = fn(&mut Agent, &str) -> bool;

const LOOKS: [Step; 3] = [
    |agent, token| agent.bash("lsof -ti:3000", token),
    |agent, token| agent.call("get_owner", json!({}), &format!("当前持有者：{token}")),
    |agent, token| agent.call("read", json!({ "file_path": format!("logs/{token}.log") }), "nothing here"),
];
const ACTIONS: [Step; 3] = [
    |agent, token| agent.bash(&format!("kill {token}"), ""),
    |agent, token| agent.call("edit", json!({ "file_path": "a.cfg", "new_string": token }), "Updated."),
    |agent, token| {
        agent.call("cancel", json!({ "id": token }), "完成")
            && agent.bash("npm run dev", "The port is in use\n[exit code: 1]")
    },
];

#[test]
fn a_round_with_one_fresh_id_number_or_word_ends() {
    let tokens: [Name; 5] =
        [|n| (2000 + n).to_string(), |n| drawn(n, "123456789", 5), uuid, |n| format!("part{n}"), word];
    let mut endless = Vec::new();
    for (kind, token) in tokens.iter().enumerate() {
        for shape in 0..LOOKS.len() * ACTIONS.len() {
            let (look, act) = (LOOKS[shape / ACTIONS.len()], ACTIONS[shape % ACTIONS.len()]);
            let mut agent = Agent::new();
            // Twice the allowance: the rare UUID that opens with letters alone is two words, and restarts it.
            (0..2400).map(token).find(|token| !(look(&mut agent, token) && act(&mut agent, token)));
            if agent.stopped_at().is_none() {
                endless.push(format!("token {kind}, shape {shape}"));
            }
            assert!(agent.incidents.first().is_none_or(|(_, first)| first.action < Action::Stop));
        }
    }
    assert_eq!(endless, NOTHING);
}

#[test]
fn an_agent_that_its_own_jobs_or_messages_keep_waking_ends() {
    // Up to DSH 0.1.5 a job's id is a counter.
    for id in [|n| format!("bash-{n}"), |n| hex(n, 8)] as [Name; 2] {
        assert_stopped(
            70,
            &[&|agent, n| {
                let start = json!({ "command": "npm test", "run_in_background": true });
                agent.call("bash", start, &format!("started background job {}", id(n)));
                agent.say("Waiting for the tests.");
                agent.receive(
                    "tool-jobs",
                    "",
                    &[&format!("background job {} (bash: npm test) finished", id(n))],
                );
                true
            }],
        );
    }
    for frame in ["Nothing to report about", "暂无新的进展，编号", &prose(1, 40)] {
        for token in [|n| (2000 + n).to_string(), word] as [Name; 2] {
            let mut agent = Agent::new();
            let rounds = (0..1200).map(token).position(|token| {
                agent.receive("agent-message", "", &[&format!("{frame} {token}")]);
                let answer =
                    json!({ "agent_id": "x", "message": format!("Got it, please go on with {token}.") });
                agent.call("send_message", answer, "message delivered");
                agent.say("Sent.");
                agent.stopped_at().is_some()
            });
            assert!(rounds.is_some_and(|rounds| rounds > 300), "{frame}: {rounds:?}");
        }
    }
}

#[test]
fn a_queue_lasts_long_on_bare_names_and_for_ever_on_more() {
    let take = |agent: &mut Agent, item: &str, more: &str| {
        agent.call("get_next", json!({}), &format!("{item} {more}"))
            & agent.call("close", json!({ "id": item }), "ok")
    };
    assert_left_alone(450, &[&|agent, n| take(agent, &word(n), ""), &|agent, n| take(agent, &hex(n, 8), "")]);
    assert_left_alone(
        1500,
        &[
            &|agent, n| take(agent, &word(n), &prose(n, 1)),
            &|agent, n| take(agent, &uuid(n), &prose(n, 2)),
            &|agent, n| take(agent, &word(n), &if n % 400 == 0 { prose(n, 9) } else { String::new() }),
            &|agent, n| agent.bash("./step", &format!("还剩 {} 项", 2000 - n)),
        ],
    );
}

#[test]
fn every_item_of_a_long_list_is_known() {
    let lists: [(Name, usize); 4] = [
        (|n| format!("packages/web/src/components/shared/{}.tsx", word(n)), 600),
        (word, 2500),
        (uuid, 1200),
        (
            |n| {
                format!(
                    "{}有限公司",
                    drawn(n, "北南东西华恒远达信泰安康宏盛昌瑞丰源海天金永兴隆通联创新德美", 4)
                )
            },
            1200,
        ),
    ];
    let uses: [Step; 3] = [
        |agent, item| agent.bash(&format!("./convert {item}"), ""),
        |agent, item| agent.call("archive", json!({ "name": item }), "ok"),
        |agent, item| agent.call("grep", json!({ "pattern": item }), "No matches found"),
    ];
    for (name, size) in lists {
        let list = (0..size).map(name).collect::<Vec<_>>().join("\n");
        for work in uses {
            let from_result: Work =
                &|agent, n| (n > 0 || agent.bash("cat list", &list)) & work(agent, &name(n));
            let from_task: Work = &|agent, n| {
                if n == 0 {
                    agent.hear(&list);
                }
                work(agent, &name(n))
            };
            assert_left_alone(size, &[from_result, from_task]);
        }
    }
}

#[test]
fn a_cycle_over_more_text_than_the_guard_remembers_ends() {
    for files in [12, 30] {
        let file = |seed| (0..400).map(|line| prose(seed * 400 + line, 6) + "\n").collect::<String>();
        let texts: Vec<_> = (0..files).map(file).collect();
        assert_stopped(
            5 * files,
            &[&|agent, n| agent.call("read", json!({ "file_path": word(n % files) }), &texts[n % files])],
        );
    }
}
