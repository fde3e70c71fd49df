//! Patience with calls that wait. Words can only suggest a wait: how much it earns follows the time that passed.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::tool::Intent;
use super::{Answer, Call};
use crate::detect::words::pattern;

/// A wait of this length multiplies the counts by `waitFactor`. Others do so in proportion.
const FULL_WAIT_MS: u64 = 2000;
/// A call that waits this long each time is never refused or stopped. Any ordinary command may take less.
const LONG_WAIT_MS: u64 = 10_000;

/// How a short result says that what it looked at is still under way.
static UNDER_WAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi-u) \b (?: running | pending | queued | waiting | in [\ _-] progress | not \ (?: ready | yet | done | finished ) | still )\b
        | 运行中 | 进行中 | 排队 | 等待 | 尚未 | 未完成",
    )
});

/// The wait that goes with one run of a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Wait {
    /// The time that really passed.
    pub(super) real_ms: u64,
    /// The time that patience is measured by.
    credited_ms: u64,
}

impl Wait {
    pub(super) fn of(call: &Call, answer: &Answer, took_ms: u64) -> Self {
        let (real_ms, credited_ms) = match call.intent {
            // Such a run leaves one more job behind, however long it took.
            _ if answer.became_job => (0, 0),
            Intent::Polls => (took_ms, took_ms.max(FULL_WAIT_MS)),
            // A loop around a short sleep waits for longer than the sleep says.
            Intent::Sleeps { .. } if took_ms >= LONG_WAIT_MS && !answer.failed() => (took_ms, took_ms),
            Intent::Sleeps { ms } if answer.failed() && took_ms < ms => (took_ms, took_ms),
            Intent::Sleeps { ms } => (ms.min(took_ms), ms.min(took_ms.max(FULL_WAIT_MS))),
            // What the host had to cut short may never end, whatever it is called.
            _ if answer.has_timed_out() => (0, 0),
            Intent::MayWait => (took_ms, took_ms),
            Intent::Works if took_ms >= LONG_WAIT_MS && !answer.failed() && answer.is_brief() => {
                (took_ms, took_ms)
            }
            Intent::Works if took_ms >= FULL_WAIT_MS && is_under_way(answer) => (took_ms, took_ms),
            // It may be a wait in disguise, or a slow build that is run again and again: notices still come.
            Intent::Works if took_ms >= LONG_WAIT_MS && !answer.failed() => (took_ms, FULL_WAIT_MS),
            Intent::Works => (0, 0),
        };
        Self { real_ms, credited_ms }
    }

    /// The part of it that holds for the calls which follow: a check after a sleep is a poll too.
    pub(super) fn passed_on(self, call: &Call, answer: &Answer) -> Option<Self> {
        match call.intent {
            Intent::Polls => Some(Self { credited_ms: self.real_ms, ..self }),
            Intent::Works if !answer.is_acknowledgement() => None,
            _ => Some(self),
        }
        .filter(|wait| wait.credited_ms > 0)
    }

    pub(super) fn max(self, other: Self) -> Self {
        Self {
            real_ms: self.real_ms.max(other.real_ms),
            credited_ms: self.credited_ms.max(other.credited_ms),
        }
    }

    /// What it multiplies the counts by.
    pub(super) fn patience(self, wait_factor: f64) -> f64 {
        // In tenths, so that a few milliseconds of overhead change no count.
        let tenths = self.credited_ms * 10 / FULL_WAIT_MS;
        1.0 + (wait_factor - 1.0) * tenths as f64 / 10.0
    }

    /// Whether enough time passed for something to have happened.
    pub(super) fn is_real(self) -> bool {
        self.real_ms >= FULL_WAIT_MS
    }

    /// Whether it is never refused or stopped.
    pub(super) fn is_long(self) -> bool {
        self.real_ms >= LONG_WAIT_MS
    }
}

fn is_under_way(answer: &Answer) -> bool {
    answer.is_brief() && UNDER_WAY.is_match(answer.masked.as_bytes())
}
