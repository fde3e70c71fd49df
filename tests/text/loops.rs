//! Loops, each with the most units that may pass between its first copy and the verdict.

use crate::writer::{CHINESE, LATIN, SCRIPTS, Writer, rows};

const LENGTH: usize = 30_000;
/// A verdict falls at the end of a step.
const STEP: usize = 64;
/// A flood of a few short lines, text in which marks or numbers are all that moves, and whatever else never ends.
pub(crate) const EARLY: usize = 3000;
pub(crate) const SOON: usize = 12_000;
pub(crate) const LATE: usize = 300_000;

fn flood(cycle: &str) -> String {
    cycle.repeat(LENGTH.div_ceil(cycle.chars().count()))
}

fn shuffled(phrases: &[&str], gap: &str) -> String {
    rows(LENGTH / 4, |_, w| w.pick(phrases).to_owned() + gap)
}

fn chinese_numeral(number: usize) -> String {
    let digit = |value: usize| "零一二三四五六七八九".chars().nth(value).into_iter().collect::<String>();
    let place = |value: usize, name: &str| if value == 0 { String::new() } else { digit(value) + name };
    place(number / 100, "百") + &place(number / 10 % 10, "十") + &place(number % 10, "")
}

#[rustfmt::skip]
pub(crate) fn cases() -> Vec<(&'static str, usize, String)> {
    let chinese = ["好。", "写。", "执行。", "现在开始。", "（调用）", "马上。"];
    let english = ["Okay.", "Doing it.", "Now the edit.", "Right.", "Calling the tool.", "Here goes."];
    let paragraph = |script, units| flood(&Writer(11).prose(script, units));
    let mut cases = vec![
        ("Chinese markers on lines", 800 + STEP, flood("好。\n\n写。\n\n执行。\n\n")),
        ("Chinese markers without breaks", 800, flood("好。写。执行。")),
        ("Chinese markers shuffled", 800, shuffled(&chinese, "\n")),
        ("Chinese markers shuffled without breaks", EARLY, shuffled(&chinese, "")),
        ("English markers shuffled", EARLY, shuffled(&english, "\n\n")),
        ("English markers shuffled without breaks", EARLY, shuffled(&english, " ")),
        ("phrases shuffled without punctuation", 3000, shuffled(&["let me write it", "doing that now", "here we go", "calling the tool"], " ")),
        ("Chinese phrases shuffled without punctuation", 3000, shuffled(&["好的我来写", "现在执行", "马上调用", "开始输出"], "")),
        ("filler with fresh asides", 1500, rows(60, |_, w| "继续。\n".repeat(100) + &w.words(CHINESE, 4) + "。\n")),
        ("closing tag", EARLY, flood("</parameter>\n")),
        ("closing tags without breaks", 2000, flood("</parameter></invoke>")),
        ("one sentence", 1200, flood("I need to check the file again before I go on.\n")),
        ("one clause without an end", 1200, flood("and then we check the value, ")),
        ("one Chinese clause without an end", 800, flood("并且需要再次确认配置，")),
        ("one word", 1200, flood("the ")),
        ("one letter", 2500, flood("a")),
        ("one Chinese character", 800, flood("的")),
        ("one digit", 20_000, flood("0")),
        ("one emoji", SOON, flood("🙂")),
        ("emoji cycle", SOON, flood("🎉✨🚀 ")),
        ("exclamation marks", SOON, flood("!")),
        ("two punctuation marks", SOON, flood("-=")),
        ("dots on lines", SOON, flood("...\n")),
        ("blanks", SOON, flood(" ")),
        ("line breaks", SOON, flood("\n")),
        ("Windows line breaks", SOON, flood("\r\n")),
        ("formula that equals itself", 2500, flood("\\frac{a}{b + c} = ")),
        ("Russian markers", 1000, flood("Хорошо. Сейчас напишу. Выполняю.\n")),
        ("Arabic markers", 1000, flood("حسنا. سأكتب الآن. هل أبدأ؟ ")),
        ("Japanese markers", 800, flood("はい。書きます。実行します。")),
        ("Korean markers", 1000, flood("좋아요. 작성합니다. 실행합니다. ")),
        ("Thai markers", 1200, flood("ตกลง กำลังเขียน ดำเนินการ ")),
        ("paragraph of 500", 2000, paragraph(LATIN, 500)),
        ("paragraph of 1,500", 4500, paragraph(LATIN, 1500)),
        ("paragraph of 4,000", 10_000, paragraph(LATIN, 4000)),
        ("Chinese paragraph of 4,000", 10_000, paragraph(CHINESE, 4000)),
        ("paragraph without punctuation", 4000, flood(&(Writer(5).words(LATIN, 150) + " "))),
        ("paragraphs shuffled", 2 * SOON, rows(100, |_, w| Writer(w.below(6) as u64).prose(LATIN, 300))),
        ("numbered steps that go round", EARLY, rows(900, |i, _| format!("{i}. {}\n", ["Open the valve and wait.", "Close the valve again.", "Read the gauge once more."][i % 3]))),
        ("template with a counter", SOON, rows(600, |i, _| format!("Let me verify item {i} once more. It seems right.\n"))),
        ("template with a large counter", SOON, rows(600, |i, _| format!("Attempt {} did not work, so I will start attempt {} now.\n", i + 4000, i + 4001))),
        ("template with a counter without breaks", SOON, rows(900, |i, _| format!("then I check part {i} again, "))),
        ("template with a counter in bold", SOON, rows(600, |i, _| format!("**Step {i}:** Re-check the configuration (again).\n"))),
        ("template with a counter and a fraction", SOON, rows(600, |i, _| format!("Checking the result again ({i}/9999), all is still fine.\n"))),
        ("Chinese template with a counter", 5000, rows(900, |i, _| format!("第{i}次检查：配置没有问题，继续检查。\n"))),
        ("Chinese template with numerals", 5000, rows(900, |i, _| format!("现在确认第{}项的内容是否正确。\n", chinese_numeral(i)))),
        ("near-duplicate sentences", 4000, rows(400, |_, w| format!("{}, I {} look at the {} before I change anything else in it. ", w.pick(&["Wait", "Actually", "Hmm", "Okay"]), w.pick(&["should", "must", "will"]), w.pick(&["parser", "file", "module"])))),
        ("near-duplicates that never recur", 8000, rows(400, |i, _| format!("{} I should go back and look at the {} one more time, because there could still be a {} in the part that I have already read {}.\n", ["Wait,", "Actually", "Hmm,", "Okay,", "So"][i % 5], ["parser", "file", "module"][i % 3], ["bug", "flaw", "mistake", "problem", "typo", "slip", "gap"][i % 7], ["twice", "before", "earlier", "today"][i % 4]))),
        ("a word and a counter", SOON, rows(3000, |i, _| format!("Step {i} done.\n"))),
        ("near-duplicate paragraphs", 4000, rows(100, |_, w| format!("{} the cache is stale. {}So the {} is to clear it.\n\n", w.pick(&["Maybe", "Perhaps", "I think", "Surely"]), Writer(8).prose(LATIN, 300), w.pick(&["answer", "fix", "plan", "way"])))),
        ("Chinese near-duplicates", 2000, rows(900, |_, w| format!("{}，我{}先看一下这个{}再决定怎么修改。", w.pick(&["等等", "其实", "不过", "好的"]), w.pick(&["应该", "需要", "必须"]), w.pick(&["文件", "函数", "模块"])))),
        ("chain of words", SOON, Writer(6).words(LATIN, 3000)),
        ("Chinese chain of words", EARLY, Writer(6).words(CHINESE, 3000)),
        ("markers in a fence that never closes", 2500, "\n```\n".to_owned() + &flood("好。\n写。\n执行。\n")),
        ("one statement in a fence that never closes", 2500, "\n```python\n".to_owned() + &flood("    total = total.strip()\n")),
        ("one block of code over and over", 5000, flood("Here is the fix:\n```js\nconst value = read(path)\nif (!value) {\n  throw new Error('missing')\n}\n```\n")),
        ("empty fences", 15_000, flood("```\n")),
    ];
    cases.extend(SCRIPTS.iter().map(|script| (script.name, 3500, paragraph(script, 800))));
    cases
}
