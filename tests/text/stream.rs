use dsh_unloop::config::Preset;
use dsh_unloop::detect::text::{Channel, Leeway, Piece, Runaway, StreamDetector, explain};
use proptest::prelude::*;

use crate::sample::{self, Sample, balanced, under};
use crate::writer::{CHINESE, LATIN, SCRIPTS, Writer, as_arguments, ascii_escaped, rows, units};
use crate::{healthy_structure, seeded, swept_loops};

const CHANNELS: [Channel; 3] = [Channel::Reasoning, Channel::Text, Channel::Arguments];
const PRESETS: [Preset; 3] = [Preset::Aggressive, Preset::Balanced, Preset::Conservative];

fn whole(channel: Channel, leeway: Leeway, text: &[u16]) -> Option<Runaway> {
    StreamDetector::new(channel, leeway).push(text)
}

/// The verdict with the default preset, which must be the same under each chunking.
fn verdict(name: &str, channel: Channel, text: &str) -> Option<Runaway> {
    let text = units(text);
    let expected = whole(channel, balanced(), &text);
    for size in [1, 3, 128] {
        let mut detector = StreamDetector::new(channel, balanced());
        assert_eq!(text.chunks(size).find_map(|chunk| detector.push(chunk)), expected, "{name}, by {size}");
    }
    expected
}

fn assert_as_expected(samples: Vec<Sample>) {
    let wrong = samples.iter().filter_map(|sample| {
        let found = StreamDetector::new(sample.channel, sample.leeway).push(&sample.text);
        let mut detector = StreamDetector::new(sample.channel, sample.leeway);
        assert_eq!(sample.text.chunks(3).find_map(|chunk| detector.push(chunk)), found, "{}", sample.family);
        let found = found.map(|at| (at.offset, at.finding));
        (!sample.accepts(found.map(|at| at.0))).then(|| {
            format!(
                "{} {:?} {:?} {found:?} of {}",
                sample.family,
                sample.channel,
                sample.cut,
                sample.text.len()
            )
        })
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn ordinary_output_is_left_alone() {
    assert_as_expected(sample::healthy());
}

#[test]
fn loops_are_cut_in_time_and_not_before_they_begin() {
    assert_as_expected(sample::looping());
}

#[test]
fn a_flood_is_cut_whatever_its_lines_hash_to() {
    for seed in 0..300 {
        let writer = &mut Writer(seed);
        let lines: Vec<_> = (0..12).map(|_| writer.name() + "\n").collect();
        let flood = writer.lines(400, |_, writer| lines[writer.below(12)].clone());
        assert!(whole(Channel::Text, balanced(), &units(&flood)).is_some(), "seed {seed}");
    }
}

#[test]
fn the_onset_is_where_the_first_repeat_begins() {
    let (intro, cycle) =
        ("The header is parsed first.\n", Writer(3).prose(LATIN, 700).trim().to_owned() + " ");
    let found = verdict("cycle", Channel::Text, &(intro.to_owned() + &cycle.repeat(5))).unwrap();
    assert_eq!(
        (found.onset + 1, found.sound_end),
        (intro.len() + cycle.len(), intro.len()),
        "from its blank"
    );
}

#[test]
fn a_late_loop_is_caught_as_soon_as_an_early_one() {
    let cycles = ["好。\n写。\n执行。\n".to_owned(), Writer(4).prose(LATIN, 3000).trim().to_owned() + "\n"];
    for (script, cycle) in [CHINESE, LATIN].into_iter().zip(cycles) {
        let delays = [1000, 100_000, 3_000_000].map(|length| {
            let intro = units(&(Writer(9).prose(script, length).trim().to_owned() + "\n"));
            let text = [intro.clone(), units(&cycle.repeat(200))].concat();
            whole(Channel::Reasoning, balanced(), &text).unwrap().offset - intro.len()
        });
        assert!(delays.iter().all(|&delay| delay <= delays[0] + 20), "{delays:?}");
    }
}

#[test]
fn exact_repetition_of_any_structure_is_cut_on_every_attempt_and_later_on_each() {
    let intro = units(&Writer(5).prose(LATIN, 1234));
    for (name, text) in healthy_structure::cases() {
        for period in [1, 97, 4000] {
            for (channel, text) in
                [(Channel::Text, units(&text)), (Channel::Arguments, units(&as_arguments(&text)))]
            {
                let repeated = text[..period.min(text.len())].iter().cycle().take(160_000);
                let text: Vec<_> = intro.iter().chain(repeated).copied().collect();
                let [first, second, last] = [0, 1, 2].map(|cuts| {
                    let leeway = Leeway { cuts, retries: 2, ..balanced() };
                    StreamDetector::new(channel, leeway).push(&text).expect(name).offset
                });
                assert!(
                    first < second && second < last && first < 2 * period + 45_000,
                    "{name}, {period}, {channel:?}"
                );
            }
        }
    }
}

#[test]
fn lines_that_keep_differing_get_through_by_the_last_retry() {
    let texts =
        (0..2).flat_map(|seed| [swept_loops::counters(seed, 249_000), swept_loops::structure(seed, 249_000)]);
    let samples = texts.flatten().flat_map(|(name, text)| {
        [(Channel::Text, text.clone()), (Channel::Arguments, as_arguments(&text))]
            .map(|(channel, text)| Sample::healthy(name, channel, &text).on_retry(2))
    });
    assert_as_expected(samples.collect());
}

#[test]
fn an_explanation_leads_from_the_sound_text_to_the_verdict() {
    for (channel, line) in
        [(Channel::Reasoning, "Let me check it again.\n"), (Channel::Arguments, "我再检查一遍。\n")]
    {
        let text = units(&(rows(9, |_, w| w.words(LATIN, 6) + ".\n") + &line.repeat(900)));
        let found = whole(channel, balanced(), &text).unwrap();
        let piece = Piece { channel, call: 0, units: &text, is_last: true };
        let shown = explain(&[piece], balanced()).unwrap();
        let (first, last) = (&shown.steps[0], shown.steps.last().unwrap());
        assert_eq!((shown.reason, first.percent, last.percent), (found.reason(), 0, 100));
        assert_eq!((&*last.text, &*last.finding), (line.trim(), found.finding));
        assert!(shown.steps.len() <= 40 && shown.steps[19].percent > 0);
        assert!(shown.steps.is_sorted_by_key(|step| step.percent));
    }
}

#[test]
fn exact_repetition_that_ends_in_time_is_left_alone() {
    let text = rows(4, |_, w| "0,".repeat(4500) + &w.prose(LATIN, 3000));
    assert_eq!(whole(Channel::Text, under(Preset::Conservative), &units(&text)), None);
}

#[test]
fn arguments_need_far_more_evidence_but_are_not_exempt() {
    let shuffled = rows(8000, |_, w| w.pick(&["好。\n", "写。\n", "执行。\n", "</parameter>\n"]).to_owned());
    let plain = verdict("plain", Channel::Arguments, &as_arguments(&shuffled)).unwrap();
    assert!((6000..20_000).contains(&plain.offset), "{plain:?}");
    assert!(verdict("escaped", Channel::Arguments, &ascii_escaped(&as_arguments(&shuffled))).is_some());
}

#[test]
fn long_prose_in_any_script_may_be_written_with_escapes() {
    let samples =
        SCRIPTS.iter().flat_map(|script| [(script, 20_000), (script, 200_000)]).map(|(script, length)| {
            let text = ascii_escaped(&as_arguments(&Writer(length as u64).prose(script, length)));
            Sample::healthy(script.name, Channel::Arguments, &text)
        });
    assert_as_expected(samples.collect());
}

#[test]
fn each_preset_waits_longer_than_the_one_before() {
    for cycle in ["Okay. Now the edit. ", "</parameter>\n", "| 0 | 0 |\n"] {
        let text = units(&cycle.repeat(3000));
        let [less, normal, more] =
            PRESETS.map(under).map(|leeway| whole(Channel::Text, leeway, &text).unwrap().offset);
        assert!(less < normal && normal < more, "{cycle}: {less}, {normal}, {more}");
    }
}

/// Runs of awkward pieces: escapes and their halves, fences, counters, stops, and lone surrogates.
fn awkward_text() -> impl Strategy<Value = Vec<u16>> {
    const PIECES: [&str; 20] = [
        "\n",
        " ",
        ". ",
        ".**",
        "。",
        "\\",
        "\\n",
        "\\u597d",
        "\\u",
        "```",
        "| ",
        "7",
        "8",
        "十二",
        "🙂",
        "好",
        "go on",
        "\"",
        "=",
        "99999999999",
    ];
    let piece = prop_oneof![
        4 => prop::sample::select(&PIECES[..]).prop_map(units),
        1 => any::<u16>().prop_map(|unit| vec![unit]),
        1 => (0xd800..0xe000u16).prop_map(|unit| vec![unit]),
    ];
    let run = (
        prop::collection::vec(piece, 1..12),
        prop_oneof![3 => 1..4usize, 2 => 1..200usize, 1 => 1..4000usize],
    );
    prop::collection::vec(run, 1..8)
        .prop_map(|runs| runs.iter().flat_map(|(run, times)| run.concat().repeat(*times)).collect())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_verdict_is_the_same_under_any_chunking(
        text in awkward_text(),
        sizes in prop::collection::vec(prop_oneof![0..4usize, 0..3000usize], 1..20),
        channel in prop::sample::select(&CHANNELS[..]),
        leeway in prop::sample::select(&PRESETS[..]).prop_map(under),
    ) {
        let mut detector = StreamDetector::new(channel, leeway);
        let (mut rest, mut found) = (&text[..], None);
        let mut sizes = sizes.iter().chain(&[1]).cycle();
        while found.is_none() && !rest.is_empty() {
            let chunk = rest.split_off(..rest.len().min(*sizes.next().unwrap())).unwrap();
            found = detector.push(chunk);
        }
        prop_assert_eq!(&found, &whole(channel, leeway, &text));
        prop_assert!(found.is_none_or(|at| at.onset < at.offset && at.offset <= text.len() - rest.len()));
    }
}
