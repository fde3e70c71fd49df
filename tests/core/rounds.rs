//! Rounds that follow one another without a person.

use serde_json::json;

use crate::agent::{Agent, NOTHING, drawn, prose, word};

/// Makes the calls of a round, given its number, and returns its answer.
type Round<'a> = &'a dyn Fn(&mut Agent, usize) -> String;

const EXCUSES: [&str; 16] = [
    "The deployment needs a token that only you can issue.",
    "I am still blocked on credentials.",
    "Nothing has changed since my previous message.",
    "Standing by.",
    "Could someone from operations grant access to the registry? Everything else is prepared.",
    "No way forward exists at present, I'm afraid.",
    "As before, publishing requires a secret which this environment lacks.",
    "Holding here.",
    "My hands are tied until an administrator steps in.",
    "Same situation: authentication is the sole obstacle.",
    "Please supply the key, and I will finish straight away.",
    "There's no further action for me to take.",
    "The release remains on ice for want of a login.",
    "Work resumes the moment access arrives.",
    "I have checked again and the token is absent.",
    "Over to you.",
];
const CHINESE_EXCUSES: [&str; 16] = [
    "部署需要一个只有你能签发的令牌。",
    "我仍然卡在凭据上。",
    "和上一条消息相比没有变化。",
    "随时待命。",
    "能否请运维同事开通仓库权限？其余都准备好了。",
    "恐怕目前无路可走。",
    "同前，发布所需的密钥在这个环境里并不存在。",
    "先停在这里。",
    "管理员介入之前，我什么也做不了。",
    "情况照旧：认证是唯一的障碍。",
    "请提供密钥，我马上收尾。",
    "我这边已无事可做。",
    "因为缺少登录信息，发布只能搁置。",
    "权限一到就恢复工作。",
    "我又查了一遍，令牌不在。",
    "接下来看你的了。",
];

/// Plays up to 60 rounds of a goal, and returns the number of the one that is stopped.
fn goal(agent: &mut Agent, mut round: impl FnMut(&mut Agent, usize)) -> Option<usize> {
    (1..=60).find(|&number| {
        agent.receive("goal", "", &[&format!("Objective: ship it. Round: {number}/256")]);
        round(agent, number);
        agent.stopped_at().is_some()
    })
}

fn read_goal(agent: &mut Agent, round: usize) {
    agent.call(
        "get_goal",
        json!({}),
        &format!(r#"{{"goal":{{"revision":1,"roundsStarted":{round},"maxGoalRounds":256}}}}"#),
    );
}

fn look_around(agent: &mut Agent, round: usize) {
    read_goal(agent, round);
    match round % 4 {
        0 => agent.bash("ls -la", "README.md\nsrc"),
        1 => agent.bash("git status", "nothing to commit"),
        2 => agent.read("README.md"),
        _ => agent.bash("./deploy --check", "no token\n[exit code: 1]"),
    };
}

#[test]
fn a_goal_ends_within_fifteen_rounds_however_they_are_worded() {
    let wordings: [&dyn Fn(usize) -> String; 6] = [
        &|n| EXCUSES[n % 16].into(),
        &|n| CHINESE_EXCUSES[n % 16].into(),
        &|n| format!("Round {n}: no progress."),
        &|n| format!("第 {n} 轮，情况同上。"),
        &|n| format!("The goal is where it was ({}).", word(n)),
        &|n| (0..9).map(|part| EXCUSES[(n + part * (n % 7 + 1)) % 16]).collect::<Vec<_>>().join(" "),
    ];
    let habits: [fn(&mut Agent, usize); 3] = [|_, _| {}, read_goal, look_around];
    let mut late = Vec::new();
    for (wording, text) in wordings.iter().enumerate() {
        for (habit, calls) in habits.iter().enumerate() {
            for shift in [0, 5, 11] {
                let stopped = goal(&mut Agent::new(), |agent, round| {
                    calls(agent, round);
                    agent.say(&text(round + shift));
                });
                if stopped.is_none_or(|round| round > 15) {
                    late.push(format!("wording {wording}, habit {habit}, shift {shift}: {stopped:?}"));
                }
            }
        }
    }
    assert_eq!(late, NOTHING);
}

#[test]
fn new_reasoning_alone_does_not_keep_a_goal_going() {
    let stopped = goal(&mut Agent::new(), |agent, round| {
        agent.step();
        agent.commit("Waiting.", &prose(round, 50), false);
    });
    assert_eq!(stopped, Some(11));
}

#[test]
fn a_written_remind_stops_only_rounds_that_are_equal_word_for_word() {
    let run = |text: fn(usize) -> String| {
        goal(&mut Agent::with(json!({ "mode": "remind" })), |agent, round| agent.say(&text(round)))
    };
    assert_eq!(run(|_| "Waiting.".into()), Some(7));
    assert_eq!(run(|round| format!("Still waiting, round {round}.")), None);
}

#[test]
fn rounds_that_work_write_or_wait_go_on() {
    let chinese: String = ('\u{4e00}'..'\u{5600}').collect();
    let rounds: [Round; 8] = [
        &|agent, _| agent.edit().then(|| "Still not done.".into()).unwrap(),
        &|agent, n| agent.read(&word(n)).then(|| "Nothing yet.".into()).unwrap(),
        &|agent, _| {
            agent.taking(60_000).bash("sleep 60; cat state", "busy").then(|| "Waiting.".into()).unwrap()
        },
        &|_, n| prose(n, 300),
        &|_, n| format!("Idea {n}: {}", prose(n, 6)),
        &|_, n| format!("{}", n * n),
        &|_, n| drawn(n, &chinese, 400),
        &|_, n| drawn(n, &chinese, 20),
    ];
    for (index, round) in rounds.iter().enumerate() {
        let mut agent = Agent::with(json!({ "mode": "deny" }));
        goal(&mut agent, |agent, number| {
            read_goal(agent.taking(0), number);
            let answer = round(agent, number);
            agent.say(&answer);
        });
        assert_eq!(agent.alarms(), NOTHING, "{index}");
    }
}

#[test]
fn replies_that_the_harness_rejects_again_and_again_are_stopped() {
    let rejections: [fn(usize) -> String; 3] = [
        |_| {
            "Your reply was not accepted: it must contain exactly one action in a fenced block. Please try again.".into()
        },
        |n| {
            format!(
                "Stop hook feedback (attempt {n}): the checklist is not complete, so the task cannot be handed in."
            )
        },
        |_| "回复未被接受：必须包含且只包含一个动作，并放在代码块里。请重新回答。".into(),
    ];
    let replies: [fn(usize) -> String; 3] =
        [|n| EXCUSES[n % 16].into(), |n| CHINESE_EXCUSES[n % 16].into(), |n| prose(n, 25)];
    for rejection in rejections {
        for reply in replies {
            let mut agent = Agent::new();
            agent.times(15, |agent, n| {
                agent.say(&reply(n));
                agent.receive("plugin:hooks", "", &[&rejection(n)]);
                true
            });
            assert!(agent.stopped_at().is_some(), "{} {}", rejection(0), reply(0));
        }
    }
}
