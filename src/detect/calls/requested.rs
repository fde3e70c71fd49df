//! Runs that the person asked for: "run it 18 times" allows 18 runs.

use std::sync::LazyLock;

use hashlink::LruCache;
use regex::Regex;

use super::Call;
use super::variants::series_of;
use crate::detect::text::{Channel, Wanted};
use crate::detect::words::{COMPARED_BYTES, start_of};

const CALLS_KEPT: usize = 128;
/// A larger number is a figure of speech, or work for a script.
const MOST_RUNS: u32 = 1000;

/// A verb that asks for an action, in the form that a request has.
static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?xi-u) \b (?: (?:re-?)? run | repeat | (?:re)? try | do | call | invoke | execute | start | launch | spawn
        | click | press | send | post | ping | poll | check | test | measure | benchmark | sample | roll | fetch | hit
        | read | refresh | reload | restart | build | append | perform | make | take | query | loop | need | want | please ) \b
        | 运行 | 执行 | 跑 | 重复 | 试 | 调用 | 点 | 按 | 发 | 启动 | 检查 | 测 | 请求 | 刷新 | 轮询 | 读 | 做 | 查询 | 循环 | 请",
    )
    .expect("a valid pattern")
});

/// A number of repetitions, with the few words before it that may belong to the number.
static TIMES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?x) (?i-u: (?: [a-z0-9-]+ \ ){1,3} (?: times | runs | repetitions | iterations | attempts | trials | samples | jobs | workers ) \b )
        | (?i-u: \b (?: \d+ \ ? x | x \ ? \d+ ) \b ) | [0-9零一二两三四五六七八九十百千]+ \ ? (?: [次遍轮] | 个 (?:后台)? 任务 )",
    )
    .expect("a valid pattern")
});

/// Words of a clause that tells what happened, or compares.
static REPORT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?xi-u) \b (?: ran | tried | failed | fails | crashed | was | were | has | i've | already | don't | do \ not | never
        | times \ (?: as | more | less | faster | slower | larger | smaller ) ) \b | 已经 | 不要 | 失败了 | 试了 | 跑了 | 行了 | 过 \ ? \d | 第",
    )
    .expect("a valid pattern")
});

#[derive(Debug)]
pub(super) struct Requested {
    allowed: u32,
    runs: LruCache<u64, u32>,
}

impl Default for Requested {
    fn default() -> Self {
        Self { allowed: 0, runs: LruCache::new(CALLS_KEPT) }
    }
}

impl Requested {
    /// Reads a message that sets the task. To read it again allows no further runs.
    pub(super) fn read(&mut self, text: &str) {
        let clauses = start_of(text, COMPARED_BYTES).split(['\n', ';', '!', '。', '，', '；', '！']);
        let clauses = clauses.flat_map(|sentence| sentence.split(". ")).flat_map(|clause| clause.split(", "));
        for clause in clauses {
            for times in TIMES.find_iter(clause) {
                // What follows may well speak of failure: "run it 18 times to see if it fails".
                let next_word =
                    clause[times.end()..].split_inclusive(' ').take(2).map(str::len).sum::<usize>();
                let lead = &clause[..times.end() + if clause.is_ascii() { next_word } else { 0 }];
                if REQUEST.is_match(clause) && !REPORT.is_match(lead) {
                    let mut wanted = Wanted::default();
                    wanted.message(&[times.as_str()]);
                    self.allowed = self.allowed.max(wanted.times(Channel::Text).min(MOST_RUNS));
                }
            }
        }
    }

    /// Whether one more run of `call` was asked for, after `running` that have not returned.
    pub(super) fn allows(&self, call: &Call, running: u32) -> bool {
        self.allowed > 0 && self.runs.peek(&series_of(call)).unwrap_or(&0) + running < self.allowed
    }

    /// Counts a run of `call`, and tells whether it is a repetition that was asked for. A first run is none.
    pub(super) fn take(&mut self, call: &Call) -> bool {
        if !self.allows(call, 0) {
            return false;
        }
        let key = series_of(call);
        let runs = self.runs.remove(&key).unwrap_or(0);
        self.runs.insert(key, runs + 1);
        runs > 0
    }
}
