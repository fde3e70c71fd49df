//! Replays many logs at once, and reports on them in order.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, sync_channel};

use zstd::zstd_safe::DCtx;

use super::{Log, Meter, Problem, Progress, Setup, log};

/// How far the threads may run ahead of the report: in logs, and in batches of incidents within one.
const LOGS_AHEAD: usize = 128;
const BATCHES_AHEAD: usize = 4;

/// News of one log.
pub type Update = Result<Progress, Problem>;

/// Replays `logs` on `threads` threads. `report` hears of each log in turn, on this thread, and ends the
/// replay by failing. `on_bytes` hears of bytes as they are read from disk, on any thread.
pub fn replay_all(
    logs: &[Log],
    setup: &Setup,
    threads: usize,
    on_bytes: impl Fn(usize) + Sync,
    mut report: impl FnMut(&Log, Update) -> io::Result<()>,
) -> io::Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
    let is_ended = AtomicBool::new(false);
    let meter = &|bytes| {
        on_bytes(bytes);
        !is_ended.load(Relaxed)
    };
    // Logs start in order, so the one being reported always has a thread.
    pool.in_place_scope_fifo(|scope| {
        let mut waiting = logs.iter().map(|log| {
            let (sender, updates) = sync_channel(BATCHES_AHEAD);
            scope.spawn_fifo(move |_| replay_one(log, setup, meter, &sender));
            (log, updates)
        });
        let mut started: VecDeque<_> = waiting.by_ref().take(LOGS_AHEAD).collect();
        while let Some((log, updates)) = started.pop_front() {
            let reported = updates.iter().try_for_each(|update| report(log, update));
            reported.inspect_err(|_| is_ended.store(true, Relaxed))?;
            started.extend(waiting.next());
        }
        Ok(())
    })
}

fn replay_one(log: &Log, setup: &Setup, meter: &Meter, sender: &SyncSender<Update>) {
    thread_local!(static ZSTD: RefCell<DCtx<'static>> = RefCell::new(DCtx::create()));
    // Nobody listens once the replay has been ended.
    let send = |update| drop(sender.send(update));
    let replay =
        || ZSTD.with_borrow_mut(|zstd| log::replay(&log.path, setup, zstd, meter, |news| send(Ok(news))));
    match catch_unwind(AssertUnwindSafe(replay)).unwrap_or(Err(Problem::Fault)) {
        Err(Problem::NoHeader) if log.is_guess => {}
        Err(problem) => send(Err(problem)),
        Ok(()) => {}
    }
}
