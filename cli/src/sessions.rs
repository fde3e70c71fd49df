//! What `scan` and `study` share: finding the logs, the progress bar, and saying what could not be read.

use std::fmt;
use std::io::{self, ErrorKind};
use std::num::NonZero;
use std::path::PathBuf;
use std::thread::available_parallelism;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::home::{absolute, dsh_home, expand};
use super::terminal::warn;
use dsh_unloop::account::count;
use dsh_unloop::detect::text::Wanted;
use dsh_unloop::quote::{masked, plain};
use dsh_unloop::replay::{Log, Progress, Search, Setup, Totals, replay_all};

/// Each thread holds a line and a few megabytes, and a disk feeds no more than these.
const MOST_THREADS: usize = 8;

/// The options that choose the logs.
#[derive(Debug, Default, clap::Args)]
pub(super) struct Sessions {
    /// Session logs, .zip exports, folders to search for both, or - for standard input [default: the sessions under DSH_HOME]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Read this many logs at once [default: one a core, at most 8]
    #[arg(long, env = "RAYON_NUM_THREADS", hide_env = true, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    threads: Option<u8>,
}

/// What a replay of all the logs came to.
#[derive(Debug, Default, serde::Serialize)]
pub(super) struct Coverage {
    #[serde(flatten)]
    pub(super) totals: Totals,
    /// Paths and files that could not be read, or not in full.
    pub(super) unreadable: u64,
    pub(super) threads: usize,
}

/// "Read 2 sessions: 9 messages, 7 calls."
impl fmt::Display for Coverage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let totals = &self.totals;
        let mut parts = vec![count(totals.messages, "message"), count(totals.calls, "call")];
        parts.extend((totals.attempts > 0).then(|| count(totals.attempts, "cut or failed request")));
        write!(out, "Read {}: {}.", count(totals.sessions, "session"), parts.join(", "))?;
        if totals.unguarded > 0 {
            write!(out, " Not judged: {} written under /unloop off.", count(totals.unguarded, "message"))?;
        }
        if self.unreadable > 0 {
            write!(out, " {} could not be read in full.", count(self.unreadable, "path"))?;
        }
        Ok(())
    }
}

impl Sessions {
    /// Hands `report` the news of each log in order. It may print when the news holds incidents or loops.
    pub(super) fn replay(
        &self,
        setup: &Setup,
        mut report: impl FnMut(&Log, Progress) -> io::Result<()>,
    ) -> io::Result<Coverage> {
        // The patterns take as long to compile as a large folder takes to search, and every log needs them.
        _ = std::thread::Builder::new().spawn(|| Wanted::default().message(&masked("1")));
        let search = self.search();
        let cores = || available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS);
        let threads = self.threads.map_or_else(cores, usize::from).min(search.logs.len()).max(1);
        let threads = if cfg!(target_os = "wasi") { 1 } else { threads };
        let mut coverage =
            Coverage { unreadable: search.failed.len() as u64, threads, ..Coverage::default() };

        // It draws on standard error, and only if that is a terminal.
        let look = ProgressStyle::with_template("Reading {wide_bar} {bytes} of {total_bytes}, {eta} left");
        let bar = ProgressBar::new(search.logs.iter().map(|log| log.bytes).sum())
            .with_style(look.expect("a valid template"))
            .with_finish(ProgressFinish::AndClear);
        let on_bytes = |bytes| bar.inc(bytes as u64);
        replay_all(&search.logs, setup, threads, on_bytes, |log, update| match update {
            Ok(progress) => {
                coverage.totals += progress.totals;
                if progress.found.is_empty() && progress.loops.is_empty() {
                    report(log, progress)
                } else {
                    bar.suspend(|| report(log, progress))
                }
            }
            Err(problem) => {
                coverage.unreadable += 1;
                bar.suspend(|| warn(format_args!("{} {problem}.", plain(log.path.display()))));
                Ok(())
            }
        })?;
        Ok(coverage)
    }

    fn search(&self) -> Search {
        let (paths, advice) = if self.paths.is_empty() {
            (vec![dsh_home().join("sessions")], " Set DSH_HOME, or name a log or a folder.")
        } else {
            (self.paths.iter().map(|path| expand(path)).collect(), "")
        };
        let search = Search::of(&paths);
        let whole = |path: &PathBuf| plain(absolute(path).display());
        for (path, error) in &search.failed {
            match error.kind() {
                ErrorKind::NotFound => warn(format_args!("{} does not exist.{advice}", whole(path))),
                _ => warn(format_args!("{} cannot be read: {error}.", whole(path))),
            }
        }
        for folder in &search.empty {
            let folder = whole(folder);
            warn(format_args!(
                "found no session logs (*.jsonl, *.jsonl.zstd, *.zip) in or below {folder}.{advice}"
            ));
        }
        search
    }
}
