//! Takes the events of a session that a host has open to its guard, read by the same means as a log file.

use serde_json::Result;

use super::format::event::Event;
use super::format::field::{Reason, word};
use crate::Policy;
use crate::guard::{Guard, Input, Verdict};

/// The types that [`take_event`] reads, besides any event that takes the place of others.
pub const LIVE_EVENTS: &str =
    "user/message agent/inbox/spliced turn/start turn/end step/start image/offload goal/change agent/retry";

/// Takes one event, given as the `line` that a log file would have.
pub fn take_event(guard: &mut Guard, policy: &Policy, line: &str, now: u64) -> Result<Option<Verdict>> {
    let Some(event) = Event::parse(line)? else { return Ok(None) };
    match (&*event.r#type, event.replaces()?.is_some(), event.data) {
        ("tool/result", true, _) => guard.results_forgotten(),
        ("user/message", true, message) => guard.history_rewritten(&message.source()?),
        ("user/message", false, message) => {
            let (id, source, blocks) = (word(message.id), message.source()?, &message.texts()?);
            let input = Input { id: &id.unwrap_or_default(), source: &source, blocks };
            return Ok(guard.input(policy, &input, now));
        }
        ("turn/end", _, data) => guard.turn_ended(policy, Reason::read(data.reason).turn_end()),
        ("agent/inbox/spliced", _, data) => guard.queue_changed(&data.splice()),
        (other, _, data) => guard.course(other, word(data.operation).as_deref()),
    }
    Ok(None)
}
