//! Committed replies, and the history that they form.

use dsh_unloop::guard::{Earlier, Reply};
use dsh_unloop::host::Source;
use serde_json::json;

use crate::agent::{Agent, NOTHING, prose, utf16};

const LINE: &str = "Let me look at the file again.\n";

fn goal_rounds(
    config: serde_json::Value,
    rounds: usize,
    mut reply: impl FnMut(&mut Agent, usize),
) -> Vec<String> {
    let mut agent = Agent::with(config);
    for round in 0..rounds {
        reply(&mut agent, round);
        agent.receive("goal", "", &[&format!("Round {round}")]);
    }
    agent.log()
}

#[test]
fn a_dense_reply_is_noticed_once_and_the_notice_outlives_a_persons_message() {
    let mut agent = Agent::new();
    agent.say(&LINE.repeat(14));
    agent.hear("And now?");
    agent.say("Done.");
    assert_eq!(agent.log(), ["1 dense-output notice"]);
    assert_eq!(agent.delivered.len(), 1);
    assert!(agent.message(0).contains("one line 14 times") && agent.message(0).contains(LINE.trim()));
}

#[test]
fn reasoning_is_judged_too_and_short_messages_are_not() {
    let mut agent = Agent::new();
    agent.commit("Again.\n".repeat(14).trim(), "", true);
    assert_eq!(agent.log(), NOTHING);
    agent.commit("Done.", &LINE.repeat(14), true);
    assert_eq!(agent.log(), ["0 dense-output notice"]);
}

#[test]
fn a_notice_never_causes_a_request() {
    let mut agent = Agent::new();
    agent.say(&LINE.repeat(14));
    assert!(agent.guard.take_notice(&agent.policy, false).is_none());
    assert!(agent.guard.take_notice(&agent.policy, true).is_some());
}

#[test]
fn equal_replies_are_noticed_at_each_multiple() {
    let run = |text: &str| {
        let mut agent = Agent::new();
        for event in 1..=7 {
            agent.events = event;
            agent.commit(text, "", true);
        }
        agent.log()
    };
    assert_eq!(run(&prose(1, 20)), ["3 repeated-output notice", "6 repeated-output notice"]);
    assert_eq!(run("Running the next one."), NOTHING);
}

#[test]
fn idle_goal_rounds_are_noticed_at_any_length_and_then_stopped() {
    for text in ["Waiting.", &prose(1, 20)] {
        let log = goal_rounds(json!({}), 8, |agent, _| agent.say(text));
        assert_eq!(log, ["3 repeated-output notice", "7 repeated-output stop"]);
    }
    let log = goal_rounds(json!({ "cutStreams": false }), 12, |agent, _| agent.say("Waiting."));
    assert_eq!(log, [3, 6, 9, 12].map(|round| format!("{round} repeated-output notice")));
}

#[test]
fn rounds_that_alternate_old_lines_are_idle() {
    let log = goal_rounds(json!({}), 10, |agent, round| agent.say(["Waiting.", "Standing by."][round % 2]));
    assert_eq!(log.last().unwrap(), "8 repeated-output stop");
}

#[test]
fn a_round_with_progress_new_words_or_a_person_is_not_idle() {
    let rounds: [fn(&mut Agent, usize); 3] = [
        |agent, _| {
            agent.edit();
            agent.say("Done.");
        },
        |agent, round| agent.commit(&prose(round, 5), "", false),
        |agent, _| {
            agent.hear("Next.");
            agent.say("Done.");
        },
    ];
    for round in rounds {
        assert_eq!(goal_rounds(json!({}), 15, round), NOTHING);
    }
}

#[test]
fn a_line_spread_over_the_history_is_noticed_once_whatever_a_person_says() {
    let mut agent = Agent::new();
    for turn in 0..30 {
        agent.say(&format!("{LINE}{}\n{LINE}", prose(turn, 8)));
        agent.hear("Go on.");
    }
    assert_eq!(agent.log(), ["10 polluted-history notice"]);
}

#[test]
fn a_resumed_history_is_noticed_unless_the_notice_is_in_view() {
    let flood = utf16(&LINE.repeat(50));
    let reply = Earlier::Reply(Reply { text: &flood, ..Reply::default() });
    let mut agent = Agent::new();
    let notice = agent.guard.recall(&agent.policy, [reply], 0).unwrap();
    assert_eq!(notice.kind.to_string(), "polluted-history");

    let source =
        Source { kind: "plugin:dsh-unloop".into(), summary: Some(notice.headline()), ..Source::default() };
    let mut agent = Agent::new();
    assert_eq!(agent.guard.recall(&agent.policy, [reply, Earlier::Input(&source, &notice.message)], 0), None);
}

#[test]
fn what_compaction_removed_no_longer_pollutes() {
    let mut agent = Agent::new();
    for turn in 0..18 {
        agent.say(&format!("{LINE}{}\n{LINE}", prose(turn, 8)));
        if turn == 8 {
            agent.guard.recall(&agent.policy, [], 0);
        }
    }
    assert_eq!(agent.log(), NOTHING);
}

#[test]
fn notices_follow_the_persons_language_unless_one_is_set() {
    for (language, said, expected) in
        [("auto", "修一下", "循环检查"), ("en", "修一下", "Loop check"), ("zh", "Fix it", "循环检查")]
    {
        let mut agent = Agent::with(json!({ "language": language }));
        agent.hear(said);
        agent.hear("1");
        agent.say(&LINE.repeat(14));
        assert!(agent.message(0).contains(expected), "{}", agent.message(0));
    }
}
