//! What the model and the person read about a finding, in English and Chinese.
//!
//! A notice says what was found, names the calls or text, and says what to do next, in under 700
//! characters besides the quotation that a cut hands back.

mod calls;
mod cut;
mod fold;
mod limits;
mod quotation;
mod rounds;
mod stop;
mod text;

pub use cut::{Cut, NO_REASONING};
pub use fold::{folded, what_was_folded};
pub use limits::{Limit, subagent_stopped};
pub use quotation::{ByChannel, carry_over, channel_names, quotation};
pub use rounds::RoundLoop;
pub use stop::{Reader, stopped};

use crate::PREFIX;
use crate::config::Config;
use crate::detect::calls::CallLoop;
use crate::detect::text::{Dense, Pollution};
use crate::incident::{Action, Incident, Kind};
use crate::language::Language;

/// Repeating much of a loop to the model would feed it.
pub const LOOP_QUOTE_UNITS: usize = 60;

/// What a detector found, with all that its wording needs.
#[derive(Clone, Debug)]
pub enum Finding {
    /// A loop among calls.
    Calls(CallLoop),
    /// A loop among replies, goal rounds or injected messages.
    Rounds(RoundLoop),
    /// A finished message that repeats itself.
    Dense(Dense),
    /// One line all over the history.
    Pollution(Pollution),
    /// A reply that loops while it streams.
    Runaway(Cut),
    /// Work that was handed to subagents has ended in their stop.
    StoppedSubagents {
        /// How often.
        times: u32,
        /// What the last one looped over.
        excerpt: String,
    },
    /// The task has used up a budget, or nearly.
    OverBudget(Limit),
}

/// A message of this plugin for a session.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SessionNote {
    /// What the model reads.
    pub message: String,
    /// Its summary in the session, of at most 120 characters.
    pub headline: String,
}

/// The parts of a message that depend on the finding.
struct Wording {
    kind: Kind,
    /// What was found, with no full stop.
    summary: String,
    /// The calls or text that repeat, on one bounded line.
    excerpt: String,
    /// What to do next, for the model, in whole sentences. A stop has advice of its own.
    advice: String,
}

impl Finding {
    /// The record of `action` on this finding, and the message that goes with it.
    pub fn word(
        &self,
        action: Action,
        language: Language,
        config: &Config,
        reader: &Reader,
    ) -> (Incident, String) {
        let Wording { kind, summary, excerpt, advice } = match self {
            Self::Calls(found) => calls::word(found, action, language),
            Self::Rounds(found) => rounds::word(found, language),
            Self::Dense(found) => text::dense(found, language),
            Self::Pollution(found) => text::pollution(found, language),
            Self::Runaway(cut) => cut::word(cut, language),
            Self::StoppedSubagents { times, excerpt } => limits::subagents(*times, excerpt, language),
            Self::OverBudget(limit) => limits::budget(*limit, action, language),
        };
        let advice =
            if action == Action::Stop { stop::advice(kind, reader, language, config) } else { advice };
        let opening = match action {
            Action::Notice if kind == Kind::OverBudget => language.pick("Budget check", "预算检查"),
            Action::Notice | Action::Fold => language.pick("Loop check", "循环检查"),
            Action::Wait => language.pick("Waiting", "正在等待"),
            Action::Deny => language.pick("Refused", "已拒绝"),
            Action::Cut => {
                language.pick("Your last reply was cut off and discarded", "你的上一条回复已被截断并丢弃")
            }
            Action::Stop => language.pick("Stopped this turn", "已结束本轮"),
        };
        let is_named = !excerpt.is_empty()
            && action != Action::Fold
            && !matches!(self, Self::Runaway(cut) if cut.is_relapse && action == Action::Cut);
        let message = match (language, is_named) {
            (Language::En, true) => format!("{PREFIX} {opening}: {summary}: \"{excerpt}\". {advice}"),
            (Language::En, false) => format!("{PREFIX} {opening}: {summary}. {advice}"),
            (Language::Zh, true) => format!("{PREFIX} {opening}：{summary}：“{excerpt}”。{advice}"),
            (Language::Zh, false) => format!("{PREFIX} {opening}：{summary}。{advice}"),
        };
        let span = if let Self::Runaway(cut) = self { Some(cut.span) } else { None };
        (Incident { kind, action, summary, excerpt, span }, message)
    }
}
