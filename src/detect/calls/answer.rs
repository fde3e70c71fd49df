//! What a call returned, with the parts masked that are known to differ on every run.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::Regex;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::Call;
use super::failure::{BAD_EXIT, FailureSign};
use crate::detect::words::{hash_all, is_number, looks_random, pattern, words};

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
          (?: (?: [mnu]?s | µs | μs | (?-i: [mh] ) | (?: milli )? sec (?: ond )? s? | min (?: ute )? s? | hours? ) \b
            | 毫秒 | 秒 | 分钟 )
        | (?: duration | elapsed | took | latency | uptime | \b time ) (?: _? (?: ms | s | sec | seconds ) )? ["':=\ ]+ \d [\d.:]*
        # process, job and request ids
        | \b (?: p?pid | tid | process | thread ) (?: [\ _-]? id )? ["':=\#\ ]+ \d+
        | \b (?: background \ job | subagent ) \ [a-z-]* \d [\w-]* | \b background \ job \ [\w-]+
        | \b job [:=\#\ _-]+ (?: [a-z]+ - )? \d+
        | \b (?: job | request | trace ) [\ _-]? id ["':=\ ]+ [\w-]+
        | \( node: \d+ \) | [a-z] \[ \d{3,} \] : | ' \ \( \d+ \) \ panicked | \ at \ 0x [0-9a-f]{6,}
        # attempt counters
        | \b (?: attempts? | retry | retries | retrying | try | roundsStarted ) ["':=\#(\ ]+ \d+
        | \b \d+ (?: st | nd | rd | th )? \ (?: attempts? | retry | retries | tries ) \b
        | 第 \ ? \d+ \ ? 次 | (?: 重试 | 尝试 | 进程 ) \ ? \d+
        # where the host has put a large result
        | full \ output: \ [^\]\n]+ | result \ stored \ at: \ [^\n]+
        "#,
    )
});

/// How the host says that a call has started something, and under which id.
static STARTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u)(?:^started (?:background job|subagent)|; (moved) to background job) ([\w-]+)")
});

const BRIEF_LINES: usize = 4;
const BRIEF_BYTES: usize = 600;
/// Different actions may well get the same "ok". The same long answer suggests that the arguments did not matter.
const ACKNOWLEDGEMENT_BYTES: usize = 100;
/// A number of this many digits in a failure is more often a port, a seed or an address than a count.
pub(super) const ID_DIGITS: usize = 4;

/// `text` without its times, durations and well-known ids.
pub(super) fn masked(text: &str) -> Cow<'_, str> {
    match VOLATILE.replace_all(text.as_bytes(), b"#") {
        Cow::Borrowed(_) => text.into(),
        Cow::Owned(bytes) => String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
            .into(),
    }
}

/// One call's result.
#[derive(Debug)]
pub struct Answer<'a> {
    pub(super) masked: Cow<'a, str>,
    pub(super) hash: u64,
    pub(super) failure: Option<FailureSign>,
    /// The id of the job or subagent that the call has started.
    pub(super) started: Option<u64>,
    /// Whether the call ran out of time and goes on as a job.
    pub(super) became_job: bool,
}

impl<'a> Answer<'a> {
    /// Reads what `call` returned.
    pub fn new(call: &Call, text: &'a str, is_error: bool) -> Self {
        let text = text.trim_end();
        let started = STARTED.captures(&text.as_bytes()[text.len().saturating_sub(BRIEF_BYTES)..]);
        let masked = masked(text);
        Self {
            hash: xxh3_64(masked.as_bytes()) ^ u64::from(is_error),
            masked,
            failure: FailureSign::of(call, text.as_bytes(), is_error),
            became_job: started.as_ref().is_some_and(|found| found.get(1).is_some()),
            started: started.map(|found| xxh3_64(&found[2])),
        }
    }

    pub(super) fn failed(&self) -> bool {
        self.failure.is_some()
    }

    pub(super) fn has_timed_out(&self) -> bool {
        self.failure == Some(FailureSign::BadExit) && self.masked.contains("[timed out after")
    }

    /// Whether it is too short to hold content: it says "nothing there" or "no".
    pub(super) fn is_brief(&self) -> bool {
        self.masked.len() <= BRIEF_BYTES && self.masked.matches('\n').nth(BRIEF_LINES).is_none()
    }

    /// Whether it is short enough to say no more than "done".
    pub(super) fn is_acknowledgement(&self) -> bool {
        self.masked.len() <= ACKNOWLEDGEMENT_BYTES
    }

    /// Whether it holds only the tool's own remarks, such as the exit code.
    pub(super) fn is_silent(&self) -> bool {
        let is_remark = |line: &str| {
            matches!(line.as_bytes(), [] | [b'(', .., b')'] | [b'[', .., b']'] | [b'<', .., b'>'])
                || BAD_EXIT.is_match(line.as_bytes())
        };
        self.is_brief() && self.masked.split('\n').all(is_remark)
    }

    /// A hash of the result's words without those that only quote `call`, and for a failure without its
    /// ids. `None` if it has words, but none of its own.
    pub(super) fn gist(&self, call: &Call) -> Option<u64> {
        let quoted: FxHashSet<&str> = words(&call.text).collect();
        let is_id = |word: &str| looks_random(word) || (word.len() >= ID_DIGITS && is_number(word));
        let mut own = words(&self.masked)
            .filter(|word| !(quoted.contains(word) || self.failed() && is_id(word)))
            .peekable();
        (own.peek().is_some() || words(&self.masked).next().is_none()).then(|| hash_all(own))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::tools::describe;

    fn outcome<'a>(tool: &str, text: &'a str) -> Answer<'a> {
        Answer::new(&Call::new(&describe(tool), "{}"), text, false)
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
            ("100M dump.tar", "137M dump.tar"),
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
            ("bash", "[Command timed out or OOM]", true),
            ("bash", "[shell exited: code 3]", true),
            ("bash", "[Command finished with exit code 0]", false),
            ("deploy", "Sorry, that is not allowed here.", true),
            ("deploy", "抱歉，此操作不被支持。", true),
            ("deploy", "Uploaded pages/access-denied.html", false),
            ("edit", "The file 错误 页面.md has been updated successfully.", false),
            ("deploy", "部署失败", true),
            ("deploy", "完成，0 个错误", false),
            ("read", "1: raise ValueError: no\n2: # cannot happen", false),
            ("edit", "The file src/error.rs has been updated.", false),
        ];
        for (tool, text, failed) in cases {
            assert_eq!(outcome(tool, text).failed(), failed, "{text}");
        }
    }
}
