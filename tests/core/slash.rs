//! `/unloop`.

use dsh_unloop::detect::text::Channel;
use dsh_unloop::guard::Reply;
use dsh_unloop::slash::{self, Answer, Session, Tally, Visible};
use serde_json::json;

use crate::agent::{Agent, NOTHING, prose, utf16};

fn run(agent: &mut Agent, input: &str, replies: &[(String, bool)], is_running: bool) -> Answer {
    let texts: Vec<_> = replies.iter().map(|(text, has_calls)| (utf16(text), *has_calls)).collect();
    let visible = |(seq, (text, has_calls)): (u32, _)| Visible {
        seq,
        reply: Reply { text, reasoning: &[], has_calls },
    };
    let replies: Vec<_> =
        (0..).zip(texts.iter().map(|(text, has_calls)| (&text[..], *has_calls))).map(visible).collect();
    let mut tally = Tally::default();
    agent.incidents.iter().for_each(|(_, incident)| tally.add(incident));
    slash::run(
        &mut agent.guard,
        &agent.policy,
        &Session { tally: &tally, replies: &replies, is_running },
        input,
    )
}

#[test]
fn off_silences_everything_until_on() {
    let mut agent = Agent::with(json!({ "mode": "deny" }));
    run(&mut agent, " OFF ", &[], false);
    agent.hear("Repeat yourself.");
    agent.times(30, |agent, _| agent.read("a")).stream(Channel::Text, &"Again. ".repeat(5000));
    agent.commit(&"Once again.\n".repeat(50), "", false);
    assert_eq!(agent.log(), NOTHING);

    run(&mut agent, "on", &[], false);
    assert_eq!(agent.times(6, |agent, _| agent.read("a")).log(), ["37 repeated-call notice"]);
    let status = run(&mut agent, "", &[], false).text;
    assert!(status.contains("mode deny") && status.contains("1. repeated-call (notice)"), "{status}");
}

#[test]
fn clean_lists_degenerate_replies_and_hides_those_without_calls() {
    let line = "Let me try that again.";
    let flood = format!("{line}\n").repeat(40);
    let history = [
        (prose(1, 90), false),
        (flood.clone(), false),
        (flood, true),
        ("好。".repeat(9000), false),
        (line.into(), false),
    ];
    let mut agent = Agent::new();

    let listed = run(&mut agent, "clean", &history, false);
    assert!(
        listed.hide.is_empty() && listed.text.contains("still sees: 4") && listed.text.contains("hides 3"),
        "{}",
        listed.text
    );
    let hidden: Vec<_> =
        run(&mut agent, "clean confirm", &history, false).hide.iter().map(|hidden| hidden.seq).collect();
    assert_eq!(hidden, [1, 3, 4]);

    let refused = run(&mut agent, "clean confirm", &history, true);
    assert!(refused.is_error && refused.hide.is_empty());
    assert!(run(&mut agent, "clear", &history, false).is_error);
}
