//! Counts in a person's message, in digits or in English or Chinese words.
//!
//! A number is a count only if it counts something ("40 rows", "五十遍") or ends a range ("from 1 to 500").

/// Words before a number that make it a name.
const NAMING: &str = "port ports error errors code codes status http exit errno line lines issue pr ticket bug version v \
    rfc iso id pid page year since until # $ € £ ¥ 第 端口 错误 错误码 状态码 版本 编号";
/// Words after a number that make it a measure, or that only look like plurals.
const MEASURING: &str = "ms seconds secs minutes mins bytes bits pixels words characters chars tokens dollars euros \
    degrees errors is was has does as its this thus plus unless always fails returns gives means happens occurs \
    appears shows says keeps works";
/// Words that end the search for what a number counts.
const LINKING: &str = "a an the and or but in on at to for from with by when if that it i we you";
/// Things that are counted even by a number that looks like a year, or that have no plural in s.
const COUNTED: &str = "times x rows lines copies items entries records repetitions people children";
const RANGING: &str = "to through thru until - – ~ .. 到 至";
const FOR_EACH: &str = "each every per all 每 逐 各 所有 全部";
/// Chinese measure words for things that can be written one after another.
const CLASSIFIERS: &str = "次遍行条个项份句道组题段张篇名位天周列种首封页轮步件款家本";
/// What 个 can count that is a measure.
const CHINESE_MEASURING: &str = "字小像";
#[rustfmt::skip]
const SMALL: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
/// How many words may come between a number and what it counts.
const ADJECTIVES: usize = 3;
/// The bytes read at each end of a long message. The request is not in the middle of what was pasted.
const ENDS: usize = 4000;

/// What a message asks for.
#[derive(Default)]
pub(super) struct Request {
    /// The largest count.
    pub(super) count: u32,
    /// Whether it speaks of each or all of something.
    pub(super) is_for_each: bool,
}

pub(super) fn read(text: &str) -> Request {
    let boundary = |at: usize| (at..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len());
    let head = boundary(ENDS);
    let text =
        [&text[..head], &text[boundary(text.len().saturating_sub(ENDS)).max(head)..]].concat().to_lowercase();
    let words = words(&text);
    let (mut count, mut at) = (0, 0);
    // Where the number before ended, and its value.
    let mut previous = None;
    while at < words.len() {
        let Some((value, length)) = number(&words[at..]) else {
            at += 1;
            continue;
        };
        let (before, after) = (&words[..at], &words[at + length..]);
        let joined = previous.filter(|&(end, _)| end + 1 == at).map(|(_, first)| (first, words[at - 1]));
        let counted = match joined {
            Some((rows, "x" | "×" | "*" | "by" | "乘")) => value.max(rows),
            Some((0 | 1, link)) if is_in(RANGING, link) && !is_measure(after) => value,
            _ if matches!(before, [.., "count" | "up", "to"] | [.., "数", "到"]) && !is_measure(after) => {
                value
            }
            _ if matches!(before, [.., last] if matches!(*last, "x" | "×")) => value,
            _ if !is_named(before) && counts_something(value, after) => value,
            _ => 0,
        };
        count = count.max(counted);
        at += length;
        previous = Some((at, value));
    }
    let is_for_each = FOR_EACH
        .split(' ')
        .any(|each| if each.is_ascii() { words.contains(&each) } else { text.contains(each) });
    Request { count, is_for_each }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

/// Runs of ASCII letters, numbers with their separators, runs of dots, and other characters one by one.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let bytes = rest.as_bytes();
        let belongs = |&at: &usize| match bytes[at] {
            b'a'..=b'z' => first.is_ascii_lowercase(),
            b'0'..=b'9' => first.is_ascii_digit(),
            b'.' if first == '.' => true,
            b',' | b'_' | b'.' => first.is_ascii_digit() && bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
            _ => false,
        };
        let (word, after) = rest.split_at((0..bytes.len()).take_while(belongs).count().max(first.len_utf8()));
        words.push(word);
        rest = after.trim_start();
    }
    words
}

/// The number that starts `words`, and how many of them it takes.
fn number(words: &[&str]) -> Option<(u32, usize)> {
    let (mut total, mut last, mut length) = (0u32, 0u32, 0);
    for (at, &word) in words.iter().enumerate() {
        if let Some(scale) = scale(word).filter(|_| at > 0 || word != "k") {
            // "Two hundred thousand" scales all before it, "two thousand three hundred" only the last.
            total = if total < scale {
                total.saturating_add(last).max(1).saturating_mul(scale)
            } else {
                total.saturating_add(last.max(1).saturating_mul(scale))
            };
            last = 0;
        } else if let Some(value) = digits(word).filter(|_| at == 0).or_else(|| spelled(word)) {
            // Full-width digits come one by one.
            let is_wide = word.starts_with(|c| ('０'..='９').contains(&c));
            last = last.saturating_mul(if is_wide { 10 } else { 1 }).saturating_add(value);
        } else if at == length && at > 0 && matches!(word, "-" | "and") && digits(words[0]).is_none() {
            continue;
        } else {
            break;
        }
        length = at + 1;
    }
    (length > 0).then_some((total.saturating_add(last), length))
}

/// Digits, with or without separators between thousands.
fn digits(word: &str) -> Option<u32> {
    let is_whole = word.split([',', '_', '.']).skip(1).all(|group| group.len() == 3);
    (word.starts_with(|c: char| c.is_ascii_digit()) && is_whole)
        .then(|| word.replace([',', '_', '.'], "").parse().ok())?
}

fn spelled(word: &str) -> Option<u32> {
    let value = if word.is_ascii() {
        let position = |list: &[&str]| list.iter().position(|&entry| entry == word);
        position(&SMALL).or_else(|| Some(position(&TENS)? * 10 + 20))
    } else {
        let position = |list: &str| list.chars().position(|entry| word.starts_with(entry));
        ["零一二三四五六七八九", "０１２３４５６７８９", "〇壹两"].into_iter().find_map(position)
    };
    value.map(|value| value as u32)
}

fn scale(word: &str) -> Option<u32> {
    match word {
        "十" => Some(10),
        "dozen" => Some(12),
        "hundred" | "百" => Some(100),
        "thousand" | "k" | "千" => Some(1000),
        "万" => Some(10_000),
        _ => None,
    }
}

fn is_named(before: &[&str]) -> bool {
    let before = before.strip_suffix(&[":"]).unwrap_or(before);
    (1..=before.len().min(3)).any(|length| is_in(NAMING, &before[before.len() - length..].concat()))
}

fn is_measure(after: &[&str]) -> bool {
    after.first().is_some_and(|word| is_in(MEASURING, word) || CHINESE_MEASURING.contains(word))
}

fn counts_something(value: u32, after: &[&str]) -> bool {
    let after = after.strip_prefix(&["-"]).or(after.strip_prefix(&["多"])).unwrap_or(after);
    let Some(&next) = after.first() else { return false };
    if !next.is_ascii() {
        return next == "×" || CLASSIFIERS.contains(next) && !is_measure(&after[1..]);
    }
    let is_year = (1900..2100).contains(&value) && value != 2000;
    let is_plural = |word: &str| word.len() > 2 && word.ends_with('s') && !word.ends_with("ss");
    let is_adjective = |word: &&&str| {
        word.starts_with(|c: char| c.is_ascii_lowercase() || c == '-')
            && !is_in(LINKING, word)
            && !is_in(MEASURING, word)
    };
    // "A 500-line file" counts lines too.
    is_in("line row item entry day step question", next)
        || after
            .iter()
            .take(ADJECTIVES + 1)
            .take_while(is_adjective)
            .any(|word| is_in(COUNTED, word) || !is_year && is_plural(word))
}
