//! `/unloop show`: gets back the text of a reply that was cut or hidden.

use super::{Response, SessionView};
use crate::language::Language;
use crate::notice::{ByChannel, LOOP_QUOTE_UNITS, channel_names};
use crate::quote::{floor_boundary, one_line_utf16, plain_lines};

const REPLIES_LISTED: usize = 20;
/// Of each part. The host logs the answer, and a hidden reply may be a million characters of loop.
const UNITS_SHOWN: usize = 200_000;

/// A reply that the model does not see.
#[derive(Clone, Copy, Debug)]
pub struct Lost<'a> {
    /// Whether `/unloop clean` hid it. Otherwise it was cut.
    pub is_hidden: bool,
    /// Its content.
    pub parts: ByChannel<&'a [u16]>,
}

pub(super) fn list(language: Language, SessionView { lost, .. }: &SessionView) -> Response {
    let total = lost.len();
    let opening = match total {
        0 => language
            .pick("No reply of this session was cut or hidden.", "本会话没有被截断或隐藏的回复。")
            .into(),
        _ => language.pick(
            format!("Replies that were cut or hidden: {total}. /unloop show {total} prints the latest."),
            format!("被截断或隐藏的回复：{total} 条。输入 /unloop show {total} 可查看最近一条。"),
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
            format!("There is no reply {number} to show. /unloop show lists them."),
            format!("没有第 {number} 条回复。输入 /unloop show 查看列表。"),
        ));
    };
    let parts = channel_names(language).into_iter().zip(reply.parts).filter(|(_, part)| !part.is_empty());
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

fn describe(Lost { is_hidden, parts }: &Lost, number: usize, language: Language) -> String {
    let fate =
        if *is_hidden { language.pick("hidden", "已隐藏") } else { language.pick("cut", "被截断") };
    let units: usize = parts.iter().map(|part| part.len()).sum();
    let opening =
        one_line_utf16(parts.iter().find(|part| !part.is_empty()).unwrap_or(&parts[0]), LOOP_QUOTE_UNITS);
    language.pick(
        format!("- {number}: {fate}, {units} characters: \"{opening}\""),
        format!("- {number}：{fate}，{units} 个字符：“{opening}”"),
    )
}
