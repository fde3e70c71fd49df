//! Finds the latest calls going round in a fixed order.

use std::collections::VecDeque;

use super::ledger::Entry;
use super::{Call, Novelty};
use crate::config::Config;
use crate::quote::one_line;

const LONGEST_CYCLE: usize = 32;

/// The latest calls, and for each period how long they have kept to it.
#[derive(Debug, Default)]
pub(super) struct Trail {
    /// Newest first: the identity of each, and unless it made progress its spelling or label.
    calls: VecDeque<(u64, String)>,
    /// `echoes[p - 1]` calls in a row have each repeated, in vain, the call `p` before.
    echoes: [u32; LONGEST_CYCLE],
    /// The calls since the counts were restarted.
    counted: u32,
}

impl Trail {
    pub(super) fn push(&mut self, call: &Call, &Entry { identity, novelty, .. }: &Entry) {
        // Masking is slow, so it waits until a call is named, unless the call is too long to keep.
        let spelling = match call.spelling.len() {
            _ if novelty.is_progress() => String::new(),
            ..=Call::LABEL_UNITS => call.spelling.clone(),
            _ => call.label(),
        };
        for (echoes, (earlier, _)) in self.echoes.iter_mut().zip(&self.calls) {
            *echoes = if novelty >= Novelty::Slight && *earlier == identity { *echoes + 1 } else { 0 };
        }
        self.counted = self.counted.saturating_add(1);
        self.calls.truncate(LONGEST_CYCLE - 1);
        self.calls.push_front((identity, spelling));
    }

    pub(super) fn restart_counts(&mut self) {
        self.counted = 0;
    }

    /// The length and the rounds of the shortest cycle that has gone round often enough, given this much
    /// `patience`. One call over and over is none.
    pub(super) fn cycle(&self, config: &Config, patience: f64) -> Option<(u32, u32)> {
        let rounds_before = config.sequence_count as f64 * patience - 1.0;
        let is_cycle = |&(length, echoes): &(u32, u32)| {
            let needed = length.max(config.sequence_length) as f64 + rounds_before * length as f64;
            echoes >= length
                && self.echoes[0] + 1 < length
                && (echoes + length).min(self.counted) as f64 >= needed
        };
        self.periods().find(is_cycle).map(|(length, echoes)| (length, echoes / length + 1))
    }

    /// Whether the last `calls` calls keep to one period, and so may yet become a repeat or a cycle.
    pub(super) fn is_periodic(&self, calls: u32) -> bool {
        self.periods()
            .any(|(length, echoes)| echoes + length >= calls && echoes >= length.min(calls / 2).max(1))
    }

    /// The labels of the last `calls` calls, oldest first.
    pub(super) fn labels(&self, calls: u32) -> Vec<String> {
        let latest = self.calls.iter().take(calls as usize).rev();
        latest.map(|(_, spelling)| one_line(spelling, Call::LABEL_UNITS)).collect()
    }

    fn periods(&self) -> impl Iterator<Item = (u32, u32)> {
        (1..).zip(self.echoes)
    }
}
