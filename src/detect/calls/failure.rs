//! Tells whether a call failed: by what the host states, and otherwise by the result's wording.

use std::sync::LazyLock;

use regex::bytes::{Match, Regex};

use super::Call;
use super::tool::{Effect, ToolKind};
use crate::detect::words::pattern;

/// Whether a call failed shows within this many bytes of its result's start or end. The middle is content.
const EDGE_BYTES: usize = 300;

/// How a shell, or a harness around it, closes a run that went wrong.
pub(super) static BAD_EXIT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?xi-u)
          \b (?: exit (?: ed \ with )? \ ? (?: code | status ) | return \ ? code | exited: \ code ) [":=>\ ]+ -? [1-9]
        | \[ (?: (?: command \ )? timed \ out | (?: shell \ )? killed \ by \ signal | stopped: | still \ running \ after )
        "#,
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

/// Ways of saying no. They are too common in content to count in any but a short result.
static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi-u)
          \b (?: sorry | cannot | can't | couldn't | won't | unable | unauthori[sz]ed | forbidden | declined | unavailable | unsupported )\b
        | (?: \b not | n't ) \ (?: be \ )? (?: allowed | permitted | supported | available | authori[sz]ed | recogni[sz]ed | possible | valid ) \b
        | (?: ^ | : \ ) (?: invalid | unknown | rejected | blocked ) \b | \b (?: request | call | action ) \ (?: was \ )? (?: rejected | blocked )
        | \b (?: no | have ) \ permission \b
        | 抱歉 | 对不起 | 拒绝 | 不允许 | 不支持 | 不可用 | 不能 | 无权 | 没有权限 | 权限不足 | 未找到 | 无效 | 禁止
        ",
    )
});

/// Mentions of errors that report their absence.
static GOOD_NEWS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i-u)(?:errors?|fail(?:ed|ures?)?|(?:错误|失败))["':= ]*(?:0\b|null|none|false|\[\]|"")|(?:\b0|(?:无|没有)) ?(?:个)?(?:错误|失败)"#,
    )
});

/// How a call failed, from the weakest evidence to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FailureSign {
    /// Its result says so.
    InWords,
    /// A command ended with a bad status, or did not end in time.
    BadExit,
    /// The host marked it as an error.
    Flagged,
}

impl FailureSign {
    pub(super) fn of(call: &Call, text: &[u8], is_error: bool) -> Option<Self> {
        let edges = [&text[..text.len().min(EDGE_BYTES)], &text[text.len().saturating_sub(EDGE_BYTES)..]];
        let is_line = text.len() <= EDGE_BYTES && !text.contains(&b'\n');
        let says_so = || match (call.kind, call.effect) {
            // The host flags every failure of its own file tools.
            (ToolKind::Writer, _) | (_, Effect::Nothing) => false,
            (_, Effect::MayChange) => {
                edges.iter().any(|edge| says(&BAD_NEWS, edge, call))
                    || (text.len() <= EDGE_BYTES
                        && call.kind != ToolKind::Delegate
                        && says(&REFUSAL, text, call))
            }
            // What a reader or an editor prints is a file's content, which may well speak of errors.
            (_, Effect::Reads | Effect::Writes) => is_line && says(&BAD_NEWS, text, call),
        };
        if is_error {
            Some(Self::Flagged)
        } else if edges.iter().any(|edge| BAD_EXIT.is_match(edge)) {
            Some(Self::BadExit)
        } else {
            says_so().then_some(Self::InWords)
        }
    }
}

/// Whether `text` has `news` in its own words: not in a file's name, and not quoted from the call.
fn says(news: &Regex, text: &[u8], call: &Call) -> bool {
    if !news.is_match(text) {
        return false;
    }
    let text = GOOD_NEWS.replace_all(text, b"");
    let is_own = |found: Match| {
        let is_joined = |sign: &u8, next: &u8| b"-_/.".contains(sign) && next.is_ascii_alphanumeric();
        let is_in_name = matches!(&text[..found.start()], [.., next, sign] if *sign != b'.' && is_joined(sign, next))
            || matches!(&text[found.end()..], [sign, next, ..] if is_joined(sign, next));
        // A script's source names the errors that it prints.
        let is_program = matches!(call.kind, ToolKind::Shell | ToolKind::Program);
        let is_quoted = !is_program && memchr::memmem::find(call.text.as_bytes(), found.as_bytes()).is_some();
        !is_in_name && !is_quoted
    };
    news.find_iter(&text).any(is_own)
}
