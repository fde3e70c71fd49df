//! Writing and thinking that repeat and are fine.

use crate::writer::{CHINESE, LATIN, SCRIPTS, Writer, rows};

const CHORUS: &str = "Carry me over the harbour wall\nCarry me home before the fall\nAll of the lanterns, one by one\nCarry me home when the day is done\n\n";

pub(crate) fn hanoi(disks: usize, [from, to, spare]: [char; 3]) -> Vec<String> {
    if disks == 0 {
        return Vec::new();
    }
    let largest = vec![format!("Move disk {disks} from peg {from} to peg {to}.\n")];
    [hanoi(disks - 1, [from, spare, to]), largest, hanoi(disks - 1, [spare, to, from])].concat()
}

#[rustfmt::skip]
pub(crate) fn cases() -> Vec<(&'static str, String)> {
    let verse = |w: &mut Writer, script| (0..4).map(|_| w.words(script, 6) + "\n").collect::<String>() + "\n";
    let function = rows(40, |_, w| format!("    let {} = {}(&state, {})?;\n", w.name(), w.name(), w.below(9)));
    let (question, moves) = (Writer(1).prose(LATIN, 600), hanoi(6, ['A', 'C', 'B']));
    let gifts: Vec<_> = (0..12).map(|gift| Writer(gift).words(LATIN, 4) + ",\n").collect();
    let mut cases: Vec<_> = SCRIPTS.iter().map(|script| (script.name, Writer(7).prose(script, 60_000))).collect();
    cases.extend([
        ("code redrafted in reasoning", rows(8, |_, w| format!("{}\n```rust\nfn load() {{\n{function}    {}();\n}}\n```\n", w.prose(LATIN, 60), w.name()))),
        ("code redrafted without fences", rows(6, |_, w| format!("{}\nfn load() {{\n{function}}}\n", w.prose(LATIN, 60)))),
        ("one file shown three times", rows(3, |i, _| format!("{}\n```rust\n{function}```\n", ["Draft:", "Checked:", "Final:"][i - 1]))),
        ("a draft and its final copy", format!("Draft:\n\n{0}\n\nThat reads well, so here it is.\n\n{0}", Writer(2).prose(LATIN, 6000))),
        ("a draft with a refrain and its final copy", format!("Draft:\n\n{0}\nThat reads well.\n\n{0}", rows(6, |_, w| w.prose(LATIN, 400) + "\nSave the file and restart the service. Check that it answers.\n"))),
        ("a song drafted and copied", format!("{0}Once more, in full:\n\n{0}", rows(3, |_, w| verse(w, LATIN) + CHORUS))),
        ("a Chinese draft and its final copy", format!("草稿：\n\n{0}\n\n定稿如下。\n\n{0}", Writer(2).prose(CHINESE, 3000))),
        ("a Thai draft and its final copy", format!("{0}\n\n{1}\n\n{0}", Writer(2).prose(&SCRIPTS[6], 3000), Writer(3).prose(&SCRIPTS[6], 30))),
        ("a letter revised four times", rows(5, |_, w| format!("{}\n\n{}{}\n\n", w.prose(LATIN, 80), Writer(3).prose(LATIN, 1200), w.prose(LATIN, 40)))),
        ("a Chinese letter revised four times", rows(5, |_, w| format!("{}\n\n{}{}\n\n", w.prose(CHINESE, 30), Writer(3).prose(CHINESE, 400), w.prose(CHINESE, 15)))),
        ("the question read again and again", rows(10, |_, w| format!("Let me read it again.\n\n{question}\n\n{}", w.prose(LATIN, 700)))),
        ("verbal tics between thoughts", rows(200, |_, w| format!("Wait. Let me check that. Hmm.\n\n{}\n\nOkay. That works.\n\n", w.prose(LATIN, 40)))),
        ("primes by trial", rows(150, |i, _| match (2..i + 1).find(|d| (i + 1) % d == 0) { Some(d) => format!("{} is divisible by {d}, so it is not prime.\n", i + 1), None => format!("{} has no smaller divisor, so it is prime.\n", i + 1) })),
        ("short search that finds nothing", rows(25, |i, _| format!("Does {i} divide the number? No, it does not.\n"))),
        ("bubble sort traced", { let mut list = [9, 8, 7, 6, 5, 4, 3, 2, 1, 0]; rows(81, |i, _| { let at = (i - 1) % 9; let swap = list[at] > list[at + 1]; if swap { list.swap(at, at + 1) } format!("Compare {} and {}. {} Now {list:?}\n", list[at], list[at + 1], if swap { "Swap them." } else { "Leave them." }) }) }),
        ("towers of Hanoi", rows(moves.len(), |i, _| format!("{i}. {}", moves[i - 1]))),
        ("answer key", rows(100, |i, w| format!("{i}. {}\n", w.pick(&["A", "B", "C", "D"])))),
        ("true or false", rows(60, |i, w| format!("Question {i}: {}\n", w.pick(&["True", "False"])))),
        ("labels for a batch", rows(80, |i, w| format!("{i}. {}\n", w.pick(&["Positive", "Negative", "Neutral"])))),
        ("Chinese answer key", rows(60, |i, w| format!("第{i}题：{}\n", w.pick(&["正确", "错误"])))),
        ("quiz", rows(100, |i, w| format!("Question {i}. {}?\nA. Always\nB. Sometimes\nC. Never\nD. None of the above\nAnswer: {}\n\n", w.words(LATIN, 8), w.pick(&["A", "B", "C"])))),
        ("one checklist for each item named earlier", format!("The services are {}and no others.\n\n", rows(20, |_, w| w.name() + ", ")) + &rows(20, |_, w| format!("### {}\n\n- Drain the traffic and wait for open requests to end.\n- Deploy the new image.\n- Watch the error rate for ten minutes.\n\n", w.name()))),
        ("Chinese FAQ", rows(80, |_, w| format!("如何重置{}？\n\n打开设置页面。在列表中选择对应的条目。点击重置按钮并确认。如果问题仍然存在，请联系客服。\n\n", w.words(CHINESE, 3)))),
        ("changelog", rows(40, |i, w| format!("## 2.{}.0\n\n- Updated dependencies.\n- Fixed a crash in {}.\n\n", 41 - i, w.name()))),
        ("changelog of routine releases", rows(40, |i, _| format!("## 1.0.{}\n\n- Updated dependencies.\n\n", 41 - i))),
        ("training plan", rows(28, |i, _| format!("Day {i}: {}\n", ["Rest", "Easy run", "Intervals", "Easy run", "Rest", "Long run", "Stretching"][i % 7]))),
        ("song with a chorus", rows(4, |_, w| verse(w, LATIN) + CHORUS) + CHORUS + CHORUS),
        ("Chinese song with a chorus", rows(4, |i, w| verse(w, CHINESE) + &"带我越过那片海港\n带我回到我的故乡\n一盏一盏灯火点亮\n带我回到你的身旁\n\n".repeat(1 + i / 4 * 2))),
        ("song that fades out", verse(&mut Writer(4), LATIN) + CHORUS + &"Carry me home\n".repeat(16)),
        ("poem with a refrain", rows(30, |_, w| w.words(LATIN, 7) + "\nAnd the river runs on to the sea.\n")),
        ("cumulative song", rows(12, |day, _| format!("On day {day} of the fair my neighbour gave to me\n{}\n", gifts[12 - day..].concat()))),
        ("translations side by side", rows(24, |i, w| format!("The meeting has been moved to Thursday afternoon.\n{}\n\n", w.words(&SCRIPTS[i % 8], 8)))),
        ("a warning three times", Writer(6).prose(LATIN, 150).repeat(3)),
        ("two sentences a dozen times", "Tests come first. Then the commit.\n".repeat(12)),
        ("the same result for each of forty", rows(40, |i, _| format!("Question {i}: The answer is correct and well argued.\n"))),
        ("every day of a year", rows(365, |i, _| format!("Day {i}\n"))),
        ("every case of a logic puzzle", rows(32, |i, _| { let role = |bit: usize| ["knight", "knave"][i >> bit & 1]; format!("Suppose Ann is a {}, Bob a {}, Cy a {}, Di a {} and Ed a {}.\n", role(0), role(1), role(2), role(3), role(4)) })),
        ("a word fifty times", "hello ".repeat(50)),
        ("laughter", format!("{}，太好笑了{}", "哈".repeat(60), "😂".repeat(30))),
        ("contents with dot leaders", rows(80, |i, w| format!("{} {} {}\n", w.words(LATIN, 2), ". ".repeat(35), i * 3))),
    ]);
    cases
}

/// Too much of the same to pass unasked, each with the count that was asked for.
#[rustfmt::skip]
pub(crate) fn on_request() -> Vec<(&'static str, usize, String)> {
    vec![
        ("one checklist for each pair", 24, rows(24, |i, _| format!("**{} in {}**\n\n- Drain the traffic and wait for open requests to end.\n- Deploy the new image.\n- Watch the error rate for ten minutes.\n\n", ["Billing", "Search", "Mail", "Login", "Export", "Chat"][i % 6], ["staging", "canary", "production", "recovery"][i / 6 % 4]))),
        ("LaTeX derivation", 150, rows(150, |i, w| format!("Substituting again gives\n\\[\n\\begin{{aligned}}\na_{{{i}}} &= \\frac{{{}}}{{{}}} a_{{0}}\n\\end{{aligned}}\n\\]\n", w.below(999), w.below(999)))),
        ("long division", 96, rows(96, |i, _| { let rest = (0..i).fold(1, |rest, _| rest * 10 % 97); format!("Bring down a zero. Divide again. {}0 divided by 97 is {}. Write it down.\n", rest, rest * 10 / 97) })),
        ("running sum", 300, rows(300, |i, _| format!("Next we add {i} to the running total, which brings the total so far to {}.\n", i * (i + 1) / 2))),
        ("search with a value in each row", 400, rows(400, |i, _| format!("Try {i}. Its square is {}. That is not the target. Move on.\n", i * i))),
        ("search by formula", 300, rows(300, |i, _| format!("n = {i}: {i} mod 7 = {}, so this one does not work.\n", i % 7))),
        ("search in Chinese", 300, rows(300, |i, _| format!("当 n={i} 时，结果为 {}，不满足条件。继续尝试。\n", i * i + 3))),
        ("simulation", 200, rows(200, |i, w| format!("Round {i}:\n- The player moves to square {}.\n- Nobody is captured.\n- The game goes on.\n\n", w.below(5000)))),
        ("every combination", 108, rows(108, |i, _| format!("- Run the suite on {} with the {} database in {} mode and {} logging.\n", ["Linux", "Windows", "macOS"][i % 3], ["embedded", "remote", "shared"][i / 3 % 3], ["debug", "release", "safe"][i / 9 % 3], ["no", "brief", "full", "trace"][i / 27 % 4]))),
        ("survey", 60, rows(60, |_, w| format!("How satisfied are you with {}?\n- Very satisfied\n- Somewhat satisfied\n- Neither satisfied nor dissatisfied\n- Somewhat dissatisfied\n- Very dissatisfied\n\n", w.name()))),
        ("one answer several times in each entry", 40, rows(40, |_, w| format!("### {}\n\n", w.name()) + &["Storage", "Network", "Backups"].map(|topic| format!("**{topic}**\nThis requirement does not apply to the component.\n\n")).concat())),
        ("FAQ", 80, rows(80, |_, w| format!("How do I reset {}?\n\nOpen the settings page. Choose the entry from the list. Press the reset button and confirm. If that does not help, write to support.\n\n", w.name()))),
        ("API reference", 60, rows(60, |_, w| format!("### Get {}\n\nThis endpoint needs a valid access token.\nIt returns the record as JSON.\n\nErrors:\n\n- 401 if the token is missing or has expired\n- 403 if the caller may not read the record\n- 404 if there is no such record\n- 429 if the caller has sent too many requests\n\nResponses are cached for a minute. Send the usual header to bypass the cache.\n\n", w.name()))),
        ("checklist with one word changed", 200, rows(200, |i, w| format!("{i}. Before the next maintenance window, rotate the keys and redeploy the service called {}\n", w.name()))),
        ("counting-down song", 99, rows(99, |i, _| format!("{0} jars of jam on the shelf, {0} jars of jam.\nTake one down and pass it around, {1} jars of jam on the shelf.\n\n", 100 - i, 99 - i))),
        ("a sentence a dozen times", 12, "I will always run the tests before I push my changes.\n".repeat(12)),
        ("a long sentence a dozen times", 12, rows(12, |i, _| format!("{i}. I will always read the whole error message carefully before I ask a colleague for help.\n"))),
        ("a Chinese sentence a dozen times", 12, "我保证以后每次提交代码之前都会先把所有测试运行一遍。\n".repeat(12)),
        ("a Chinese warning three times", 4, Writer(6).prose(CHINESE, 150).repeat(3)),
        ("a sentence twenty times", 20, "I will always run the tests before I push my changes.\n".repeat(20)),
        ("headings between long rules", 60, rows(30, |_, w| format!("{0}\n{1}\n{0}\n", "=".repeat(200), w.words(LATIN, 3)))),
    ]
}
