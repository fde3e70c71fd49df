//! Injected text that keeps arriving.

use serde_json::json;

use crate::agent::{Agent, NOTHING, prose};

/// The incidents when one text is injected at each of `seconds`.
fn copies_at(seconds: &[u64]) -> Vec<String> {
    let mut agent = Agent::new();
    for second in seconds {
        (agent.now, agent.events) = (second * 1000, *second as usize);
        agent.receive("plugin:memory", "", &[&prose(1, 20)]);
        agent.step();
    }
    agent.log()
}

#[test]
fn three_copies_within_the_window_draw_a_notice_once_per_cooldown() {
    assert_eq!(
        copies_at(&[0, 10, 20, 30, 49, 50]),
        ["20 duplicate-context notice", "50 duplicate-context notice"]
    );
    assert_eq!(copies_at(&[0, 70, 140, 210, 280]), NOTHING);
}

#[test]
fn notices_about_one_text_back_off_even_across_tasks() {
    let times = |between: &str| {
        let mut agent = Agent::new();
        for second in (0..3600).step_by(10) {
            (agent.now, agent.events) = (second * 1000, second as usize);
            if second % 100 == 90 {
                agent.receive(between, "", &["Go on."]);
            }
            agent.receive("plugin:memory", "", &[&prose(1, 20)]);
            agent.step();
        }
        agent.incidents.iter().map(|&(second, _)| second).collect::<Vec<_>>()
    };
    assert_eq!(times("goal"), [20, 50, 110, 230, 470, 950, 1910]);
    assert_eq!(times("user").len(), 7);
}

#[test]
fn line_ends_and_trailing_blanks_do_not_matter_and_the_sources_are_named() {
    let (one, two) = (prose(1, 10), prose(2, 10));
    let mut agent = Agent::new();
    agent.receive("plugin:memory", "1", &[&format!("{one}\n{two}")]);
    agent.receive("skill", "2", &[&format!("{one}  \r\n{two}\r\n"), &format!("{one}\r{two}\n\n")]);
    assert_eq!(agent.log(), ["0 duplicate-context notice"]);
    assert!(agent.message(0).contains("3 times, from memory, skill"));
}

#[test]
fn one_id_short_text_a_person_news_and_reminders_do_not_count() {
    let text = prose(1, 20);
    for (kind, id, text) in [
        ("skill", "1", &*text),
        ("skill", "", &text[..79]),
        ("user", "", &text),
        ("plugin:dsh-unloop", "", &text),
        ("plugin:repeat-tool-reminder", "", &text),
        ("schedule", "", &text),
        ("subagent-settled", "", &text),
    ] {
        let mut agent = Agent::new();
        (0..9).for_each(|_| agent.receive(kind, id, &[text]));
        assert_eq!(agent.log(), NOTHING, "{kind}");
    }
}

#[test]
fn the_shortest_text_that_counts_is_as_configured() {
    let mut agent = Agent::with(json!({ "minimumDuplicateChars": 4 }));
    agent.receive("skill", "", &["好好好"; 3]);
    assert_eq!(agent.log(), NOTHING);
    agent.receive("skill", "", &["好好好好"; 3]);
    assert_eq!(agent.log(), ["0 duplicate-context notice"]);
}
