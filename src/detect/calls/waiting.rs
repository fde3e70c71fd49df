//! Which calls may be waiting for something.

use super::call::{Call, Effect};

const SHORTEST_SLEEP_MS: u64 = 1000;
/// A call that succeeds after this long may have slept without saying so.
const LONG_SLEEP_MS: u64 = 10_000;

/// Whether a call may be waiting, from the weakest sign to the strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wait {
    #[default]
    No,
    /// It can see something that changes by itself.
    Maybe,
    /// Its tool is there for that.
    Polls,
    /// It really lets time pass.
    Sleeps,
    SleepsLong,
}

#[derive(Debug, Default)]
pub(super) struct Waits {
    /// For each kind of wait, the number of the latest call that did so itself.
    latest: [u32; 5],
    /// Whether a job or a subagent has been started, after which files change by themselves too.
    has_jobs: bool,
}

impl Waits {
    /// Whether what `call` sees may change by itself.
    pub(super) fn sees_change(&self, call: &Call) -> bool {
        call.sees_outside || self.has_jobs && call.effect == Effect::Reads
    }

    /// How call `number` waits. A poll repeats itself to the letter, which this one last did as `last_run`.
    pub(super) fn of(
        &mut self,
        call: &Call,
        failed: bool,
        took_ms: u64,
        last_run: Option<u32>,
        number: u32,
    ) -> Wait {
        let may_see = last_run.is_some() && !failed && self.sees_change(call);
        let slept_ms = match took_ms {
            _ if call.polls || may_see && took_ms >= LONG_SLEEP_MS => took_ms,
            // A command may fail before it gets to its sleep. A time of 0 is not known.
            1.. if failed => call.sleep_ms.min(took_ms),
            _ => call.sleep_ms,
        };
        let own = match slept_ms {
            LONG_SLEEP_MS.. => Wait::SleepsLong,
            SHORTEST_SLEEP_MS.. => Wait::Sleeps,
            _ if call.polls && may_see => Wait::Polls,
            _ if may_see => Wait::Maybe,
            _ => Wait::No,
        };
        self.latest[own as usize] = number;
        self.has_jobs |= call.starts_job && !failed;
        // Any call that goes round with a sleep waits too, and so does a look that goes round with a poll.
        let only_looks = last_run.is_some() && call.effect == Effect::Reads && !failed;
        let since = last_run.unwrap_or(number.saturating_sub(2));
        let is_shared =
            |&wait: &Wait| self.latest[wait as usize] > since && (wait >= Wait::Sleeps || only_looks);
        let shared = [Wait::SleepsLong, Wait::Sleeps, Wait::Polls, Wait::Maybe].into_iter().find(is_shared);
        own.max(shared.unwrap_or_default())
    }
}
