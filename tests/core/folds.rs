//! Which parts of a history a fold takes away.

use dsh_unloop::fold::{Content, Exchange, Passage, repeats};
use dsh_unloop::host::Source;
use serde_json::json;

use crate::agent::{policy, prose};

/// A letter is a step that reads the file of that name, and `*` one that reads `a` and a new file. The rest are
/// a person's message, our warning, our fold of ten calls, the host's reminder, a snapshot, news, and a plain answer.
fn passage(sign: char, seq: usize) -> Passage {
    let input = |kind: &str, form: &str, summary: &str| {
        let [form, summary] = [form, summary].map(|text| Some(text.into()));
        Content::Input(Source { kind: kind.into(), form, summary, ..Source::default() }, String::new())
    };
    let read = |file: usize| Exchange {
        name: "read".into(),
        arguments: json!({ "file_path": prose(file, 1) }).to_string(),
        result: prose(file, 40),
        is_error: false,
    };
    let content = match sign {
        '@' => input("user", "", ""),
        '!' => input("plugin:dsh-unloop", "notice", "repeated-call: the same call"),
        '#' => Content::Folded(10),
        '?' => input("repeat-tool-reminder", "notice", ""),
        '~' => input("time-context", "snapshot", ""),
        '+' => input("tool-jobs", "notice", ""),
        '.' => Content::Other,
        '*' => Content::Step(vec![read('a' as usize), read(1000 + seq)]),
        file => Content::Step(vec![read(file as usize)]),
    };
    Passage { seqs: vec![seq as u32], content }
}

/// The history with each fold's count of calls in its place.
fn folded(signs: &str) -> String {
    let history: Vec<_> = signs.chars().enumerate().map(|(seq, sign)| passage(sign, seq)).collect();
    let mut shown = signs.to_owned();
    for found in repeats(&policy(json!({})), &history).iter().rev() {
        let first = found.seqs[0] as usize;
        shown.replace_range(first..first + found.seqs.len(), &format!("[{}]", found.calls));
    }
    shown
}

#[test]
fn one_round_stays_and_the_warnings_between_the_repeats_go() {
    assert_eq!(folded("@aaa?aa?a!aa?aaa"), "@a[10]");
    assert_eq!(folded("@xabcabcab!cabc"), "@xabc[9]");
    assert_eq!(folded("@a#aaaaa"), "@a[15]");
}

#[test]
fn whatever_adds_something_stays() {
    assert_eq!(folded("@aaaaaaa*aaaaaa+aaaaa.aa"), "@a[6]*[6]+[5].[2]");
    assert_eq!(folded("@aaaaaaa@aaaaaaa@"), "@a[6]@a[6]@");
    assert_eq!(folded("@a~a~a~a~a~a~a~"), "@a~[6]~");
}

#[test]
fn work_that_only_looks_back_now_and_then_is_left_whole() {
    assert_eq!(folded("@abacadbdeaaf."), "@abacadbdeaaf.");
    assert_eq!(folded("@a#b"), "@a#b");
    assert_eq!(folded("@abcdefghijklmnab#x"), "@abcdefghijklmnab#x");
}

#[test]
fn a_round_stays_near_the_fold_when_the_first_was_long_ago() {
    assert_eq!(folded("@abcdefghijklmnabababab"), "@abcdefghijklmnab[6]");
    let round: String = ('a'..='t').collect();
    assert_eq!(folded(&format!("@{}", round.repeat(3))), format!("@{round}[40]"));
}

#[test]
fn work_that_a_message_has_listed_or_asked_for_is_no_old_loop() {
    let said = |text: &str| Content::Input(Source { kind: "user".into(), ..Source::default() }, text.into());
    let ran = |command: String, result: &str| {
        let arguments = json!({ "command": command }).to_string();
        Content::Step(vec![Exchange {
            name: "bash".into(),
            arguments,
            result: result.into(),
            is_error: false,
        }])
    };
    let logs: Vec<_> = (1..=30).map(|n| format!("{n:03}.log")).collect();
    let checks: Vec<_> = logs.iter().map(|log| ran(format!("grep -c panic {log}"), "0")).collect();
    let runs = vec![ran("npm test".into(), "ok"); 30];
    let folds = |start: &[Content], work: &[Content]| {
        let passages = start.iter().chain(work).cloned().zip(0..);
        let history: Vec<_> = passages.map(|(content, seq)| Passage { seqs: vec![seq], content }).collect();
        repeats(&policy(json!({})), &history).len()
    };
    assert_eq!(folds(&[said(&format!("检查这些日志：{}", logs.join("、")))], &checks), 0);
    assert_eq!(folds(&[ran("ls".into(), &logs.join("\n")), said("Check each.")], &checks), 0);
    assert_eq!(folds(&[said("Run the tests 30 times.")], &runs), 0);
    assert_eq!([folds(&[said("Go on.")], &checks), folds(&[said("Run the tests.")], &runs)], [1, 1]);
}
