//! What a retry gets after a cut.

use dsh_unloop::detect::text::Channel::{self, Arguments, Reasoning, Text};
use dsh_unloop::guard::Splice;
use dsh_unloop::guard::{ContextUse, Escalation};
use dsh_unloop::host::Source;
use dsh_unloop::incident::Action::{Cut, Stop};
use dsh_unloop::quote::units;
use serde_json::json;

use crate::agent::{Agent, prose, utf16, word};

const LOOPS: [&str; 3] = ["OK. Write it. Run it.\n", "好。写。执行。", "Wait, maybe the cache is stale? "];

/// About `length` characters of sound sentences, different for every `seed`.
fn sound(seed: usize, length: usize) -> String {
    (0..length / 80)
        .map(|at| format!("{}.{}", prose(seed * 10_000 + at, 10), [" ", "\n"][at % 5 / 4]))
        .collect()
}

fn chinese(seed: usize, length: usize) -> String {
    let character = |at| {
        char::from_u32(0x4e00 + word(seed + at).bytes().fold(0, |sum, b| (sum * 31 + u32::from(b)) % 3000))
    };
    (0..length).map(|at| if at % 20 == 19 { '。' } else { character(at).unwrap() }).collect()
}

/// Streams the parts of one reply until it is cut, and returns the notice with its quotation.
fn cut_within(agent: &mut Agent, parts: &[(Channel, String)], context: Option<ContextUse>) -> String {
    agent.step();
    let mut streamed: [Vec<u16>; 3] = Default::default();
    let verdict = parts.iter().find_map(|(channel, text)| {
        streamed[*channel as usize] = utf16(text);
        agent.guard.stream(&agent.policy, *channel, &streamed[*channel as usize], agent.now)
    });
    let quotation = agent.guard.quotation(&agent.policy, streamed.each_ref().map(Vec::as_slice), context);
    verdict.expect("a cut").message + &quotation.unwrap_or_default()
}

fn cut(agent: &mut Agent, channel: Channel, before: &str, looping: &str) -> String {
    cut_within(agent, &[(channel, format!("{before}{}", looping.repeat(3000)))], None)
}

/// The quoted text of a notice, without its marks.
fn quoted(notice: &str) -> String {
    notice.lines().filter_map(|line| line.strip_prefix("> ")).collect::<Vec<_>>().join("\n")
}

#[test]
fn everything_before_the_loop_comes_back_and_the_loop_is_named_once() {
    for (seed, looping) in LOOPS.into_iter().enumerate() {
        for before in [sound(seed, 400), sound(seed, 30_000), sound(seed, 95_000), chinese(seed, 30_000)] {
            let notice = cut(&mut Agent::new(), Reasoning, &before, looping);
            assert!(
                quoted(&notice) == before.trim(),
                "{looping}: {}",
                &notice[notice.floor_char_boundary(notice.len() - 200)..]
            );
            assert_eq!(notice.matches(looping.trim()).count(), 1);
            assert!(!notice.contains("left out") && units(notice.split("\n> ").next().unwrap()) < 700);
        }
    }
}

#[test]
fn a_sentence_that_ends_as_the_loop_does_is_handed_back_whole() {
    for (plan, looping) in [
        ("The parser needs a check.\n", "OK. Write it. Run it.\n"),
        ("The parser is wrong, so I will mend it. ", "OK. Write it. Run it. "),
        ("解析器有问题，改完再执行。", "好。写。执行。"),
        ("First the plan! ", &format!("{}.\n\n", prose(3, 120))),
    ] {
        assert_eq!(quoted(&cut(&mut Agent::new(), Text, plan, looping)), plan.trim());
    }
}

#[test]
fn the_quotation_ends_before_the_near_copies_that_lead_into_the_loop() {
    let lead_in = "Let me check the config file again now.\nLet me check the config file once more.\n";
    let notice = cut(
        &mut Agent::new(),
        Reasoning,
        &(sound(1, 800) + lead_in),
        "Let me check the config file again.\n",
    );
    assert_eq!(quoted(&notice), sound(1, 800).trim());
}

#[test]
fn all_channels_come_back_and_a_cut_answer_is_asked_for_whole() {
    let (thought, answer) = (sound(1, 2000), sound(2, 2000));
    let call = format!(r#"{{"file_path":"a.md","content":"{}"#, "again and again and ".repeat(9000));
    let parts = [(Reasoning, thought.clone()), (Text, answer.clone()), (Arguments, call)];
    let notice = cut_within(&mut Agent::new(), &parts, None);
    assert!(quoted(&notice).starts_with(&format!("{}\n{}", thought.trim(), answer.trim())));
    assert!(notice.contains("None of it was delivered") && notice.contains("whole, from its beginning"));
    assert!(!cut(&mut Agent::new(), Reasoning, &thought, LOOPS[0]).contains("delivered"));
}

#[test]
fn a_shortened_quotation_starts_at_a_sentence_and_says_so() {
    for (limit, length) in [(500, 4000), (1500, 30_000), (100_000, 160_000)] {
        for (before, stop) in [(sound(1, length), '.'), (chinese(1, length), '。')] {
            let notice = cut(&mut Agent::with(json!({ "carryOverChars": limit })), Text, &before, LOOPS[0]);
            let left_out = before.trim().strip_suffix(&quoted(&notice)).expect("the end of the sound part");
            assert!(left_out.trim_end().ends_with(stop) && notice.contains("left out"));
            assert!((limit - 100..=limit).contains(&units(&notice[notice.find("> ").unwrap()..])));
        }
    }
    assert!(
        !cut(&mut Agent::with(json!({ "carryOverChars": 0 })), Text, &sound(1, 800), LOOPS[0]).contains('\n')
    );
}

#[test]
fn a_quotation_takes_at_most_half_of_the_free_context() {
    for (before, tokens_per_character) in [(sound(1, 90_000), 0.3), (chinese(1, 90_000), 1.0)] {
        let tokens = |used| {
            let context = Some(ContextUse { window: 32_000, used, reserved: 4000 });
            let notice =
                cut_within(&mut Agent::new(), &[(Text, before.clone() + &LOOPS[0].repeat(500))], context);
            units(&quoted(&notice)) as f64 * tokens_per_character
        };
        assert!((8000.0..=9000.0).contains(&tokens(10_000)));
        assert_eq!(tokens(29_000), 0.0);
    }
}

#[test]
fn the_next_quotation_replaces_work_that_was_redone_and_keeps_work_that_was_continued() {
    let second = |before: &str| {
        let mut agent = Agent::new();
        cut(&mut agent, Reasoning, &sound(1, 30_000), LOOPS[0]);
        quoted(&cut(&mut agent, Reasoning, before, LOOPS[2]))
    };
    assert!(second(&sound(2, 25_000)) == sound(2, 25_000).trim());
    assert!(second(&sound(1, 4000)) == sound(1, 30_000).trim());
    let continued = second(&sound(2, 800));
    assert!(continued.starts_with(sound(1, 30_000).trim()) && continued.ends_with(sound(2, 800).trim()));
}

#[test]
fn a_relapse_into_the_same_wording_is_told_without_quoting_anything() {
    for looping in LOOPS {
        let mut agent = Agent::new();
        cut(&mut agent, Reasoning, &sound(1, 800), looping);
        let notice = cut(&mut agent, Text, &sound(2, 800), looping);
        assert!(!notice.contains(['"', '>', '\n']), "{notice}");
        assert!(cut(&mut agent, Text, "", looping).contains(looping.trim()), "the person is still told");
    }
}

#[test]
fn a_finite_file_of_equal_rows_gets_through_and_is_not_held_against_the_model() {
    for row in ["INSERT INTO t VALUES (1, 'a');\n", "| unknown | unknown | 0 | not measured yet | none |\n"] {
        let (mut agent, file) = (Agent::new(), format!("```\n{}```\n", row.repeat(70)));
        let attempts = (1..=3).find(|_| agent.stream(Text, &file).is_none()).expect("an attempt that passes");
        assert!(attempts > 1 && agent.message(0).contains("has an end: then you may go on"));
        agent.commit(&file, "", false);
        assert_eq!(agent.incidents.len(), attempts - 1);
    }
}

#[test]
fn an_endless_stream_gets_more_room_on_each_retry_and_then_ends_the_turn() {
    let counter: String = (0..200_000).map(|at| format!("{at},")).collect();
    let floods = ["</parameter>\n", LOOPS[0], LOOPS[1]].map(|line| (Text, line.repeat(2000), 6000));
    let data = [(Arguments, "0,1,ok\\n".repeat(20_000), 110_000), (Text, counter, 300_000)];
    for (channel, text, most) in floods.into_iter().chain(data) {
        let mut agent = Agent::new();
        assert_eq!([(); 3].map(|()| agent.stream(channel, &text)), [Some(Cut), Some(Cut), Some(Stop)]);
        let offsets: Vec<_> = agent.incidents.iter().map(|(_, cut)| cut.span.unwrap().offset).collect();
        assert!(offsets.is_sorted_by(|one, next| one < next) && offsets[2] <= most, "{offsets:?}");
    }
}

#[test]
fn a_waiting_message_turns_the_last_cut_into_a_retry_that_defers_to_it() {
    let change = |start, removed, senders: &[&str]| {
        let inserted =
            senders.iter().map(|&kind| (kind.into(), Source { kind: kind.into(), ..Source::default() }));
        Splice { target: "next-turn".into(), start, removed, inserted: inserted.collect() }
    };
    let cases = [
        (vec![change(0, 0, &["user"])], Cut),
        (vec![change(0, 0, &["tool-jobs"])], Stop),
        // It is deleted, edited, or moves up as another is deleted.
        (vec![change(0, 0, &["user"]), change(0, 1, &[])], Stop),
        (vec![change(0, 0, &["user"]), change(0, 1, &["user"])], Cut),
        (vec![change(3, 0, &["user"]), change(1, 2, &[]), change(2, 1, &[])], Cut),
        (vec![change(3, 0, &["user"]), change(1, 2, &[]), change(1, 1, &[])], Stop),
    ];
    for (changes, action) in cases {
        let mut agent = Agent::with(json!({ "cutRetries": 0 }));
        agent.step();
        changes.iter().for_each(|change| agent.guard.queue_changed(change));
        let verdict = agent.guard.stream(&agent.policy, Text, &utf16(&LOOPS[0].repeat(500)), 0).unwrap();
        assert_eq!(
            (verdict.action, verdict.message.contains("Follow their message")),
            (action, action == Cut)
        );
    }
}

#[test]
fn settings_change_from_the_second_retry_or_the_only_one_until_a_reply_completes() {
    for (retries, changed) in [(1, vec![true]), (2, vec![false, true]), (3, vec![false, true, true])] {
        let mut agent = Agent::with(json!({ "cutRetries": retries, "retryTemperature": 0.9 }));
        assert_eq!(agent.guard.escalation(&agent.policy), None);
        let after_cuts = (0..retries).map(|_| {
            cut(&mut agent, Text, "", LOOPS[0]);
            agent.guard.escalation(&agent.policy).is_some()
        });
        assert_eq!(after_cuts.collect::<Vec<_>>(), changed);
        agent.commit("", "", true);
        assert_eq!(agent.guard.escalation(&agent.policy), None);
    }
}

#[test]
fn a_refusal_drops_the_setting_that_it_blames() {
    let config =
        json!({ "cutRetries": 1, "retryModel": "m", "retryReasoningEffort": "e", "retryTemperature": 1 });
    let mut agent = Agent::with(config);
    cut(&mut agent, Text, "", LOOPS[0]);
    let asked = agent.guard.escalation(&agent.policy);
    for code in ["RATE_LIMIT", "SERVER", "TIMEOUT", "TRANSPORT", "EMPTY_RESPONSE"] {
        assert_eq!(agent.guard.escalation_failed(code, "too much effort, try again later"), None);
        assert_eq!(agent.guard.escalation(&agent.policy), asked);
    }
    let mut refuse = |why| {
        agent.guard.escalation(&agent.policy).unwrap();
        (
            agent.guard.escalation_failed("INVALID_REQUEST", why).unwrap(),
            agent.guard.escalation(&agent.policy),
        )
    };
    assert!(refuse("model m does not support reasoning effort e").0.contains("retryReasoningEffort e"));
    let (warning, left) = refuse("Not Found");
    assert!(warning.contains("retryModel m"));
    assert_eq!(left, Some(Escalation { temperature: Some(1.0), ..Escalation::default() }));
    assert_eq!(refuse("Bad Request").1, None);
}
