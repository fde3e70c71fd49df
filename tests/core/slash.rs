//! `/unloop`.

use dsh_unloop::detect::text::Channel;
use dsh_unloop::guard::{Earlier, Reply};
use dsh_unloop::host::Source;
use dsh_unloop::slash::{self, Logged, Lost, Response, SessionView};
use serde_json::json;

use crate::agent::{Agent, NOTHING, prose, utf16};

type Message = (Option<Source>, String, [Vec<u16>; 2], bool);

/// A session's messages, which a view borrows.
#[derive(Default)]
struct Transcript {
    messages: Vec<Message>,
}

impl Transcript {
    fn person(self, text: &str) -> Self {
        self.sent_by("user", text)
    }

    fn sent_by(mut self, kind: &str, text: &str) -> Self {
        let source = Source { kind: kind.into(), ..Source::default() };
        self.messages.push((Some(source), text.into(), Default::default(), false));
        self
    }

    fn notice(mut self, headline: &str) -> Self {
        let (kind, summary) = ("plugin:dsh-unloop".into(), Some(headline.into()));
        let source = Source { kind, summary, ..Source::default() };
        self.messages.push((Some(source), String::new(), Default::default(), false));
        self
    }

    fn reply(mut self, reasoning: &str, text: &str, has_calls: bool) -> Self {
        self.messages.push((None, String::new(), [utf16(reasoning), utf16(text)], has_calls));
        self
    }

    fn view(&self) -> SessionView<'_> {
        let logged =
            self.messages.iter().zip(0..).map(|((source, said, [reasoning, text], has_calls), seq)| {
                let reply = Earlier::Reply(Reply { text, reasoning, has_calls: *has_calls });
                Logged {
                    seq,
                    time: u64::from(seq) * 10,
                    message: source.as_ref().map_or(reply, |source| Earlier::Input(source, said)),
                }
            });
        let history: Vec<_> = logged.collect();
        SessionView { inputs: history.clone(), history, ..SessionView::default() }
    }
}

fn run(agent: &mut Agent, input: &str, session: &SessionView) -> Response {
    slash::run(&mut agent.guard, &agent.policy, session, input)
}

fn hidden(answer: &Response) -> Vec<u32> {
    answer.hide.iter().map(|edit| edit.seqs[0]).collect()
}

const LINE: &str = "Let me try that again.\n";

#[test]
fn off_silences_everything_until_on() {
    let mut agent = Agent::with(json!({ "mode": "deny" }));
    run(&mut agent, " OFF ", &SessionView::default());
    agent.hear("Repeat yourself.");
    agent.times(30, |agent, _| agent.read("a")).stream(Channel::Text, &"Again. ".repeat(5000));
    agent.commit(&"Once again.\n".repeat(50), "", false);
    assert_eq!(agent.log(), NOTHING);

    run(&mut agent, "on", &SessionView::default());
    assert_eq!(agent.times(6, |agent, _| agent.read("a")).log(), ["37 repeated-call notice"]);
}

#[test]
fn the_state_names_what_is_switched_off() {
    let state = |config| run(&mut Agent::with(config), "", &SessionView::default()).text;
    assert!(state(json!({})).starts_with("dsh-unloop is on, in mode stop."));
    assert!(state(json!({ "cutStreams": false })).contains("cuts no reply"));
    assert!(state(json!({ "mode": "remind" })).contains("stops no loop of calls"));
    assert!(state(json!({ "mode": "deny" })).starts_with("dsh-unloop is on, in mode deny."));
    assert!(state(json!({ "mode": "observe" })).contains("only records"));
}

#[test]
fn one_loop_is_one_entry_however_many_notices_it_drew() {
    let mut agent = Agent::with(json!({ "mode": "observe" }));
    agent.hear("Fix the parser.");
    agent.times(40, |agent, _| agent.read("a"));
    let latest = agent.guard.take_loop_updates().pop().unwrap().0;
    let loops = vec![(Some("child".into()), latest.clone()), (None, latest)];

    let text = run(&mut agent, "", &SessionView { loops, ..SessionView::default() }).text;
    let lines: Vec<_> = text.lines().collect();
    assert!(lines[0].ends_with("Loops: 2."), "{text}");
    assert!(lines[1].starts_with("- Repeated call") && lines[2].contains("the guard would do: "), "{text}");
    assert_eq!(lines[3], "Subagent child:");
    assert!(text.contains("The guard did: nothing"), "{text}");
}

#[test]
fn loops_that_the_journal_lacks_are_counted_from_the_session() {
    let session = Transcript::default()
        .person("Fix the parser.")
        .notice("repeated-call: one call 6 times")
        .notice("repeated-call: one call 12 times")
        .person("Try again.")
        .notice("runaway-stream: the reasoning fell into a loop")
        .notice("clean: A reply was hidden here.")
        .reply("", &LINE.repeat(400), false);
    let view = SessionView { stops: vec![(25, "[dsh-unloop] Stopped.")], ..session.view() };

    let text = run(&mut Agent::new(), "", &view).text;
    let lines: Vec<_> = text.lines().collect();
    assert!(lines[0].ends_with("Loops: 2. Next: /unloop clean."), "{text}");
    assert!(lines[1].contains("stopped") && lines[2].ends_with("did: 2 notices, 1 stop"), "{text}");
    assert!(lines[3].starts_with("- Runaway reply") && lines[4].ends_with("did: 1 cut"), "{text}");
}

#[test]
fn a_guard_that_has_read_nothing_answers_in_the_language_of_the_session() {
    let session = Transcript::default().person("帮我修一下解析器").reply("", "好的。", false).person("2");
    assert!(run(&mut Agent::new(), "", &session.view()).text.contains("已开启"));
}

#[test]
fn clean_hides_the_chosen_replies_that_made_no_calls() {
    let flood = LINE.repeat(40);
    let session = Transcript::default()
        .reply("", &prose(1, 90), false)
        .reply("", &flood, false)
        .reply("", &flood, true)
        .reply("", &"好。".repeat(9000), false)
        .reply("", LINE, false);
    let (mut agent, view) = (Agent::new(), session.view());

    let listed = run(&mut agent, "clean", &view);
    let first = listed.text.lines().next().unwrap();
    assert!(listed.hide.is_empty() && first.ends_with("sees: 4. /unloop clean confirm hides 3."), "{first}");
    assert_eq!(hidden(&run(&mut agent, "clean confirm", &view)), [1, 3, 4]);
    for typed in ["clean confirm 1 3", "Clean 3，1 confirm", "clean confirm 1, 2, 3"] {
        assert_eq!(hidden(&run(&mut agent, typed, &view)), [1, 3], "{typed}");
    }
    for wrong in ["clean confirm 1 5", "clean confirm 0", "clear"] {
        let refused = run(&mut agent, wrong, &view);
        assert!(refused.is_error && refused.hide.is_empty(), "{wrong}");
    }
    let refused = run(&mut agent, "clean confirm", &SessionView { is_running: true, ..session.view() });
    assert!(refused.is_error && refused.hide.is_empty());
}

#[test]
fn clean_keeps_what_is_sound_and_none_of_the_loop() {
    let cases = [
        (LINE, "The parser drops the last field.\n", "Add a check to splitRow, then release."),
        ("好，我再试一次。", "解析器会丢掉最后一个字段。\n", "给拆分函数加上检查，然后发布新版本。"),
    ];
    for (line, before, answer) in cases {
        for copies in [200, 5000] {
            let looping = format!("{before}{}", line.repeat(copies));
            let in_reasoning = Transcript::default().reply(&looping, answer, false);
            let in_text = Transcript::default().reply("", &format!("{looping}{answer}"), false);
            for session in [in_reasoning, in_text] {
                let mut agent = Agent::new();
                assert!(run(&mut agent, "clean", &session.view()).text.contains("Its answer is kept"));
                let kept = run(&mut agent, "clean confirm", &session.view()).hide.remove(0).note.message;
                assert!(kept.contains(before.trim()) && kept.ends_with(answer), "{kept}");
                assert!(!kept.contains(line.trim()), "{kept}");
            }
        }
    }
}

#[test]
fn clean_leaves_repetition_that_was_asked_for() {
    let lines = "I will not push to main on a Friday.\n".repeat(60);
    let session = Transcript::default()
        .person("Write that sentence 60 times.")
        .reply("", &lines, false)
        .person("Now fix the parser.")
        .reply(&LINE.repeat(400), "Fixed.", false);
    assert_eq!(hidden(&run(&mut Agent::new(), "clean confirm", &session.view())), [3]);
}

#[test]
fn clean_and_a_resumed_session_leave_what_the_live_guard_left() {
    let cases = [
        ("Write that sentence 60 times.", "I will not push to main on a Friday.\n".repeat(60), 1),
        ("把这句话写 300 遍", "我不会在周五发布新版本。\n".repeat(300), 2),
        ("Check the queue.", "The queue is empty, so there is nothing to do.".into(), 40),
        ("提醒我喝水", "该喝水了，请休息一下再继续工作。".into(), 200),
    ];
    for sender in ["schedule", "plugin:schedule", "webhook"] {
        for (request, reply, rounds) in &cases {
            let session = (0..*rounds).fold(Transcript::default(), |session, _| {
                session.sent_by(sender, request).reply("", reply, false)
            });
            let (mut agent, view) = (Agent::new(), session.view());
            let warning = agent.guard.recall(&agent.policy, view.history.iter().map(|it| it.message), 0);
            let hidden = hidden(&run(&mut agent, "clean confirm", &view));
            assert_eq!((warning.map(|it| it.kind), hidden), (None, vec![]), "{sender}: {request}");
        }
    }
}

#[test]
fn clean_leaves_a_retry_that_came_to_an_end_but_not_the_reply_to_a_new_message() {
    let cut = || Transcript::default().notice("runaway-stream: the answer fell into a loop");
    for (session, expected) in [(cut(), vec![]), (cut().person("Try again."), vec![2])] {
        let session = session.reply("", &LINE.repeat(100), false);
        assert_eq!(hidden(&run(&mut Agent::new(), "clean confirm", &session.view())), expected);
    }
}

#[test]
fn show_gives_back_a_lost_reply_as_text() {
    let (reasoning, text) = (utf16("Think first."), utf16("a\tb\n\x1b[2Jend"));
    let lost = vec![
        Lost { fate: slash::Fate::Cut, parts: [&reasoning, &[], &[]] },
        Lost { fate: slash::Fate::Hidden, parts: [&[], &text, &[]] },
    ];
    let (mut agent, view) = (Agent::new(), SessionView { lost, ..SessionView::default() });
    assert!(run(&mut agent, "show", &view).text.contains("- 1: cut, 12 characters: \"Think first.\""));
    assert!(run(&mut agent, "show 2", &view).text.ends_with("Answer:\na\tb\n�[2Jend"));
    assert!(run(&mut agent, "show 3", &view).is_error);
}
