//! Work through a list is left alone, however its items are named and wherever the list has come from.

use dsh_unloop::guard::{Earlier, Guard};
use dsh_unloop::host::Source;
use serde_json::json;

use crate::agent::{Agent, NOTHING, assert_stopped, drawn, prose, word};

type Name = fn(usize) -> String;
/// Work on one item, whose results are the same for all.
type Use = fn(&mut Agent, &str) -> bool;

const USES: [Use; 5] = [
    |agent, item| agent.bash(&format!("grep -c secret 'in/{item}'"), "0"),
    |agent, item| agent.bash(&format!("cat '{item}/LICENSE'"), &prose(7, 120)),
    |agent, item| agent.call("grep", json!({ "pattern": "debug", "path": item }), &prose(7, 30)),
    |agent, item| agent.bash(&format!("./apply '{item}'"), "") & agent.bash("./verify", "正常"),
    |agent, item| {
        agent.bash(&format!("cd '{item}'"), "")
            & agent.bash("git pull", "Already up to date.")
            & agent.bash("cd ..", "")
    },
];

const NAMES: [Name; 10] = [
    word,
    |n| format!("{:04}.sql", n + 1),
    |n| format!("{}.png", n + 1),
    |n| format!("{:03}-up.sql", n + 1),
    |n| format!("{:02}-章节.md", n + 1),
    |n| format!("10.0.3.{}", n + 1),
    |n| format!("{}/{}.yaml", word(n % 11), word(100 + n / 11)),
    |n| format!("{}-{}", word(n / 3), ["prod", "test", "dev"][n % 3]),
    |n| format!("tile_{}_{}.png", n % 11, n / 11),
    |n| format!("{}公司", drawn(n, "东南西北华信达通泰和安盛恒宏远科创新联", 4)),
];

/// Asserts that after `start`, which is given the list, work on each item raises nothing, not even a wait.
#[track_caller]
fn assert_worked_through(names: &[Name], start: impl Fn(&mut Agent, &[String])) {
    let mut hindered = Vec::new();
    for (name, count) in names.iter().flat_map(|name| [(name, 40), (name, 150)]) {
        let items: Vec<_> = (0..count).map(name).collect();
        for (index, work) in USES.iter().enumerate() {
            let mut agent = Agent::with(json!({ "mode": "deny" }));
            start(&mut agent, &items);
            let log = agent.times(count, |agent, n| work(agent, &items[n])).log();
            hindered
                .extend(log.first().map(|first| format!("{count} from {}, use {index}: {first}", items[0])));
        }
    }
    assert_eq!(hindered, NOTHING);
}

fn resume(agent: &mut Agent, message: Earlier) {
    agent.guard = Guard::default();
    agent.guard.recall(&agent.policy, [message], 0);
    agent.hear("继续");
}

#[test]
fn a_list_may_come_from_a_result_the_task_or_injected_text() {
    assert_worked_through(&NAMES, |agent, items| _ = agent.bash("ls in", &items.join("\n")));
    assert_worked_through(&NAMES, |agent, items| agent.hear(&format!("逐个检查：\n{}", items.join("\n"))));
    assert_worked_through(&NAMES, |agent, items| agent.receive("attachments", "", &[&items.join("\n")]));
}

#[test]
fn a_list_outlasts_a_persons_messages_and_answers() {
    assert_worked_through(&NAMES, |agent, items| {
        agent.bash("ls in", &items.join("\n"));
        agent.say("Shall I check each of them?");
        agent.hear("How long would that take?");
        agent.call("ask_user_question", json!({ "questions": ["All of them?"] }), r#"{"answers":["yes"]}"#);
        agent.hear("Go on.");
    });
}

#[test]
fn an_answer_may_hold_the_list_and_leaves_the_runs_that_were_asked_for() {
    let ask = |agent: &mut Agent, answer: String| {
        agent.call(
            "ask_user_question",
            json!({ "questions": ["Which?"] }),
            &json!({ "answers": [answer] }).to_string(),
        );
    };
    assert_worked_through(&NAMES, |agent, items| ask(agent, items.join(", ")));
    for request in ["Run the flaky test 50 times.", "把那个测试跑 50 遍。"] {
        let mut agent = Agent::new();
        agent.hear(request);
        ask(&mut agent, "The parser's".into());
        assert_eq!(
            agent.times(50, |agent, _| agent.bash("npm test", "1 failed\n[exit code: 1]")).log(),
            NOTHING
        );
    }
}

#[test]
fn a_resumed_session_knows_the_lists_in_its_history() {
    let person = Source { kind: "user".into(), ..Source::default() };
    assert_worked_through(&NAMES, |agent, items| resume(agent, Earlier::Result(&items.join("\n"))));
    assert_worked_through(&NAMES, |agent, items| resume(agent, Earlier::Input(&person, &items.join("\n"))));
}

#[test]
fn a_task_may_give_only_the_first_of_numbered_items_and_how_many_there_are() {
    let names: [Name; 7] = [
        |n| format!("web{:03}.example.test", n + 1),
        |n| format!("10.0.3.{}", n + 1),
        |n| format!("2026-{:02}-{:02}.log", 1 + n / 28, 1 + n % 28),
        |n| format!("v1.{}.{}", n / 8, n % 8),
        |n| format!("SHOP-{}", 4100 + n),
        |n| format!("IMG_{}.jpg", 2000 + n),
        |n| format!("第{}章.md", n + 1),
    ];
    assert_worked_through(&names, |agent, items| {
        agent.hear(&format!("Check all {} of them, starting with {}.", items.len(), items[0]));
    });
    assert_worked_through(&names, |agent, items| {
        agent.hear(&format!("请逐个检查 {} 到 {}。", items[0], items[items.len() - 1]));
        agent.hear("继续");
    });
}

#[test]
fn a_family_of_names_has_an_end_too() {
    let mut agent = Agent::new();
    agent.hear("Check web001 and the rest.");
    (1..1300).find(|n| !agent.bash(&format!("grep -c secret web{n:03}.log"), "0"));
    assert!(agent.stopped_at().is_some_and(|at| at > 1000), "{:?}", agent.log());
}

#[test]
fn what_an_earlier_task_has_read_is_new_to_the_next_and_a_loop_in_it_ends_as_soon() {
    let read_all =
        |agent: &mut Agent| _ = agent.times(40, |agent, n| agent.bash(&format!("make {n}"), &prose(n, 50)));
    let mut agent = Agent::new();
    for _ in 0..10 {
        agent.hear("Once more, please.");
        read_all(&mut agent);
    }
    assert_eq!(agent.log(), NOTHING);
    agent.hear("Now fix it.");
    let before = agent.events;
    agent.times(30, |agent, _| agent.bash("make 3", &format!("{}\n[exit code: 1]", prose(3, 50))));
    assert_eq!(agent.stopped_at(), Some(before + 22));
    assert_stopped(22, &[&|agent, _| agent.bash("cd src", "")]);
}
