//! Sessions with their loops, and subagents under their parents.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use dsh_unloop::account::{Loop, Task};
use dsh_unloop::incident::Kind;
use dsh_unloop::journal::Filed;
use dsh_unloop::replay::DetailedLoop;

/// Far deeper than the host lets subagents go. It also ends a circle of parents.
const DEEPEST: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Branch {
    pub(crate) task: Task,
    /// Its log.
    pub(crate) path: Option<PathBuf>,
    pub(crate) loops: Vec<DetailedLoop>,
}

#[derive(Debug, Default)]
pub(crate) struct SessionTree {
    branches: Vec<Branch>,
    by_id: HashMap<String, usize>,
    loops: usize,
}

impl SessionTree {
    /// Adds further news of the log at `path`. One with no loops may yet be the parent of one that has.
    pub(crate) fn add_from_log(&mut self, path: &Path, task: Task, loops: Vec<DetailedLoop>) {
        match self.branches.last_mut().filter(|last| last.path.as_deref() == Some(path)) {
            Some(last) => last.task = Task { loops: last.task.loops, ..task },
            None => _ = self.add(task, Some(path.into())),
        }
        loops.into_iter().for_each(|record| self.add_loop(self.branches.len() - 1, record));
    }

    /// Adds a loop from the journal, whose session may have no log.
    pub(crate) fn add_filed(&mut self, Filed { session, parent, record }: Filed) {
        let mut place = |id: String| {
            self.by_id.get(&id).copied().unwrap_or_else(|| self.add(Task { id, ..Task::default() }, None))
        };
        parent.clone().map(&mut place);
        let index = place(session);
        let known = &mut self.branches[index].task.parent;
        *known = known.take().or(parent);
        self.add_loop(index, record.into());
    }

    fn add(&mut self, task: Task, path: Option<PathBuf>) -> usize {
        self.by_id.insert(task.id.clone(), self.branches.len());
        self.branches.push(Branch { task, path, loops: Vec::new() });
        self.branches.len() - 1
    }

    fn add_loop(&mut self, index: usize, record: DetailedLoop) {
        self.loops += 1;
        self.branches[index].task.loops += u64::from(record.kind != Kind::OverBudget);
        self.branches[index].loops.push(record);
    }

    /// A session, and those that it works for.
    fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        let parent = |&index: &usize| {
            let parent = self.by_id.get(self.branches[index].task.parent.as_ref()?);
            parent.copied().filter(|&parent| parent != index)
        };
        std::iter::successors(Some(index), parent).take(DEEPEST)
    }

    /// Each task that has done anything and has a session that is `wanted`, with its subagents' costs and loops.
    pub(crate) fn tasks(&self, wanted: impl Fn(&Task) -> bool) -> Vec<Task> {
        let mut tasks = BTreeMap::new();
        for (index, Branch { task: own, .. }) in self.branches.iter().enumerate() {
            let root = self.lineage(index).last().unwrap_or(index);
            let (task, is_wanted) =
                tasks.entry(root).or_insert_with(|| (self.branches[root].task.clone(), false));
            *is_wanted |= wanted(own);
            if root != index {
                task.cost += own.cost;
                task.loops += own.loops;
            }
        }
        tasks
            .into_values()
            .filter(|(task, is_wanted)| *is_wanted && task.ending.is_some())
            .map(|(task, _)| task)
            .collect()
    }

    pub(crate) fn loops(&self) -> usize {
        self.loops
    }

    /// Keeps the `count` loops of the lowest `rank`.
    pub(crate) fn keep(&mut self, count: usize, rank: fn(&Loop) -> u64) {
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
    pub(crate) fn in_order(&self, rank: fn(&Loop) -> u64) -> Vec<(usize, &Branch)> {
        let mut ranks = BTreeMap::new();
        for (index, branch) in self.branches.iter().enumerate() {
            let Some(own) = branch.loops.iter().map(|it| rank(it)).min() else { continue };
            for index in self.lineage(index) {
                ranks.entry(index).and_modify(|lowest| *lowest = own.min(*lowest)).or_insert(own);
            }
        }
        let place = |&index: &usize| {
            let mut steps: Vec<_> = self.lineage(index).map(|index| (ranks.get(&index), index)).collect();
            steps.reverse();
            (steps, index)
        };
        let places: BTreeMap<_, _> = ranks.keys().map(place).collect();
        places.into_iter().map(|(steps, index)| (steps.len() - 1, &self.branches[index])).collect()
    }
}
