//! What a call returned, with the parts masked that differ on every run.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::Regex;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::call::{Call, Effect};

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

static VOLATILE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?xi-u)
        # timestamps
          \b \d{4} [-/] \d\d [-/] \d\d [T\ _] \d\d (?: [:_-] \d\d ){1,2} (?: [.,_] \d+ )?
        | \b \d\d? : \d\d : \d\d (?: [.,] \d+ )?
        | \b (?: jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec ) \ + \d\d? \ \d\d (?: : \d\d ){1,2} (?: \. \d+ )?
        | \b 1 [6-9] \d{8} (?: \d{3} ){0,3} (?: \. \d+ )? \b
        # durations
        | \b (?: \d+ [dhm] \ ? )* \d+ (?: \. \d+ )? \ ?
          (?: (?: [mnu]?s | µs | μs | [mh] | (?: milli )? sec (?: ond )? s? | min (?: ute )? s? | hours? ) \b
            | 毫秒 | 秒 | 分钟 )
        | (?: duration | elapsed | took | latency | uptime | \b time ) (?: _? (?: ms | s | sec | seconds ) )? ["':=\ ]+ \d [\d.:]*
        # process, job and request ids
        | \b (?: p?pid | tid | process | thread ) (?: [\ _-]? id )? ["':=\#\ ]+ \d+
        | \b job [:=\#\ _-]+ (?: [a-z]+ - )? \d+
        | \b (?: job | request | trace ) [\ _-]? id ["':=\ ]+ [\w-]+
        | \( node: \d+ \) | [a-z] \[ \d{3,} \] : | ' \ \( \d+ \) \ panicked | \ at \ 0x [0-9a-f]{6,}
        # attempt counters
        | \b (?: attempts? | retry | retries | retrying | try ) ["':=\#(\ ]+ \d+
        | \b \d+ (?: st | nd | rd | th )? \ (?: attempts? | retry | retries | tries ) \b
        | 第 \ ? \d+ \ ? 次 | (?: 重试 | 尝试 | 进程 ) \ ? \d+
        # where the host has put a large result
        | full \ output: \ [^\]\n]+ | result \ stored \ at: \ [^\n]+
        "#,
    )
});

/// How a shell, or a harness around it, closes a run that went wrong.
static BAD_EXIT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:exit(?:ed with)? (?:code|status)|return ?code)[:=> ]+-?[1-9]|\[(?:timed out|killed by signal)",
    )
});

static BAD_NEWS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?xim-u)
          (?: ^ | : \ ) [^\w\n]* (?: error | fatal | fail (?: ed | ure )? | traceback | cannot | could \ not | unable \ to ) \b
        | \w (?: error | exception ) :
        | \b [1-9] \d* \ (?: failed | failing | failures? | errors? ) \b
        | \b (?: not \ found | no \ such \ file | does \ not \ exist | denied | refused | has \ failed | failed \ (?: to | with ) ) \b
        | " (?: ok | success ) " : \ ? false
        | 错误 | 失败 | 不存在 | 找不到 | 无法
        "#,
    )
});

/// Mentions of errors that report their absence.
static GOOD_NEWS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i-u)(?:errors?|fail(?:ed|ures?)?|(?:错误|失败))["':= ]*(?:0\b|null|none|false|\[\]|"")|(?:\b0|(?:无|没有)) ?(?:个)?(?:错误|失败)"#,
    )
});

/// A result's verdict stands within this many bytes of its start or end. The middle is content.
const EDGE_BYTES: usize = 300;
const BRIEF_LINES: usize = 4;
const BRIEF_BYTES: usize = 600;

/// One result.
#[derive(Debug)]
pub struct Outcome<'a> {
    pub(super) masked: Cow<'a, [u8]>,
    pub(super) hash: u64,
    pub(super) failed: bool,
}

impl<'a> Outcome<'a> {
    /// Reads what `call` returned.
    pub fn new(call: &Call, text: &'a str, is_error: bool) -> Self {
        let text = text.trim_end().as_bytes();
        let edges = [&text[..text.len().min(EDGE_BYTES)], &text[text.len().saturating_sub(EDGE_BYTES)..]];
        let is_bad_news =
            |edge: &[u8]| BAD_NEWS.is_match(edge) && BAD_NEWS.is_match(&GOOD_NEWS.replace_all(edge, b""));
        // What a reader or an editor prints is a file's content, which may well speak of errors.
        let says_so = match call.effect {
            Effect::MayChange => edges.into_iter().any(is_bad_news),
            Effect::Nothing => false,
            Effect::Reads | Effect::Writes => !text.contains(&b'\n') && is_bad_news(edges[0]),
        };
        let failed = is_error || says_so || edges.into_iter().any(|edge| BAD_EXIT.is_match(edge));
        let masked = VOLATILE.replace_all(text, b"#");
        Self { hash: xxh3_64(&masked) ^ u64::from(is_error), masked, failed }
    }

    /// Whether it is too short to hold content: it says "nothing there" or "no".
    pub(super) fn is_brief(&self) -> bool {
        self.masked.len() <= BRIEF_BYTES
            && memchr::memchr_iter(b'\n', &self.masked).nth(BRIEF_LINES).is_none()
    }

    /// Whether it holds only the tool's own remarks, such as the exit code.
    pub(super) fn is_silent(&self) -> bool {
        let is_remark = |line: &[u8]| {
            matches!(line, [] | [b'(', .., b')'] | [b'[', .., b']'] | [b'<', .., b'>'])
                || BAD_EXIT.is_match(line)
        };
        self.is_brief() && self.masked.split(|&byte| byte == b'\n').all(is_remark)
    }

    /// A hash of the result's words, without those that only quote `call`.
    pub(super) fn hash_apart_from(&self, call: &Call) -> u64 {
        let is_separator = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric();
        let quoted: FxHashSet<&[u8]> = call.label.as_bytes().split(is_separator).collect();
        let own = self.masked.split(is_separator).filter(|word| !word.is_empty() && !quoted.contains(word));
        own.fold(0, |hash, word| xxh3_64_with_seed(word, hash))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::tools::describe;

    fn outcome<'a>(tool: &str, text: &'a str) -> Outcome<'a> {
        Outcome::new(&Call::new(&describe(tool), "{}"), text, false)
    }

    #[test]
    fn what_differs_on_every_run_is_masked() {
        let pairs = [
            ("2026-01-02T03:04:05.678Z down", "2026-01-03T23:00:09.1Z down"),
            ("[9:15:02] down", "[10:01:44] down"),
            ("at 1767225600123", "at 1767225699000"),
            ("done in 980ms", "done in 1m 2.5s"),
            ("# duration_ms 12.5", "# duration_ms 104.25"),
            ("耗时 3 秒，第 2 次失败", "耗时 14 秒，第 3 次失败"),
            ("worker pid=311 died", "worker pid=4096 died"),
            ("started background job bash-3", "started background job bash-14"),
            ("Attempt 2/5 failed", "Attempt 3/5 failed"),
            (
                "[output truncated; full output: /tmp/a b/1-x.log]",
                "[output truncated; full output: /tmp/a b/2-y.log]",
            ),
        ];
        for (one, other) in pairs {
            assert_eq!(outcome("bash", one).hash, outcome("bash", other).hash, "{one}");
        }
    }

    #[test]
    fn other_numbers_count() {
        let pairs = [
            ("5 failed in 2s", "3 failed in 2s"),
            ("12% done", "13% done"),
            ("main.rs:10:4: oops", "main.rs:11:4: oops"),
            ("processed 10 messages", "processed 20 messages"),
            ("due 2026-01-02", "due 2026-01-03"),
            ("[exit code: 1]", "[exit code: 2]"),
        ];
        for (one, other) in pairs {
            assert_ne!(outcome("bash", one).hash, outcome("bash", other).hash, "{one}");
        }
    }

    #[test]
    fn failure_shows_in_the_exit_code_or_the_wording() {
        let cases = [
            ("bash", "nope\n[exit code: 2]", true),
            ("bash", "ok\n[exit code: 0]", false),
            ("bash", "Traceback (most recent call last):\n  x\nKeyError: 'a'", true),
            ("bash", "12 passed, 0 failed", false),
            ("deploy", "{\"ok\":false}", true),
            ("deploy", "{\"error\": null, \"id\": 4}", false),
            ("deploy", "部署失败", true),
            ("deploy", "完成，0 个错误", false),
            ("read", "1: raise ValueError: no\n2: # cannot happen", false),
            ("edit", "The file src/error.rs has been updated.", false),
        ];
        for (tool, text, failed) in cases {
            assert_eq!(outcome(tool, text).failed, failed, "{text}");
        }
    }
}
