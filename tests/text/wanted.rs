//! Which numbers in a message buy room.

use dsh_unloop::detect::text::{Channel, Leeway, StreamDetector};

use crate::sample::{balanced, wanted};
use crate::writer::{CHINESE, LATIN, rows, units};

#[test]
fn a_plain_request_for_copies_or_items_is_a_count() {
    let cases = [
        ("Write it 50 times.", 50),
        ("Repeat that sentence fifty times", 50),
        ("Please print \"a, b. c\" 1,200 times.", 1200),
        ("I need a CSV with 3000 rows.", 3000),
        ("Give me two hundred and ten names", 210),
        ("Run the test 18 times, then tell me.", 18),
        ("写 50 遍", 50),
        ("把这句话抄一百二十遍。", 120),
        ("请生成３００条测试数据", 300),
        ("从1数到500", 500),
    ];
    for (message, count) in cases {
        assert_eq!(wanted(message, "").asked(), count + count / 8, "{message}");
    }
}

#[test]
fn any_other_number_delays_no_cut() {
    let flood = units(&"I should check the index again.\n".repeat(500));
    let cut_after = |message| {
        let leeway = Leeway { wanted: wanted(message, ""), ..balanced() };
        StreamDetector::new(Channel::Reasoning, leeway).push(&flood).map(|found| found.offset)
    };
    let messages = [
        "The users table has 50000 rows. Why is this query slow?",
        "It failed 300 times last night.",
        "Make it 100 times faster.",
        "Write a 2000-word essay.",
        "Write a function that retries 5000 times.",
        "Port 8080 gives error 500 since 2024.",
        "A farmer has 170 sheep and 900 cows. How many legs are there?",
        "用户表有 50000 行，为什么这个查询很慢？",
        "工单 4101 到 4900 为什么还在？",
        "我已经试了 300 次了。",
        "写一篇 2000 字的文章。",
    ];
    for message in messages {
        assert_eq!(cut_after(message).unwrap(), cut_after("").unwrap(), "{message}");
    }
}

#[test]
fn a_count_that_is_only_mentioned_excuses_a_finished_reply_and_no_stream() {
    for message in ["Simulate 96 coin flips.", "模拟抛 96 次硬币"] {
        let wanted = wanted(message, "");
        assert_eq!((wanted.asked(), wanted.occurrences()), (0, 108), "{message}");
    }
}

#[test]
fn each_item_of_a_list_may_get_a_line_however_the_items_are_set_apart() {
    for (script, labels) in [(LATIN, ["positive", "negative"]), (CHINESE, ["正面评价", "负面评价"])] {
        for (count, gap) in
            [150, 600].into_iter().flat_map(|count| ["\n", "\n\n", "\r\n\r\n- "].map(|it| (count, it)))
        {
            let message = rows(count, |_, writer| writer.words(script, 9) + gap);
            let reply = units(&rows(count, |_, writer| labels[writer.below(2)].to_owned() + "\n"));
            let leeway = Leeway { wanted: wanted(&message, ""), ..balanced() };
            assert_eq!(StreamDetector::new(Channel::Text, leeway).push(&reply), None, "{count}, {gap:?}");
        }
    }
}
