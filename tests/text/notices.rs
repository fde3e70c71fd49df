use dsh_unloop::config::Config;
use dsh_unloop::detect::text::{HistoryLines, Wanted, dense_output, density};

use crate::writer::{LATIN, Writer, rows, units};
use crate::{healthy_prose, healthy_structure};

fn dense(text: &str) -> Option<(usize, String)> {
    dense_output(&units(text), &Config::default())
        .map(|found| (found.count, String::from_utf16_lossy(&found.line)))
}

fn polluted<T: AsRef<str>>(messages: impl IntoIterator<Item = T>) -> Option<(usize, usize, String)> {
    let mut history = HistoryLines::default();
    messages
        .into_iter()
        .for_each(|message| history.add_block(&units(message.as_ref()), &Wanted::default(), false));
    history.polluted(20).map(|found| (found.count, found.total, String::from_utf16(&found.line).unwrap()))
}

fn distinct_lines(count: usize, seed: u64) -> String {
    let mut writer = Writer(seed);
    (0..count).map(|_| writer.name() + " is next.\n").collect()
}

#[test]
fn floods_and_cycles_are_dense() {
    let cases = [
        ("</parameter>\n".repeat(40), 40, "</parameter>"),
        ("  Let me check.\r\n\r\n".repeat(6), 6, "Let me check."),
        ("（输出）\n好。\n写。\n好。\n".repeat(10), 20, "好。"),
        ("- again\n".repeat(30), 30, "- again"),
        ("```python\n".to_owned() + &"print(total);\n".repeat(30), 30, "print(total);"),
        ("```\nlet a = 1\n```\n".to_owned() + &"Done.\n".repeat(30), 30, "Done."),
    ];
    for (text, count, line) in cases {
        assert_eq!(dense(&text), Some((count, line.to_owned())));
    }
}

#[test]
fn a_flood_needs_its_count_and_half_the_lines() {
    let sparse = Config { repeat_density: Some(1.0), ..Config::default() };
    let floods = |repeats, others| {
        dense_output(&units(&("Again.\n".repeat(repeats) + &distinct_lines(others, 1))), &sparse)
    };
    assert!(floods(6, 6).is_some());
    assert_eq!(floods(6, 7), None);
    assert_eq!(floods(5, 0), None);
}

#[test]
fn the_density_given_is_that_of_the_whole_message() {
    let text = units(&("| a |\n| b |\n| c |\n".to_owned() + &"Again.\n".repeat(30)));
    assert_eq!(dense_output(&text, &Config::default()).unwrap().density, density(&text, 12));
}

#[test]
fn closed_fences_are_structure() {
    for (name, text) in healthy_structure::cases() {
        for fence in ["```", "~~~~"] {
            let message = format!("Here it is:\n{fence}text\n{text}\n{fence}\nThat is all.");
            assert_eq!((dense(&message), polluted([&message])), (None, None), "{name}");
        }
    }
    assert_eq!(dense(&format!("````markdown\n```\n{}```\n````", "Again.\n".repeat(30))), None);
}

#[test]
fn tables_drawings_and_the_boilerplate_of_lists_are_structure() {
    let names = [
        "blank form",
        "box table",
        "grid of zeros",
        "tile map",
        "indented JSON",
        "survey",
        "simulation",
        "changelog",
    ];
    let requested = [healthy_structure::on_request(), healthy_prose::on_request()].concat();
    let requested = requested.into_iter().map(|(name, _, text)| (name, text)).collect();
    let cases = [healthy_structure::cases(), healthy_prose::cases(), requested].concat();
    for name in names {
        let text = &cases.iter().find(|case| case.0 == name).unwrap().1;
        assert_eq!((dense(text), polluted([text])), (None, None), "{name}");
    }
}

#[test]
fn pollution_needs_its_count_and_three_tenths_of_the_lines() {
    let history = |repeats, others| {
        polluted(vec!["好。".to_owned(); repeats].into_iter().chain([distinct_lines(others, 1)]))
    };
    assert_eq!(history(21, 49), Some((21, 70, "好。".to_owned())));
    assert_eq!(history(21, 50), None);
    assert_eq!(history(19, 0), None);
}

#[test]
fn rules_do_not_dilute_pollution_and_a_line_needs_a_letter() {
    assert_eq!(polluted(["Go.\n---\n```\n> * _\n"; 20]), Some((20, 20, "Go.".to_owned())));
    assert_eq!(polluted(["}\n42\n"; 100]), None);
}

#[test]
fn pollution_is_counted_exactly_among_many_other_lines() {
    let late = (0..3000)
        .map(|step| distinct_lines(1, step))
        .chain((0..5000).map(|step| distinct_lines(1, step + 9000) + "Go.\n"));
    assert_eq!(polluted(late), Some((5000, 13_000, "Go.".to_owned())));
}

#[test]
fn a_long_line_is_kept_short_and_whole() {
    let (_, _, line) = polluted(vec!["a".to_owned() + &"🙂".repeat(5000); 20]).unwrap();
    assert_eq!(line, "a".to_owned() + &"🙂".repeat(99));
    let opening = Writer(1).words(LATIN, 100);
    assert_eq!(polluted([rows(40, |_, w| format!("{opening} {}\n", w.name()))]), None);
}
