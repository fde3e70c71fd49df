//! Replays many logs at once, and reports on them in order.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::sync_channel;

use super::lines::Workspace;
use super::{Log, LogProblem, Meter, log};
use crate::replay::{Progress, Setup};

/// How far the threads may run ahead of the report: in groups of logs, and in messages within one.
const GROUPS_AHEAD: usize = 64;
const MESSAGES_AHEAD: usize = 4;
/// Short logs go to a thread in groups, because to wake the report for each is a good part of reading one.
const SHORT_BYTES: u64 = 64 << 10;
const GROUP: usize = 16;

/// News of one log.
pub type Update = Result<Progress, LogProblem>;

/// Replays `logs` on `threads` threads. `report` hears of each log in turn, on this thread, and ends the
/// replay by failing. `on_bytes` hears of bytes as they are read from disk, on any thread.
pub fn replay_all(
    logs: &[Log],
    setup: &Setup,
    threads: usize,
    on_bytes: impl Fn(usize) + Sync,
    mut report: impl FnMut(&Log, Update) -> io::Result<()>,
) -> io::Result<()> {
    let is_ended = AtomicBool::new(false);
    let meter = &|bytes| {
        on_bytes(bytes);
        !is_ended.load(Relaxed)
    };
    let mut report = |log: &Log, update| report(log, update).inspect_err(|_| is_ended.store(true, Relaxed));
    // WebAssembly cannot start a thread.
    if threads == 1 {
        return logs.iter().try_for_each(|log| {
            let mut reported = Ok(());
            replay_one(log, setup, meter, |update| {
                if reported.is_ok() {
                    reported = report(log, update);
                }
            });
            reported
        });
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
    // Logs start in order, so the one being reported always has a thread.
    pool.in_place_scope_fifo(|scope| {
        let is_short = |log: &Log| (1..SHORT_BYTES).contains(&log.bytes);
        let groups = logs.chunk_by(|one, next| is_short(one) && is_short(next));
        let mut waiting = groups.flat_map(|logs| logs.chunks(GROUP)).map(|group| {
            let (sender, messages) = sync_channel(MESSAGES_AHEAD);
            // Nobody listens once the replay has been ended.
            scope
                .spawn_fifo(move |_| replay_group(group, setup, meter, |updates| drop(sender.send(updates))));
            messages
        });
        let mut started: VecDeque<_> = waiting.by_ref().take(GROUPS_AHEAD).collect();
        while let Some(messages) = started.pop_front() {
            messages.iter().flatten().try_for_each(|(log, update)| report(log, update))?;
            started.extend(waiting.next());
        }
        Ok(())
    })
}

/// Sends the news of `logs`, which is most often one update each, in messages of that many updates.
fn replay_group<'a>(logs: &'a [Log], setup: &Setup, meter: &Meter, send: impl Fn(Vec<(&'a Log, Update)>)) {
    let mut held = Vec::new();
    for log in logs {
        replay_one(log, setup, meter, |update| {
            held.push((log, update));
            if held.len() == logs.len() {
                send(std::mem::take(&mut held));
            }
        });
    }
    if !held.is_empty() {
        send(held);
    }
}

fn replay_one(log: &Log, setup: &Setup, meter: &Meter, mut send: impl FnMut(Update)) {
    thread_local!(static WORKSPACE: RefCell<Workspace> = RefCell::default());
    let replay = || {
        let read = |workspace: &mut _| {
            log.read(|file| {
                log::replay(file, log.modified.unwrap_or(u64::MAX), setup, workspace, meter, |news| {
                    send(Ok(news))
                })
            })
        };
        WORKSPACE.with_borrow_mut(read).map_err(LogProblem::Io)?
    };
    match catch_unwind(AssertUnwindSafe(replay))
        .unwrap_or_else(|_| Err(LogProblem::Fault(crate::panics::last())))
    {
        Err(LogProblem::NoHeader) if log.is_guess => {}
        Err(problem) => send(Err(problem)),
        Ok(()) => {}
    }
}
