//! Ordinary output that repeats, over sizes, seeds and languages.

use dsh_unloop::detect::text::Channel::{Arguments, Reasoning, Text};

use crate::healthy_prose::hanoi;
use crate::sample::Sample;
use crate::writer::{CHINESE, LATIN, SCRIPTS, Writer, as_arguments};

/// Each comparison of a bubble sort of `list`.
fn bubble_sort(mut list: Vec<usize>, line: impl Fn(usize, usize) -> String) -> String {
    let mut text = String::new();
    for at in (1..list.len()).rev().flat_map(|end| 0..end) {
        text += &line(list[at], list[at + 1]);
        list[at..at + 2].sort_unstable();
    }
    text
}

#[rustfmt::skip]
pub(crate) fn samples() -> Vec<Sample> {
    let mut samples = Vec::new();
    for seed in 0..4 {
        let w = &mut Writer(seed);
        let mut add = |family, channel, message: &str, result: &str, text: &str| samples.push(Sample::healthy(family, channel, text).after(message, result));
        let names = [["Ida", "Omar", "Wen", "Lucia", "Tom"], ["小王", "老李", "阿芳", "张伟", "陈静"]].map(|names| names[..2 + seed as usize].to_vec());

        for days in [7, 24, 31, 62, 92] {
            add("rota", Text, "Make the rota.", "", &w.lines(days, |i, _| format!("{} {}: {} has the pager.\n", ["May", "June", "July"][(i - 1) / 31], (i - 1) % 31 + 1, names[0][i % names[0].len()])));
            add("Chinese rota", Text, "排一下值班表。", "", &w.lines(days, |i, _| format!("{}月{}日：{}值班。\n", 5 + (i - 1) / 31, (i - 1) % 31 + 1, names[1][i % names[1].len()])));
            add("numbered rota in long lines", Text, "Make the rota.", "", &w.lines(days.min(31), |i, _| format!("{i}. {} is on call for the payments service.\n", names[0][i % names[0].len()])));
            add("numbered rota", Text, "Make the rota.", "", &w.lines(days.min(31), |i, _| format!("{i}. {} has the pager.\n", names[0][i % names[0].len()])));
        }
        for count in [10, 30, 100, 400] {
            let sums = w.lines(count, |i, w| format!("{i}. {} + {} = {}\n", w.below(90), w.below(90), w.below(180)));
            let reviews = w.lines(count, |i, w| format!("{i}: {}.\n", w.words(LATIN, 6)));
            let mark = |w: &mut Writer, marks: [&'static str; 2]| marks[usize::from(w.below(9) == 0)];
            add("marking", Text, &format!("Mark these.\n{sums}"), "", &w.lines(count, |i, w| format!("Answer {i}: {}\n", mark(w, ["Right. It earns both points.", "Wrong. It earns nothing."]))));
            add("Chinese marking", Text, &format!("请批改：\n{sums}"), "", &w.lines(count, |i, w| format!("{i}. {}\n", mark(w, ["回答正确，得满分。", "回答错误，不得分。"]))));
            add("labels", Text, "Label each line of the file.", &reviews, &w.lines(count, |_, w| w.pick(&["spam\n", "not spam\n", "unsure\n"]).into()));
            add("Chinese labels", Text, "给每条评论打标签。", &reviews, &w.lines(count, |_, w| mark(w, ["好评\n", "差评\n"]).into()));
            add("line on request", Text, &format!("Write it {count} times."), "", &(w.words(LATIN, 9) + ".\n").repeat(count));
            add("Chinese line on request", Text, &format!("把这句话抄{count}遍"), "", &(w.words(CHINESE, 9) + "。").repeat(count));
            add("word on request", Text, &format!("Say it {} times.", count * 10), "", &(w.name() + " ").repeat(count * 10));
            add("rows on request", Arguments, &format!("I need {} identical rows.", count * 5), "", &as_arguments(&format!("INSERT INTO hits VALUES ('{}', 1);\n", w.name()).repeat(count * 5)));
            add("calls on request", Arguments, &format!("Press it {count} times."), "", &r#"{"selector":"button.next"}"#.repeat(count));
            add("headings on request", Text, &format!("Review the {count} files."), "", &w.lines(count, |_, w| format!("### {}.rs\n\nNothing here needs a change. The edit only moves an import.\n\n", w.name())));
            add("parallel reads", Arguments, "", "", &w.lines(count, |i, _| format!(r#"{{"file_path":"src/part{i}.js"}}"#)));
            add("fixture", Arguments, "Make a fixture.", "", &as_arguments(&w.lines(count * 2, |i, w| format!("{{\"id\": {i}, \"login\": \"guest{i}\", \"admin\": {}}},\n", w.below(9) == 0))));
        }
        for count in [5, 14, 25, 40] {
            add("finding under each heading", Text, "Review it.", "", &w.lines(count, |i, _| format!("## Change {i}\n\nNothing here needs attention. The edit only moves an import.\n\n")));
            add("finding under each name", Text, "Review it.", "", &w.lines(count, |_, w| format!("**{}.py**\nNothing here needs attention. The edit only moves an import.\n\n", w.name())));
            let stems: Vec<_> = (0..count).map(|_| w.name()).collect();
            add("finding beside each file and its test", Text, "Review it.", "", &w.lines(count, |i, _| format!("- {}/{}.ts: nothing here needs attention, since the edit only moves an import\n", ["src", "test"][i % 2], stems[i / 2])));
            add("finding beside each file, then each test", Text, "Review it.", "", &w.lines(count, |i, _| format!("- {}/{}.ts: no problems found, only formatting changed\n", ["src", "test"][i * 2 / (count + 1)], stems[i % (count / 2 + 1)])));
            add("Chinese finding under each heading", Text, "检查一下。", "", &w.lines(count, |i, _| format!("### 第{i}处改动\n\n没有发现问题，只是改了变量名。\n\n")));
            for (script, length) in [(LATIN, 12), (CHINESE, 9)] {
                let [first, second, note] = [0; 3].map(|_| w.words(script, length));
                add("note that occurs twice in each section", Text, "Document it.", "", &w.lines(count, |_, w| format!("## {}\n\n{}.\n{first}.\n{note}.\n{second}.\n{note}.\n\n", w.name(), w.words(script, 6))));
                let finding = w.lines(3, |_, w| w.words(script, length * 3 / 4) + ". ");
                add("long finding under each name", Text, "Review it.", "", &w.lines(count.min(25), |_, w| format!("### {}.py\n\n{finding}\n\n", w.name())));
            }
            for (open, close) in [("", ""), ("```\n", "```\n")] {
                let frames = format!("  File \"/srv/{}.py\", line 31, in visit\n    return visit(node.left) + 1\n", w.name());
                add("traceback", Text, "Why does it crash?", "", &format!("{open}Traceback (most recent call last):\n{}RecursionError\n{close}", frames.repeat(count.min(14))));
                add("JavaScript stack", Reasoning, "Why does it crash?", "", &format!("{open}RangeError\n{}{close}", "    at even (/app/parity.js:4:10)\n    at odd (/app/parity.js:9:10)\n".repeat(count.min(14))));
            }
        }
        for (sections, edits) in [(3, 0), (8, 0), (8, 2), (20, 0), (20, 5)] {
            for (script, length) in [(LATIN, 30), (CHINESE, 10)] {
                let (note, fields) = (w.prose(script, length * 7), w.lines(9, |_, w| format!("        \"{}\": \"{}\",\n", w.name(), w.name())));
                let guide: Vec<_> = (0..sections).map(|_| format!("## {}\n\n{}\n\n{note}\n\n", w.words(script, 3), w.prose(script, length * 12))).collect();
                let records: Vec<_> = (0..sections).map(|_| format!("    {{\n        \"title\": \"{}\",\n        \"text\": \"{}\",\n{fields}    }},\n", w.words(script, 4), w.words(script, 12))).collect();
                for (family, fence, draft) in [("guide with boilerplate and its final copy", "", guide), ("records and their final copy", "```\n", records)] {
                    let mut copy = draft.clone();
                    (0..edits).for_each(|_| copy.insert(1 + w.below(sections - 1), w.words(script, 8) + "\n"));
                    add(family, Reasoning, "", "", &format!("{fence}{}{fence}{}\n{fence}{}{fence}", draft.concat(), w.prose(script, length), copy.concat()));
                }
            }
        }
        for length in [6, 10, 14, 18] {
            let list: Vec<_> = (0..length).map(|_| w.below(99)).collect();
            add("sort trace", Text, &format!("Sort {list:?}"), "", &bubble_sort(list.clone(), |a, b| format!("Compare {a} with {b}: {}.\n", if a > b { "exchange them" } else { "keep them" })));
            add("Chinese sort trace", Reasoning, &format!("排序 {list:?}"), "", &bubble_sort(list, |a, b| format!("比较 {a} 和 {b}：{}。\n", if a > b { "交换" } else { "不交换" })));
        }
        add("towers of Hanoi, unnumbered", Text, "Solve it.", "", &hanoi(3 + seed as usize, ['A', 'C', 'B']).concat());
        for length in [300, 900, 4000, 15_000] {
            for alphabet in [&["a", "c", "g", "t"][..], &["0", "1", "7", "c", "e", "f"], &["0", "1"]] {
                let string = w.lines(length, |_, w| w.pick(alphabet).into());
                add("string quoted twice", Reasoning, "", "", &format!("The input is:\n{string}\n\nAnd the output is:\n{string}\n\nThey agree."));
            }
            for script in &SCRIPTS {
                let draft = w.prose(script, length);
                add("draft and final copy", Reasoning, "", "", &format!("{draft}\n\n{}\n\n{draft}", w.prose(script, 30)));
            }
        }
    }
    samples
}
