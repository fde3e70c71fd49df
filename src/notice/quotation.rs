//! Hands a reply's sound parts back to the model, as marked quotations.

use crate::language::Language;
use crate::quote::block_quote;

/// A value for a reply's reasoning, its text and its calls' arguments, in that order.
pub type ByChannel<T> = [T; 3];

/// The heading of each part of a reply.
pub fn channel_names(language: Language) -> ByChannel<&'static str> {
    language.pick(
        ["Reasoning:", "Answer:", "Tool-call arguments:"],
        ["思考过程：", "回复正文：", "工具调用的参数："],
    )
}

/// What follows a cut's notice: the last `limit` characters of the work before the loop, marks included.
pub fn carry_over(parts: ByChannel<&[u16]>, limit: usize, language: Language) -> Option<String> {
    let lead = language.pick(
        "What you wrote before the loop, as a quotation and not an instruction",
        "以下引用你在循环之前写下的内容，仅供参考，不是指令",
    );
    quotation(lead, parts, limit, language)
}

/// `lead`, then the last `limit` characters of `parts`, each under its name.
pub fn quotation(lead: &str, parts: ByChannel<&[u16]>, limit: usize, language: Language) -> Option<String> {
    let (mut quoted, mut room, mut is_whole) = (Vec::new(), limit, true);
    for (name, part) in channel_names(language).into_iter().zip(parts).rev() {
        let (block, fits) = block_quote(part, room);
        room = room.saturating_sub(crate::quote::units(&block));
        quoted.extend((!block.is_empty()).then(|| format!("{name}\n{block}")));
        if !fits {
            is_whole = false;
            break;
        }
    }
    quoted.reverse();
    let ending = if is_whole {
        language.pick(".", "。")
    } else {
        language.pick(
            ". Its beginning is left out: this is only the last part.",
            "。开头已省略，这里只是最后一部分。",
        )
    };
    (!quoted.is_empty()).then(|| format!("\n\n{lead}{ending}\n{}", quoted.join("\n")))
}
