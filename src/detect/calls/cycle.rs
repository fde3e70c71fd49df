//! Finds the latest calls going round in a fixed order.

use std::collections::VecDeque;

use super::CallRules;
use super::waiting::Wait;

const LONGEST_CYCLE: usize = 32;

#[derive(Debug)]
pub(super) struct Step {
    /// Equal for two calls that count as the same step of a cycle.
    pub(super) key: u64,
    pub(super) label: String,
    pub(super) wait: Wait,
}

#[derive(Debug)]
pub(super) struct Cycle {
    pub(super) length: usize,
    pub(super) rounds: u32,
    pub(super) wait: Wait,
}

/// The latest calls, and for each period how long they have kept to it.
#[derive(Debug, Default)]
pub(super) struct Trail {
    /// Newest first.
    steps: VecDeque<Step>,
    /// `echoes[p - 1]` calls in a row have each equalled the call `p` before.
    echoes: [u32; LONGEST_CYCLE],
}

impl Trail {
    pub(super) fn push(&mut self, step: Step) {
        for (echoes, earlier) in self.echoes.iter_mut().zip(&self.steps) {
            *echoes = if earlier.key == step.key { *echoes + 1 } else { 0 };
        }
        self.steps.push_front(step);
        self.steps.truncate(LONGEST_CYCLE);
    }

    /// The shortest cycle that has gone round often enough. One call over and over is none.
    pub(super) fn cycle(&self, rules: &CallRules) -> Option<Cycle> {
        self.periods().filter(|&(length, echoes)| echoes >= length && self.echoes[0] + 1 < length).find_map(
            |(length, echoes)| {
                let steps = self.steps.iter().take(length as usize);
                let wait = steps.fold(Wait::default(), |wait, step| wait.max(step.wait));
                let rounds_before = u64::from(rules.scaled(rules.cycle_rounds, wait) - 1);
                let needed = u64::from(length.max(rules.cycle_window)) + rounds_before * u64::from(length);
                let cycle = Cycle { length: length as usize, rounds: echoes / length + 1, wait };
                (u64::from(echoes + length) >= needed).then_some(cycle)
            },
        )
    }

    /// Whether the last `calls` calls all keep to one period, and so may yet become a repeat or a cycle.
    /// The last `repeats` of them had been made before; the others can only be a first round.
    pub(super) fn is_periodic(&self, calls: u32, repeats: u32) -> bool {
        self.periods().any(|(length, echoes)| echoes + length >= calls && echoes >= repeats.clamp(1, length))
    }

    /// The labels of the last `calls` calls, oldest first.
    pub(super) fn labels(&self, calls: usize) -> Vec<String> {
        self.steps.iter().take(calls).rev().map(|step| step.label.clone()).collect()
    }

    fn periods(&self) -> impl Iterator<Item = (u32, u32)> {
        (1..).zip(self.echoes)
    }
}
