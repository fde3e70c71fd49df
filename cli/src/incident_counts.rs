//! Incidents, counted.

use std::collections::BTreeMap;

use dsh_unloop::incident::Kind;
use dsh_unloop::replay::Found;

#[derive(Clone, Debug, Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct IncidentCounts {
    pub(super) incidents: u64,
    kinds: BTreeMap<Kind, u64>,
    /// Characters of output that came after the verdict on a runaway reply.
    after_cut: u64,
}

impl IncidentCounts {
    pub(super) fn add(&mut self, found: &Found) {
        self.incidents += 1;
        *self.kinds.entry(found.incident.kind).or_default() += 1;
        self.after_cut += found.after_cut.unwrap_or(0) as u64;
    }

    pub(super) fn of(&self, kind: Kind) -> u64 {
        self.kinds.get(&kind).copied().unwrap_or(0)
    }
}
