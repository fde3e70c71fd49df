//! The wording for repetition in finished messages.

use super::{LOOP_QUOTE_UNITS, Wording};
use crate::detect::text::{Dense, Pollution};
use crate::incident::Kind;
use crate::language::Language;
use crate::quote::one_line_utf16;

pub(super) fn dense(Dense { density, count, line, .. }: &Dense, language: Language) -> Wording {
    let percent = density * 100.0;
    Wording {
        kind: Kind::DenseOutput,
        summary: language.pick(
            format!("a reply repeated itself (density {percent:.0}%, one line {count} times)"),
            format!("一条回复在自我重复（密度 {percent:.0}%，同一行 {count} 次）"),
        ),
        excerpt: one_line_utf16(line, LOOP_QUOTE_UNITS),
        advice: break_the_pattern(language).into(),
    }
}

pub(super) fn pollution(Pollution { count, total, line, .. }: &Pollution, language: Language) -> Wording {
    let advice = language.pick(
        "That repetition was a fault, not a style to follow. Ignore it, go back to the user's latest request, \
         and take the next concrete step.",
        "那些重复是故障，不是要模仿的写法。请忽略它们，回到用户最近的要求，完成下一个具体步骤。",
    );
    Wording {
        kind: Kind::PollutedHistory,
        summary: language.pick(
            format!("one line makes up {count} of the {total} lines of earlier output"),
            format!("此前输出的 {total} 行中有 {count} 行是同一句"),
        ),
        excerpt: one_line_utf16(line, LOOP_QUOTE_UNITS),
        advice: advice.into(),
    }
}

pub(super) fn break_the_pattern(language: Language) -> &'static str {
    language.pick(
        "Do not continue that pattern. Take the next concrete step with a tool call, or give your answer once.",
        "不要延续这种模式。请调用工具完成下一个具体步骤，或把答案只说一遍。",
    )
}
