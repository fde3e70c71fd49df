//! Loops, added up.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Actions, LoopRecord, Outcomes};
use crate::incident::Kind;
use crate::loops::{Cost, Ending};

/// The sums of [`LoopRecord`]s' fields, and how many loops had each kind and ending.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "a sum has the name of the field that it adds up")]
pub struct LoopTotals {
    pub loops: u64,
    pub kinds: BTreeMap<Kind, u64>,
    pub recovered: u64,
    pub stopped: u64,
    pub ran_on: u64,
    pub milliseconds: u64,
    #[serde(flatten)]
    pub cost: Cost,
    /// Loops whose cost is not known.
    pub without_cost: u64,
    pub did: Actions,
    pub outcomes: Outcomes,
    pub would: Actions,
    pub would_save: Cost,
    pub cut_headroom: u64,
    pub cut_before_verdict: u64,
    /// What the loops that were really stopped had cost by then.
    #[serde(skip)]
    pub cost_until_stops: Cost,
    /// Loops that would have been cut short, and in which the live guard did nothing.
    #[serde(skip)]
    pub unguarded: u64,
    /// What would have been saved in those.
    #[serde(skip)]
    pub unguarded_saving: Cost,
    /// Loops in which the live guard acted, but that went on after they would have been stopped.
    #[serde(skip)]
    pub ran_past_stop: u64,
    /// Loops that would have been stopped, and that the model left by itself later.
    #[serde(skip)]
    pub left_after_stop: u64,
}

impl LoopTotals {
    /// Counts one more loop.
    pub fn add(&mut self, record: &LoopRecord) {
        self.loops += 1;
        *self.kinds.entry(record.kind).or_default() += 1;
        let cost = record.cost.unwrap_or_default();
        match record.ending {
            Some(Ending::Recovered) => {
                self.recovered += 1;
                self.left_after_stop += u64::from(record.would.stops > 0);
            }
            Some(Ending::Stopped) => {
                self.stopped += 1;
                self.cost_until_stops += cost;
            }
            Some(Ending::RanOn) => self.ran_on += 1,
            None => {}
        }
        self.milliseconds = self.milliseconds.saturating_add(record.end.saturating_sub(record.start));
        self.cost += cost;
        self.without_cost += u64::from(record.cost.is_none());
        self.did += record.did;
        self.outcomes += record.outcomes;
        self.would += record.would;
        self.would_save += record.would_save;
        self.cut_headroom = self.cut_headroom.saturating_add(record.cut_headroom);
        self.cut_before_verdict += record.cut_before_verdict;
        if record.did.any() {
            self.ran_past_stop += u64::from(record.did.stops == 0 && record.would_save.requests > 0);
        } else if record.would_save != Cost::default() {
            self.unguarded += 1;
            self.unguarded_saving += record.would_save;
        }
    }
}
