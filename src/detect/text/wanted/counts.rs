//! The count that a message asks for, in digits or in English or Chinese words.
//!
//! A count is the object of an order ("write 50 rows"), or says how often to carry one out ("跑 20 次").

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::quote::start_of;

/// The bytes read at each end of a long message. The request is not in the middle of what was pasted.
const ENDS: usize = 4000;
const SMALL: &str = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen\
    |sixteen|seventeen|eighteen|nineteen";
const TENS: &str = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety";
/// Orders that yield one thing for each of a count, and orders that can only be repeated.
const MAKE: &str = "write|print|output|list|give|show|generate|create|make|produce|add|insert|append|repeat|count|name\
    |draw|need|want|start|launch|spawn|send|review|translate|label|mark|answer";
const DO: &str = "say|copy|type|echo|run|rerun|re-run|try|retry|do|call|execute|click|press|ping|poll|check|test|read\
    |fetch|refresh|reload|roll|measure|build";
const CHINESE_VERBS: &str = "写|抄|生成|列|输出|打印|重复|给|造|创建|插入|添加|翻译|说|跑|运行|执行|试|调用|点|按|发|启动|检查|刷新|轮询|做|来";
/// Chinese measure words for times, and for things that can be written one after another.
const CLASSIFIERS: &str = "次遍轮行条个项份句道组题段张篇首";

fn pattern(source: &str) -> Regex {
    let spelled = format!("(?:{SMALL}|{TENS}|dozen|hundred|thousand)");
    let number = format!(r"(?P<n>[0-9]+(?:,[0-9]{{3}})*k?|(?:a )?{spelled}(?:(?: and | |-){spelled})*)");
    let source =
        source.replace("NUMBER", &number).replace("数目", "(?P<n>[0-9零一二两三四五六七八九十百千万]+)");
    Regex::new(&source.replace(r"\b", r"(?-u:\b)")).expect("a valid pattern")
}

/// Quoted text, whose punctuation ends no clause.
static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""[^"\n]*"|“[^”]*”|「[^」]*」|`[^`\n]*`| '[^'\n]*'"#));
/// In "write that 50 times", "that" starts no clause.
static PRONOUN: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"\b({MAKE}|{DO}) that ")));
static CLAUSE_END: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[\n;!?。，；：！？]|[.,:] | (?:then|that|which|why|when|if|because|but) "));
/// Most clauses have none, and the patterns below are slow to warm up.
static HAS_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"[0-9]|\b(?:{SMALL}|{TENS}|dozen|hundred|thousand)\b|数目")));
/// Each way to ask. The group `not` makes it a comparison, a bound or a length instead.
static REQUESTS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    let order = r"(?:^[ *-]*|\b(?:and|please|now|just|you|you to|i|we|let's) )";
    let object = "(?:(?:me|us|out|up|the|these|all|exactly|about|another|to|from|1 to|0 to) )*|.*\\b(?:with|of|containing|1 to) ";
    [
        pattern(&format!(
            r"(?:{order}(?:{MAKE}|{DO})\b.*?|^ *)(?P<not>most |than )?\bNUMBER ?(?:times|x)\b(?P<nor> (?:[a-z]+[^v]er|as|more|less)\b)?"
        )),
        pattern(&format!(r"{order}(?:{MAKE}|{DO})\b.* [x×] ?NUMBER\b")),
        pattern(&format!(
            r"{order}(?:{MAKE}) (?:{object})(?:an? )?NUMBER\b(?P<not>[ -](?:word|char|token|byte|second|minute|ms|times))?"
        )),
        pattern(&format!(
            r"^(?P<not>.*[不别已])?.*?(?:{CHINESE_VERBS})[^了过有第表]*?数目 ?多?[{CLASSIFIERS}](?P<nor>字|了)?"
        )),
        pattern(r"(?:数|\b1 ?)到 ?数目"),
    ]
});
static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"\bNUMBER(?: [a-z-]+){{0,2}} [a-z]+s\b|(?P<m>[0-9零一二两三四五六七八九十百]+) ?[{CLASSIFIERS}]"
    ))
});

/// The count of copies, items or runs that `message` plainly asks for, or 0.
pub(super) fn requested(message: &str) -> u32 {
    let text = QUOTED.replace_all(message, " it ").replace("  ", " ");
    let text = PRONOUN.replace_all(&text, "$1 it ");
    let clauses = CLAUSE_END.split(&text).filter(|clause| HAS_NUMBER.is_match(clause));
    let counts = clauses.flat_map(|clause| REQUESTS.iter().filter_map(|it| it.captures(clause)));
    counts.filter(|found| found.name("not").or(found.name("nor")).is_none()).map(value).max().unwrap_or(0)
}

/// The counts of things that `message` speaks of, whether or not it asks for them.
pub(super) fn mentioned(message: &str) -> impl Iterator<Item = u32> {
    MENTION.captures_iter(message).map(value)
}

/// What the other functions read of a message: its ends, in lower case and with ASCII digits.
pub(super) fn ends_of(text: &str) -> String {
    let (head, rest) = text.split_at(start_of(text, ENDS).len());
    let tail = &rest[start_of(rest, rest.len().saturating_sub(ENDS)).len()..];
    let narrow = |c: char| if ('０'..='９').contains(&c) { char::from(c as u8 + 0x20) } else { c };
    head.chars().chain(tail.chars()).map(narrow).collect::<String>().to_ascii_lowercase()
}

fn value(found: Captures) -> u32 {
    let number = found.name("n").or(found.name("m")).map_or("", |it| it.as_str()).replace(',', "");
    let digits = number.bytes().take_while(u8::is_ascii_digit).count();
    let (mut total, mut last) = (0u32, number[..digits].parse().unwrap_or(0u32));
    for word in number[digits..].split_inclusive(|c: char| !c.is_ascii_alphabetic()) {
        let word = word.trim_end_matches([' ', '-']);
        let place = |list: &str| list.split('|').position(|entry| entry == word).map(|at| at as u32);
        let scale = match word {
            "十" => 10,
            "dozen" => 12,
            "hundred" | "百" => 100,
            "thousand" | "k" | "千" => 1000,
            "万" => 10_000,
            _ => {
                let small = place(SMALL).or(place("零|一|二|三|四|五|六|七|八|九")).or(place("||两"));
                last = last.saturating_add(small.or(place(TENS).map(|tens| tens * 10 + 20)).unwrap_or(0));
                continue;
            }
        };
        // "Two hundred thousand" scales all before it, "two thousand three hundred" only the last.
        let (kept, scaled) = if total < scale { (0, total.saturating_add(last)) } else { (total, last) };
        (total, last) = (kept.saturating_add(scaled.max(1).saturating_mul(scale)), 0);
    }
    total.saturating_add(last)
}
