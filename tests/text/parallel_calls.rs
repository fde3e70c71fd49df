//! Many calls in one reply.

use dsh_unloop::detect::text::{Channel, Leeway, Piece, ReplyDetector};

use crate::sample::{balanced, wanted};
use crate::writer::{CHINESE, LATIN, Writer, as_arguments, units};

/// The offset of the verdict, which must not depend on the size of the pieces, nor on when the provider ends a call.
fn cut_at(message: &str, calls: &[String]) -> Option<usize> {
    let leeway = Leeway { wanted: wanted(message, ""), ..balanced() };
    let verdicts = [(3, false), (3, true), (usize::MAX, false)].map(|(size, ends_at_once)| {
        let mut detector = ReplyDetector::new(leeway);
        let mut push = |call, units: &[u16], is_last| {
            detector.push(Piece { channel: Channel::Arguments, call, units, is_last })
        };
        let found = (0..).zip(calls).find_map(|(call, text)| {
            let found = units(text).chunks(size).find_map(|piece| push(call, piece, false));
            found.or_else(|| push(call, &[], ends_at_once))
        });
        found.map(|found| found.offset)
    });
    assert_eq!(verdicts, [verdicts[0]; 3]);
    verdicts[0]
}

#[test]
fn distinct_calls_are_not_one_text() {
    for count in [10, 85, 400] {
        for script in [LATIN, CHINESE] {
            let brief = Writer(count).prose(script, 600);
            let calls: Vec<_> = (0..count).map(|at| as_arguments(&format!("{brief} ({at})"))).collect();
            assert_eq!(cut_at("", &calls), None, "{count} calls in {}", script.name);
        }
    }
}

#[test]
fn one_call_or_a_few_over_and_over_are_a_flood_unless_asked_for() {
    let calls = ["{}", r#"{"command":"git status --short"}"#, r#"{"a":{"b":"}{"}}"#].map(String::from);
    for kinds in 1..=3 {
        let flood: Vec<_> = calls[..kinds].iter().cycle().take(300).cloned().collect();
        assert!(cut_at("", &flood).unwrap() <= flood[..50].concat().len());
        assert_eq!(cut_at("Press it 300 times.", &flood), None);
    }
}

#[test]
fn calls_that_never_end_are_cut_even_if_they_differ() {
    assert!(cut_at("", &(0..5000).map(|at| format!(r#"{{"page":{at}}}"#)).collect::<Vec<_>>()).is_some());
}

#[test]
fn interleaved_calls_that_begin_alike_are_told_apart_by_their_ends() {
    let calls: Vec<_> =
        (0..85).map(|at| units(&format!(r#"{{"style":{{"bold":true}},"cell":{at}}}"#))).collect();
    for size in 1..8 {
        let mut detector = ReplyDetector::new(balanced());
        for round in 0..calls[84].len() {
            for (call, text) in (0..).zip(&calls) {
                let (units, is_last) = text.chunks(size).nth(round).map_or((&[][..], true), |it| (it, false));
                assert_eq!(detector.push(Piece { channel: Channel::Arguments, call, units, is_last }), None);
            }
        }
    }
}
