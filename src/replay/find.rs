//! Finds the logs under the paths that a person gave.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

/// A file to replay.
#[derive(Debug)]
pub struct Log {
    /// As it was given, or as found under a folder that was.
    pub path: PathBuf,
    /// Its size on disk.
    pub bytes: u64,
    /// Whether only its extension suggests that it is a session log.
    pub(super) is_guess: bool,
}

/// What was, and was not, found.
#[derive(Debug, Default)]
pub struct Search {
    /// One for each session, in the order of the paths and then by name.
    pub logs: Vec<Log>,
    /// Paths that are missing or could not be entered.
    pub failed: Vec<(PathBuf, io::Error)>,
    /// Folders that hold no log.
    pub empty: Vec<PathBuf>,
    /// The index in `logs` and the generation of each session so far, by its real folder or file.
    sessions: HashMap<PathBuf, (usize, Option<u64>)>,
}

/// The name of a file of JSON lines without its extensions.
fn stem(path: &Path) -> Option<&str> {
    let name = path.file_name()?.to_str()?;
    [".jsonl", ".jsonl.zstd", ".jsonl.zst"].into_iter().find_map(|extension| name.strip_suffix(extension))
}

/// The format that the host's own name for a log stands for.
fn generation(path: &Path) -> Option<u64> {
    match stem(path)?.strip_prefix("session")? {
        "" => Some(0),
        rest => rest.strip_prefix(".v")?.parse().ok(),
    }
}

impl Search {
    /// Searches `paths`. Of the generations in a session's folder, only the highest is kept.
    pub fn of(paths: &[PathBuf]) -> Self {
        let mut search = Self::default();
        for path in paths {
            // A pipe, such as /dev/stdin, has no real path.
            let real = fs::canonicalize(path).unwrap_or_else(|_| path.clone());
            match fs::metadata(path) {
                Ok(folder) if folder.is_dir() => search.walk(path, &real),
                Ok(file) => search.add(Log { path: path.clone(), bytes: file.len(), is_guess: false }, real),
                Err(error) => search.failed.push((path.clone(), error)),
            }
        }
        search
    }

    fn walk(&mut self, folder: &Path, real: &Path) {
        let mut is_empty = true;
        for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(
            // A profile's packages are many, and their fixtures are nobody's sessions.
            |entry| entry.depth() == 0 || entry.file_name() != "node_modules",
        ) {
            match entry {
                Ok(entry) if entry.file_type().is_file() && stem(entry.path()).is_some() => {
                    let real = real.join(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
                    let bytes = entry.metadata().map_or(0, |file| file.len());
                    let is_guess = generation(entry.path()).is_none();
                    self.add(Log { path: entry.into_path(), bytes, is_guess }, real);
                    is_empty = false;
                }
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    // A link that leads in a circle, or nowhere and not to a log, hides nothing.
                    let hides =
                        |error: &io::Error| error.kind() != io::ErrorKind::NotFound || stem(&path).is_some();
                    self.failed
                        .extend(error.into_io_error().filter(hides).map(|error| (path.clone(), error)));
                }
            }
        }
        self.empty.extend(is_empty.then(|| folder.to_owned()));
    }

    fn add(&mut self, log: Log, mut real: PathBuf) {
        let generation = generation(&real);
        if generation.is_some() {
            real.pop();
        }
        let (index, highest) = self.sessions.entry(real).or_insert((self.logs.len(), generation));
        if *index == self.logs.len() {
            self.logs.push(log);
        } else if generation > *highest {
            (self.logs[*index], *highest) = (log, generation);
        }
    }
}
