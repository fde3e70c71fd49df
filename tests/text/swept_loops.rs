//! Streams that only recombine themselves, over sizes, seeds, scripts and channels.

use dsh_unloop::detect::text::Channel::{Arguments, Reasoning, Text};

use crate::loops::{EARLY, LATE, SOON};
use crate::sample::Sample;
use crate::writer::{CHINESE, LATIN, SCRIPTS, Writer, units};

/// `piece` for 1, 2, 3 and so on, until the text is a little longer than `length`.
pub(crate) fn endless(
    w: &mut Writer,
    length: usize,
    mut piece: impl FnMut(usize, &mut Writer) -> String,
) -> String {
    let (mut text, mut written, mut index) = (String::new(), 0, 0);
    while written < length + 500 {
        index += 1;
        let next = piece(index, w);
        written += next.encode_utf16().count();
        text += &next;
    }
    text
}

/// Prose in which only numbers change.
#[rustfmt::skip]
pub(crate) fn counters(seed: u64, length: usize) -> Vec<(&'static str, String)> {
    let (w, step) = (&mut Writer(seed), [1, 7, 10, 250][seed as usize % 4]);
    vec![
        ("counter", endless(w, length, |i, _| format!("Now I will look at lines {} to {}.\n", i * step, (i + 1) * step))),
        ("falling counter", endless(w, length, |i, _| format!("Only {} more to go. ", 9_000_000 - i * step))),
        ("Chinese counter", endless(w, length, |i, _| format!("接下来读取第{}行到第{}行。\n", i * step, (i + 1) * step))),
        ("counter after a fence mark", "It must start with ```yaml, I think.\n".to_owned() + &endless(w, length, |i, _| format!("I should recheck entry {}\n", i * step))),
        ("counter in an open fence", "```\n".to_owned() + &endless(w, length, |i, _| format!("I should recheck entry {} now.\n", i * step))),
        ("indented counter", endless(w, length, |i, _| format!("    I should recheck entry {} now.\n", i * step))),
        ("counter with an equals sign", endless(w, length, |i, _| format!("Let me try n = {} next.\n", i * step))),
        ("random numbers", endless(w, length, |_, w| format!("Perhaps the offset is {} instead.\n", w.below(100_000)))),
        ("random ids", endless(w, length, |_, w| format!("Retrying the request with id {:x} now.\n", w.below(1 << 30)))),
    ]
}

/// Prose that keeps finding a new word or a new order.
#[rustfmt::skip]
fn near_copies(seed: u64, length: usize) -> Vec<(&'static str, String)> {
    let (w, kinds) = (&mut Writer(seed), [3, 6, 20, 40][seed as usize % 4]);
    let mut cases = vec![
        ("steps with letters", endless(w, length, |_, w| format!("{}. Open the valve, wait, and close it again.\n", &w.name()[..2]))),
        ("one slot", endless(w, length, |_, w| format!("Final look: {}.\nFine.\n\nMoving on.\n\n", w.name()))),
        ("one slot in a short line", endless(w, length, |_, w| format!("Now checking {}.\n", w.name()))),
        ("one slot without an end", endless(w, length, |_, w| format!("and then we also need the {}, ", w.name()))),
        ("two slots", endless(w, length, |_, w| format!("I could ask the {} about it, but maybe the {} knows more. ", w.name(), w.name()))),
        ("one Chinese slot", endless(w, length, |_, w| format!("我再确认一下{}是否正确。\n", w.word(CHINESE)))),
        ("growing phrase", endless(w, length, |i, _| format!("It was {}late.\n", "very ".repeat(i)))),
        ("phrase that gains a new word", { let mut line = "We need".to_owned(); endless(w, length, |_, w| { line = format!("{line} {}", w.name()); format!("{line}.\n") }) }),
        ("wavering", endless(w, length, |_, w| format!("{} the answer is {}. {} {}. ", w.pick(&["Maybe", "Or perhaps", "Wait, I think", "Alternatively,", "So"]), Writer(w.below(4) as u64).words(LATIN, 3), w.pick(&["But then", "However,", "No, because", "Unless"]), Writer(9 + w.below(kinds.min(9)) as u64).words(LATIN, 9)))),
        ("empty items", endless(w, length, |i, _| format!("{i}. \n"))),
        ("empty bullets", endless(w, length, |_, _| "- \n".into())),
        ("emoji salad", endless(w, length, |_, w| char::from_u32(0x1f600 + w.below(kinds) as u32).into_iter().collect())),
        ("bracket salad", endless(w, length, |_, w| w.pick(&["(", ")", "[", "]", "{", "}", " "]).into())),
    ];
    cases.extend(SCRIPTS.iter().map(|script| ("word salad", endless(w, length, |_, w| Writer(w.below(kinds) as u64 * 977).word(script) + " "))));
    cases
}

/// Code and data that never end.
#[rustfmt::skip]
pub(crate) fn structure(seed: u64, length: usize) -> Vec<(&'static str, String)> {
    let w = &mut Writer(seed);
    vec![
        ("numbered columns", "```sql\nSELECT ".to_owned() + &endless(w, length, |i, _| format!("field_{i}, "))),
        ("numbered statements", "```js\n".to_owned() + &endless(w, length, |i, _| format!("  const v{i} = next(v{});\n", i - 1))),
        ("statements with a slot", "```js\n".to_owned() + &endless(w, length, |_, w| format!("import {{ {} }} from './all.js'\n", w.name()))),
        ("table that counts", endless(w, length, |i, _| format!("| {} | open | none |\n", i * 3))),
        ("random digits", endless(w, length, |_, w| w.below(10).to_string())),
        ("random values", endless(w, length, |_, w| format!("{}.{}, ", w.below(999), w.below(99)))),
        ("counting", endless(w, length, |i, _| format!("{i}\n"))),
    ]
}

#[rustfmt::skip]
pub(crate) fn samples() -> Vec<Sample> {
    let mut samples = Vec::new();
    for seed in 0..4 {
        let (w, channel) = (&mut Writer(seed), [Reasoning, Text][seed as usize % 2]);
        samples.extend(counters(seed, SOON).iter().map(|(family, text)| Sample::looping(family, channel, SOON, text)));
        samples.extend(near_copies(seed, LATE).iter().map(|(family, text)| Sample::looping(family, channel, LATE, text)));
        for (family, text) in structure(seed, LATE) {
            samples.push(Sample::looping(family, [Text, Arguments][seed as usize / 2], LATE, &text));
        }
        for cycle in ["| | | |\n", "GAG", "  /\\_/\\\n ( o.o )\n  > ^ <\n", "def total(items):\n    return sum(item.price for item in items)\n\n", "0, "] {
            samples.push(Sample::looping("short cycle", channel, SOON, &(["", "```\n"][seed as usize / 2].to_owned() + &endless(w, SOON, |_, _| cycle.into()))));
        }
        let period = [7001, 12_345, 25_000, 39_900][seed as usize];
        let cycles = [
            w.prose(&SCRIPTS[seed as usize], period),
            w.lines(period, |_, w| w.pick(&["a", "c", "g", "t"]).into()),
            endless(w, period, |_, w| format!("{},{}\n", w.below(999), w.below(99))),
            endless(w, period, |_, w| format!("    let {} = {}();\n}}\n", w.name(), w.word(LATIN))),
        ];
        for (cycle, channel) in cycles.iter().flat_map(|cycle| [(cycle, channel), (cycle, Arguments)]) {
            let cycle: String = cycle.chars().take(period).collect();
            let length = if channel == Arguments { period + cycle.matches('\n').count() } else { period };
            samples.push(Sample::looping("long cycle", channel, 2 * length + 36_000, &cycle.repeat(8)));
        }
        let english = ["open", "move", "copy", "share", "sell", "lend"].map(|verb| format!("Tell me at once when somebody wants to {verb} the _.\n"));
        let chinese = ["打开", "移动", "复制", "分享", "出售", "借用"].map(|verb| format!("只要有人提出想要{verb}那个_，就请你立刻告诉我。\n"));
        for (script, frames) in [(LATIN, english), (CHINESE, chinese)] {
            let things: Vec<_> = (0..20).map(|_| w.name() + &w.word(script)).collect();
            let dried_up: String = frames.iter().flat_map(|frame| things.iter().map(|thing| frame.replace('_', thing))).collect();
            samples.push(Sample::looping("list that runs out of words and recombines them", channel, 2 * SOON, &dried_up.repeat(3)));
        }
        for script in [LATIN, CHINESE] {
            let draft = w.prose(script, [2000, 5000, 12_000, 30_000][seed as usize]);
            let copied = format!("{draft}\n{}\n", draft.chars().take(draft.chars().count() / 2).collect::<String>());
            let text = copied.clone() + &(w.words(script, 9) + ".\n").repeat(200);
            samples.push(Sample { cut: Some((units(&copied).len(), 1000)), ..Sample::healthy("loop in the middle of a final copy", channel, &text) });
        }
        for (script, heading, letters) in [(LATIN, "## Scene _", 1), (CHINESE, "## 第_幕", 3)] {
            let paragraphs = w.prose(script, [60, 200, 400, 600][seed as usize] / letters);
            let text = endless(w, SOON, |i, _| format!("{}\n\n{}\n\n", heading.replace('_', &i.to_string()), paragraphs.trim()));
            samples.push(Sample::looping("same paragraphs under counted headings", channel, SOON, &text));
        }
        let count = [12, 50, 200, 1000][seed as usize];
        let (message, line) = (format!("Write it {count} times."), w.words(LATIN, 6) + ".\n");
        samples.push(Sample::looping("more than was asked", Text, line.len() * count * 5 / 4 + 1000, &line.repeat(count * 9)).after(&message, ""));
        samples.push(Sample::looping("more items than were asked", Text, 30 * count + SOON, &endless(w, 30 * count + SOON, |i, _| format!("Entry {i} is in order.\n"))).after(&message, ""));
        let code = w.lines(400, |i, w| format!("{i}: const {} = {}(state)\n", w.name(), w.name()));
        for _ in 0..12 {
            let announcements = endless(w, 2000, |_, w| w.pick(&["Reading on.\n", "我接着读。\n", "Next, lines 401 to 600.\n", "继续读取 401 行之后的内容。\n", "OK.\n", "Let me read the rest.\n"]).into());
            samples.push(Sample::looping("announcements after reading code", channel, 2000, &announcements).after("Port 8080 gives error 500 since 2024. Read each file.", &code));
        }
        for (script, words) in [(LATIN, 1), (LATIN, 3), (CHINESE, 1), (CHINESE, 4)] {
            for kinds in [1, 2, 3, 5, 8] {
                let lines: Vec<_> = (0..kinds).map(|_| w.words(script, words) + "\n").collect();
                let flood = endless(w, EARLY, |_, w| { let most = if seed % 2 == 0 { kinds } else { 1 + w.below(kinds) }; lines[w.below(most)].clone() });
                samples.push(Sample::looping("a few short lines in any order", channel, EARLY, &flood));
            }
        }
    }
    samples
}
