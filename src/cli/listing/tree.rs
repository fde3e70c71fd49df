//! Sessions with their loops, and subagents under their parents.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::account::LoopRecord;
use crate::replay::{DetailedLoop, SessionInfo};

/// Far deeper than the host lets subagents go. It also ends a circle of parents.
const DEEPEST: usize = 16;

#[derive(Debug, Default)]
pub(in crate::cli) struct Branch {
    pub(in crate::cli) session: SessionInfo,
    /// Its log.
    pub(in crate::cli) path: Option<PathBuf>,
    pub(in crate::cli) loops: Vec<DetailedLoop>,
}

#[derive(Debug, Default)]
pub(in crate::cli) struct SessionTree {
    branches: Vec<Branch>,
    loops: usize,
}

impl SessionTree {
    pub(in crate::cli) fn add(&mut self, branch: Branch) {
        self.loops += branch.loops.len();
        self.branches.push(branch);
    }

    /// Adds further news of the log at `path`. One with no loops may yet be the parent of one that has.
    pub(in crate::cli) fn add_from_log(
        &mut self,
        path: &Path,
        session: SessionInfo,
        mut loops: Vec<DetailedLoop>,
    ) {
        match self.branches.last_mut().filter(|last| last.path.as_deref() == Some(path)) {
            Some(last) => {
                self.loops += loops.len();
                last.session = session;
                last.loops.append(&mut loops);
            }
            None => self.add(Branch { session, path: Some(path.into()), loops }),
        }
    }

    pub(in crate::cli) fn loops(&self) -> usize {
        self.loops
    }

    /// Keeps the `count` loops of the lowest `rank`.
    pub(in crate::cli) fn keep(&mut self, count: usize, rank: fn(&LoopRecord) -> u64) {
        let mut ranks: Vec<_> =
            self.branches.iter().flat_map(|branch| &branch.loops).map(|it| rank(it)).zip(0..).collect();
        if ranks.len() > count {
            let (first_dropped, mut places) = (*ranks.select_nth_unstable(count).1, 0u64..);
            for branch in &mut self.branches {
                branch.loops.retain(|record| {
                    places.next().is_some_and(|place| (rank(record), place) < first_dropped)
                });
            }
            self.loops = count;
        }
    }

    /// Each session that has a loop in or under it, with its depth. The lowest `rank` among those loops
    /// decides the order of sessions at one level.
    pub(in crate::cli) fn in_order(&self, rank: fn(&LoopRecord) -> u64) -> Vec<(usize, &Branch)> {
        let by_id: HashMap<_, _> = self.branches.iter().map(|branch| &branch.session.id).zip(0..).collect();
        let parent = |&index: &usize| {
            by_id
                .get(self.branches[index].session.parent.as_ref()?)
                .copied()
                .filter(|&parent| parent != index)
        };
        let lineage = |index| std::iter::successors(Some(index), parent).take(DEEPEST);
        let mut ranks = BTreeMap::new();
        for (index, branch) in self.branches.iter().enumerate() {
            let Some(own) = branch.loops.iter().map(|it| rank(it)).min() else { continue };
            for index in lineage(index) {
                ranks.entry(index).and_modify(|lowest| *lowest = own.min(*lowest)).or_insert(own);
            }
        }
        let place = |&index: &usize| {
            let mut steps: Vec<_> = lineage(index).map(|index| (ranks.get(&index), index)).collect();
            steps.reverse();
            (steps, index)
        };
        let places: BTreeMap<_, _> = ranks.keys().map(place).collect();
        places.into_iter().map(|(steps, index)| (steps.len() - 1, &self.branches[index])).collect()
    }
}
