//! Incidents, counted.

use std::collections::BTreeMap;

use indicatif::HumanCount;

use super::terminal::count;
use crate::incident::{Incident, Kind};
use crate::replay::Found;

#[derive(Clone, Debug, Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Tally {
    pub(super) incidents: u64,
    pub(super) kinds: BTreeMap<Kind, u64>,
    /// Units of output that came after the verdict on a runaway reply.
    pub(super) after_cut: u64,
}

impl Tally {
    pub(super) fn add(&mut self, incident: &Incident) {
        self.incidents += 1;
        *self.kinds.entry(incident.kind).or_default() += 1;
    }

    pub(super) fn add_found(&mut self, found: &Found) {
        self.add(&found.incident);
        self.after_cut += found.after_cut.unwrap_or(0) as u64;
    }

    pub(super) fn of(&self, kind: Kind) -> u64 {
        self.kinds.get(&kind).copied().unwrap_or(0)
    }

    /// "3 incidents in 2 sessions: 2 repeated-call, 1 runaway-stream."
    pub(super) fn sentence(&self, sessions: u64) -> String {
        if self.incidents == 0 {
            return "No incidents.".into();
        }
        let kinds: Vec<_> = self.kinds.iter().map(|(kind, &n)| format!("{} {kind}", HumanCount(n))).collect();
        format!(
            "{} in {}: {}.",
            count(self.incidents, "incident"),
            count(sessions, "session"),
            kinds.join(", ")
        )
    }
}
