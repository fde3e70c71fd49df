//! What holds for any session.

use dsh_unloop::detect::text::Channel;
use dsh_unloop::incident::Action;
use dsh_unloop::quote::units;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::agent::{Agent, word};

/// Each `usize` picks from a few texts, so that sessions repeat themselves.
#[derive(Clone, Debug)]
enum Event {
    Call { tool: usize, arguments: usize, result: usize },
    Say { text: usize, lines: usize },
    Runaway(usize),
    Inject(usize),
    Person(usize),
    Edit,
}

#[derive(Clone, Debug)]
struct Session {
    texts: Vec<String>,
    events: Vec<Event>,
}

fn sessions() -> impl Strategy<Value = Session> {
    let pick = || 0..3usize;
    let event = prop_oneof![
        10 => (0..4usize, pick(), pick()).prop_map(|(tool, arguments, result)| Event::Call { tool, arguments, result }),
        3 => (pick(), 1..30usize).prop_map(|(text, lines)| Event::Say { text, lines }),
        1 => pick().prop_map(Event::Runaway),
        1 => pick().prop_map(Event::Inject),
        1 => prop_oneof![pick().prop_map(Event::Person), Just(Event::Edit)],
    ];
    let bursts = prop::collection::vec((prop::collection::vec(event, 1..9), 1..14usize), 1..5);
    let texts = prop::collection::vec("[a-z \\n\\r\\x00\\x1b\\u{9b}\\u{202e}好😀\"<>%]{1,400}", 3);
    (texts, bursts).prop_map(|(texts, bursts)| Session {
        texts,
        events: bursts.into_iter().flat_map(|(events, times)| vec![events; times].concat()).collect(),
    })
}

fn play(agent: &mut Agent, texts: &[String], event: &Event) {
    match *event {
        Event::Call { tool, arguments, result } => {
            let tool = ["bash", "read", "job_output", &texts[0]][tool];
            agent.call(tool, json!({ "command": texts[arguments], &texts[1]: 1 }), &texts[result]);
        }
        Event::Say { text, lines } => agent.say(&format!("{}\n", texts[text]).repeat(lines)),
        Event::Runaway(text) => {
            agent.stream(
                Channel::Text,
                &format!("{}{}", texts[0], texts[text].repeat(3000 / texts[text].len())),
            );
        }
        Event::Inject(text) => agent.receive(&texts[(text + agent.incidents.len()) % 3], "", &[&texts[text]]),
        Event::Person(text) => agent.hear(&texts[text]),
        Event::Edit => _ = agent.edit(),
    }
}

fn played(session: &Session, mode: &str) -> Agent {
    let mut agent = Agent::with(json!({ "mode": mode }));
    session.events.iter().for_each(|event| play(&mut agent, &session.texts, event));
    agent
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, max_shrink_iters: 50, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_call_is_refused_after_a_change(session in sessions()) {
        for call in session.events.iter().rev().filter(|event| matches!(event, Event::Call { .. })).take(3) {
            let mut agent = played(&session, "deny");
            // A pending stop would swallow the edit.
            agent.step();
            agent.edit();
            agent.incidents.clear();
            play(&mut agent, &session.texts, call);
            prop_assert!(agent.incidents.iter().all(|(_, incident)| incident.action != Action::Deny));
        }
    }

    #[test]
    fn a_call_with_ever_new_results_is_never_refused(session in sessions()) {
        let mut agent = Agent::with(json!({ "mode": "deny" }));
        for (index, event) in session.events.iter().enumerate() {
            play(&mut agent, &session.texts, event);
            agent.step();
            prop_assert!(agent.bash("cat progress.txt", &word(index)));
        }
    }

    #[test]
    fn observe_records_what_the_default_does_and_delivers_nothing(session in sessions()) {
        let observer = played(&session, "observe");
        let mut default = Agent { skips_pauses: true, ..Agent::new() };
        session.events.iter().for_each(|event| play(&mut default, &session.texts, event));
        let records = |agent: &Agent| agent.incidents.iter().map(|(at, found)| (*at, found.incident.clone())).collect::<Vec<_>>();
        prop_assert_eq!(records(&observer), records(&default));
        prop_assert!(observer.delivered.is_empty() && observer.incidents.iter().all(|(_, verdict)| !verdict.acted));
    }

    #[test]
    fn notices_are_well_formed_and_bounded(session in sessions()) {
        for (_, incident) in played(&session, "deny").incidents {
            let (notice, quotation) = incident.message.split_once("\n> ").unwrap_or((&incident.message, ""));
            prop_assert!(notice.starts_with("[dsh-unloop] ") && units(notice) < 700, "{}", notice);
            prop_assert!(units(quotation) <= 1500 && quotation.lines().skip(1).all(|line| line.starts_with("> ")));
            prop_assert!(units(&incident.headline()) <= 120 && units(&incident.excerpt) <= 330);
            let steers = |c: char| c.is_control() || c == '\u{202e}';
            prop_assert!(!incident.message.replace('\n', "").contains(steers) && !incident.to_string().contains(steers));
        }
    }
}

#[test]
fn the_generated_sessions_reach_every_action() {
    use proptest::strategy::ValueTree;
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let agents = (0..200).map(|_| played(&sessions().new_tree(&mut runner).unwrap().current(), "deny"));
    let actions: std::collections::BTreeSet<_> =
        agents.flat_map(|agent| agent.incidents).map(|(_, found)| found.action).collect();
    assert!(actions.into_iter().eq([
        Action::Wait,
        Action::Notice,
        Action::Fold,
        Action::Deny,
        Action::Cut,
        Action::Stop
    ]));
}
