//! What stands in the place of calls that were folded.

use super::SessionNote;
use crate::PREFIX;
use crate::language::Language;

/// The sentences that a notice gains when it takes the place of so many `calls`.
pub fn what_was_folded(calls: usize, language: Language) -> String {
    language.pick(
        format!(" Calls hidden here because they added nothing to those above: {calls}. What they changed remains changed."),
        format!("此处隐藏了 {calls} 次调用，它们比起上面的调用没有任何新内容；它们造成的改动仍然有效。"),
    )
}

/// The note for so many `calls` of a loop that is over.
pub fn folded(calls: usize, language: Language) -> SessionNote {
    SessionNote {
        message: format!("{PREFIX} {}", what_was_folded(calls, language).trim_start()),
        headline: language
            .pick(format!("folded: {calls} repeated calls"), format!("folded: {calls} 次重复的调用")),
    }
}
