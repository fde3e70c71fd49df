//! The messages that have joined the host's queues since this step began, and are still there.

use super::Guard;
use crate::host::{Origin, Source};

const ARRIVALS_KEPT: usize = 64;

/// A change to one of the host's queues, as its event `agent/inbox/spliced` gives it.
#[derive(Debug, Default)]
pub struct Splice {
    /// Which queue.
    pub target: String,
    /// Where in it.
    pub start: usize,
    /// How many messages were taken or deleted there.
    pub removed: usize,
    /// The id and the source of each message that was put there.
    pub inserted: Vec<(String, Source)>,
}

#[derive(Debug)]
struct Arrival {
    id: String,
    origin: Origin,
    target: String,
    place: usize,
}

#[derive(Debug, Default)]
pub(super) struct Queue(Vec<Arrival>);

impl Queue {
    /// The message `id` has been read, whether or not the log shows it leaving the queue.
    pub(super) fn taken(&mut self, id: &str) {
        self.0.retain(|arrival| arrival.id != id);
    }

    pub(super) fn has_person(&self) -> bool {
        self.0.iter().any(|arrival| arrival.origin == Origin::Person)
    }
}

impl Guard {
    /// Follows a change to the host's queues.
    pub fn queue_changed(&mut self, Splice { target, start, removed, inserted }: &Splice) {
        self.queue.0.retain_mut(|arrival| {
            let is_behind = arrival.target == *target && arrival.place >= *start;
            let is_kept = !is_behind || arrival.place - start >= *removed;
            if is_behind && is_kept {
                arrival.place = (arrival.place - removed).saturating_add(inserted.len());
            }
            is_kept
        });
        for (index, (id, source)) in inserted.iter().enumerate() {
            let origin = self.origin_of(source);
            if origin.brings_news() && self.queue.0.len() < ARRIVALS_KEPT {
                let place = start.saturating_add(index);
                self.queue.0.push(Arrival { id: id.clone(), origin, target: target.clone(), place });
            }
        }
    }

    /// The ids of the messages that the model is to read before it is asked again. After a cut only a
    /// person's goes first, and after a pause any news does.
    pub fn urgent_messages(&self) -> Vec<String> {
        let is_urgent = |arrival: &&Arrival| arrival.origin == Origin::Person || !self.attempt.has_verdict;
        self.queue.0.iter().filter(is_urgent).map(|arrival| arrival.id.clone()).collect()
    }
}
