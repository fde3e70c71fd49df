//! `/unloop show`: gets back what was cut, hidden or folded.

use super::{Response, SessionView};
use crate::language::Language;
use crate::notice::{ByChannel, LOOP_QUOTE_UNITS, channel_names};
use crate::quote::{floor_boundary, one_line_utf16, plain_lines};

const REPLIES_LISTED: usize = 20;
/// Of each part. The host logs the answer, and a hidden reply may be a million characters of loop.
const UNITS_SHOWN: usize = 200_000;

/// How something left the model's view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It was cut while it streamed.
    Cut,
    /// `/unloop clean` hid it.
    Hidden,
    /// It is a run of steps that a notice has replaced.
    Folded,
}

/// A reply, or the steps of a fold, that the model does not see.
#[derive(Clone, Copy, Debug)]
pub struct Lost<'a> {
    /// Why not.
    pub fate: Fate,
    /// Its content. The third part of a fold has the results too.
    pub parts: ByChannel<&'a [u16]>,
}

pub(super) fn list(language: Language, SessionView { lost, .. }: &SessionView) -> Response {
    let total = lost.len();
    let opening = match total {
        0 => language
            .pick(
                "Nothing in this session was cut, hidden or folded.",
                "本会话没有被截断、隐藏或折叠的内容。",
            )
            .into(),
        _ => language.pick(
            format!("Cut, hidden or folded: {total}. /unloop show {total} prints the latest."),
            format!("被截断、隐藏或折叠的内容：{total} 条。输入 /unloop show {total} 可查看最近一条。"),
        ),
    };
    let latest = lost.iter().zip(1..).skip(total.saturating_sub(REPLIES_LISTED));
    Response::saying(
        [opening].into_iter().chain(latest.map(|(reply, number)| describe(reply, number, language))),
    )
}

pub(super) fn one(language: Language, SessionView { lost, .. }: &SessionView, number: usize) -> Response {
    let Some(reply) = number.checked_sub(1).and_then(|index| lost.get(index)) else {
        return Response::refusing(language.pick(
            format!("There is no number {number} to show. /unloop show lists them."),
            format!("没有第 {number} 条。输入 /unloop show 查看列表。"),
        ));
    };
    let mut names = channel_names(language);
    if reply.fate == Fate::Folded {
        names[2] = language.pick("Calls and results:", "调用及其结果：");
    }
    let parts = names.into_iter().zip(reply.parts).filter(|(_, part)| !part.is_empty());
    let parts = parts.map(|(name, part)| {
        let (shown, rest) = part.split_at(floor_boundary(part, UNITS_SHOWN));
        // A tab may be part of a file that the person wants back.
        let cells: Vec<_> = String::from_utf16_lossy(shown).split('\t').map(plain_lines).collect();
        let more = match rest.len() {
            0 => String::new(),
            more => language.pick(
                format!("\n({more} more characters are in the session log.)"),
                format!("\n（另有 {more} 个字符在会话日志中。）"),
            ),
        };
        format!("\n{name}\n{}{more}", cells.join("\t"))
    });
    Response::saying([describe(reply, number, language)].into_iter().chain(parts))
}

fn describe(Lost { fate, parts }: &Lost, number: usize, language: Language) -> String {
    let fate = match fate {
        Fate::Cut => language.pick("cut", "被截断"),
        Fate::Hidden => language.pick("hidden", "已隐藏"),
        Fate::Folded => language.pick("folded", "已折叠"),
    };
    let units: usize = parts.iter().map(|part| part.len()).sum();
    let opening =
        one_line_utf16(parts.iter().find(|part| !part.is_empty()).unwrap_or(&parts[0]), LOOP_QUOTE_UNITS);
    language.pick(
        format!("- {number}: {fate}, {units} characters: \"{opening}\""),
        format!("- {number}：{fate}，{units} 个字符：“{opening}”"),
    )
}
