//! The journal's loops: those that it records, and those that can be told from its incidents alone.

use std::collections::{HashMap, HashSet};

use super::entries::StoredIncident;
use crate::account::{Actions, LoopRecord};
use crate::incident::{Action, Kind};
use crate::journal::OutcomeEntry;
use crate::loops::Ending;
use crate::replay::SessionInfo;

/// Incidents with no loop on record belong to one if they are at most this far apart.
const GAP_MS: u64 = 10 * 60_000;

/// The parent of each subagent that has looped.
#[derive(Debug)]
pub(super) struct Parents(HashMap<String, String>);

impl Parents {
    pub(super) fn of(recorded: &[OutcomeEntry]) -> Self {
        Self(
            recorded
                .iter()
                .filter_map(|entry| Some((entry.session.clone(), entry.parent.clone()?)))
                .collect(),
        )
    }

    /// `session`, and those that it works for. The bound ends a circle of parents.
    pub(super) fn lineage<'a>(&'a self, session: &'a str) -> impl Iterator<Item = &'a str> {
        let parent = |child: &&str| self.0.get(*child).map(String::as_str);
        std::iter::successors(Some(session), parent).take(self.0.len() + 1)
    }
}

/// Each loop with its session, the earliest first.
pub(super) fn loops(
    incidents: &[StoredIncident],
    recorded: Vec<OutcomeEntry>,
) -> Vec<(SessionInfo, LoopRecord)> {
    let by_id: HashMap<_, _> =
        recorded.iter().map(|entry| (entry.session.clone(), entry.update.state.id)).zip(0..).collect();
    let mut loops: Vec<_> = recorded.into_iter().map(from_outcome).collect();
    // The latest loop of each session that has no record, and its id if its incidents give one.
    let mut latest: HashMap<&str, (usize, Option<u64>)> = HashMap::new();
    let mut recounted = HashSet::new();
    // A subagent's loop is listed once, as the subagent's.
    for incident in
        incidents.iter().filter(|it| (it.kind, it.action) != (Kind::StoppedSubagent, Action::Notice))
    {
        let on_record = incident.loop_id.and_then(|id| by_id.get(&(incident.session.clone(), id)));
        if let Some(&index) = on_record {
            // The record counts what was observed after a stop too.
            if recounted.insert(index) {
                loops[index].1.would = Actions::default();
            }
            count_observed(&mut loops[index], incident);
            continue;
        }
        let goes_on = |&&(index, id): &&(usize, Option<u64>)| {
            id == incident.loop_id && (id.is_some() || continues(&loops[index].1, incident))
        };
        let index = latest.get(&*incident.session).filter(goes_on).map_or(loops.len(), |&(index, _)| index);
        if index == loops.len() {
            let session = SessionInfo { id: incident.session.clone(), ..SessionInfo::default() };
            loops.push((session, LoopRecord::at(incident.time, incident.kind)));
        }
        latest.insert(&incident.session, (index, incident.loop_id));
        count_observed(&mut loops[index], incident);
        extend(&mut loops[index].1, incident);
    }
    loops.sort_by_key(|(_, record)| record.start);
    loops
}

fn from_outcome(OutcomeEntry { session, parent, update, .. }: OutcomeEntry) -> (SessionInfo, LoopRecord) {
    (SessionInfo { id: session, parent, ..SessionInfo::default() }, (&update).into())
}

/// Nothing would have followed a stop.
fn count_observed((_, record): &mut (SessionInfo, LoopRecord), incident: &StoredIncident) {
    if !incident.acted && record.would.stops == 0 {
        record.would.add(incident.action);
    }
}

fn continues(record: &LoopRecord, incident: &StoredIncident) -> bool {
    let is_alike =
        record.kind == incident.kind || (record.kind.spans_requests() && incident.kind.spans_requests());
    is_alike && record.ending.is_none() && incident.time.saturating_sub(record.end) <= GAP_MS
}

fn extend(record: &mut LoopRecord, incident: &StoredIncident) {
    (record.end, record.kind) = (record.end.max(incident.time), incident.kind);
    (record.summary, record.excerpt) = (incident.summary.clone(), incident.excerpt.clone());
    if incident.acted {
        record.did.add(incident.action);
        record.ending = (incident.action == Action::Stop).then_some(Ending::Stopped);
    }
}
