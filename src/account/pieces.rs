//! Loops of which no record was kept, pieced together from their incidents. Their costs stay unknown.

use super::incident::{Action, Incident, Kind};
use super::{Ending, Loop};

/// Incidents that name no loop belong to one if they are at most this far apart.
const GAP_MS: u64 = 10 * 60_000;

/// The loops of one session.
#[derive(Debug, Default)]
pub struct Pieces {
    /// Oldest first.
    pub loops: Vec<Loop>,
    /// Whether the last of them may go on, and the id by which its incidents name it.
    open: Option<Option<u64>>,
}

impl Pieces {
    /// Takes the next incident, which was `acted` on or only observed.
    pub fn add(&mut self, time: u64, incident: &Incident, acted: bool, loop_id: Option<u64>) {
        let is_stop = incident.action == Action::Stop;
        let is_alike = |last: &Loop| {
            let is_same_sort = last.kind.spans_requests() == incident.kind.spans_requests();
            time.saturating_sub(last.end) <= GAP_MS && is_same_sort && incident.kind != Kind::OverBudget
        };
        if self.open != Some(loop_id) || !(loop_id.is_some() || self.loops.last().is_some_and(is_alike)) {
            self.loops.push(Loop::opened_by(incident, time));
        }
        self.open = Some(loop_id).filter(|_| !(is_stop && acted));
        let Some(record) = self.loops.last_mut() else { return };
        record.describe(incident);
        (record.end, record.ending) = (record.end.max(time), (is_stop && acted).then_some(Ending::Stopped));
        if acted { &mut record.tally.did } else { &mut record.tally.would }.add(incident.action);
    }

    /// A person has spoken.
    pub fn interrupt(&mut self) {
        self.open = None;
    }

    /// The kind of the loop that may go on.
    pub fn open_kind(&self) -> Option<Kind> {
        self.open.and(self.loops.last()).map(|last| last.kind)
    }
}
