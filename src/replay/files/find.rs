//! Finds the logs under the paths that a person gave.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::WalkDir;

use super::archive::{self, Member};

/// The path that means standard input.
const STANDARD_INPUT: &str = "-";

/// A log to replay.
#[derive(Debug, Default)]
pub struct Log {
    /// As it was given, or as found under a folder or in an archive that was.
    pub path: PathBuf,
    /// How much there is to read, if that is known.
    pub bytes: u64,
    /// Whether only its extension suggests that it is a session log.
    pub(super) is_guess: bool,
    /// When it was last written, in milliseconds since 1970.
    pub(super) modified: Option<u64>,
    member: Option<Member>,
    shared_inode: Option<(u64, u64)>,
}

impl Log {
    /// Hands `reader` the log's bytes. A pipe has them only once.
    pub(super) fn read<T>(&self, reader: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        match &self.member {
            Some(member) => member.read(reader),
            None if self.path == Path::new(STANDARD_INPUT) => Ok(reader(&mut io::stdin())),
            None => Ok(reader(&mut File::open(&self.path)?)),
        }
    }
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
    sessions: FxHashMap<PathBuf, (usize, Option<u64>)>,
    /// How many logs have been met, those met before included.
    met: usize,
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

fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// A pipe, such as /dev/stdin, has no real path.
fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// The device and inode of a file with hard links.
#[cfg(any(unix, target_os = "wasi"))]
fn shared_inode(file: &Metadata) -> Option<(u64, u64)> {
    #[cfg(unix)]
    use std::os::unix::fs::MetadataExt;
    #[cfg(target_os = "wasi")]
    use std::os::wasi::fs::MetadataExt;
    (file.nlink() > 1).then(|| (file.dev(), file.ino()))
}

#[cfg(not(any(unix, target_os = "wasi")))]
fn shared_inode(_: &Metadata) -> Option<(u64, u64)> {
    None
}

impl Search {
    /// Searches `paths`. Of the generations in a session's folder, only the highest is kept.
    pub fn of(paths: &[PathBuf]) -> Self {
        let mut search = Self::default();
        for path in paths {
            if path == Path::new(STANDARD_INPUT) {
                search.add(Log { path: path.clone(), ..Log::default() }, path.clone());
                continue;
            }
            match fs::metadata(path) {
                Ok(folder) if folder.is_dir() => {
                    let met = search.met;
                    search.walk(path, &mut FxHashSet::default());
                    search.empty.extend((search.met == met).then(|| path.clone()));
                }
                Ok(file) => search.add_file(path, real_path(path), &file, true),
                Err(error) => search.failed.push((path.clone(), error)),
            }
        }
        let mut inodes = FxHashSet::default();
        search.logs.retain(|log| log.shared_inode.is_none_or(|inode| inodes.insert(inode)));
        search
    }

    /// Follows links, but enters each real folder once: `entered` holds those so far.
    fn walk(&mut self, folder: &Path, entered: &mut FxHashSet<PathBuf>) {
        let real_folder = real_path(folder);
        let mut entries = WalkDir::new(folder).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    self.failed.extend(error.into_io_error().map(|error| (path, error)));
                    continue;
                }
            };
            let (path, is_root) = (entry.path(), entry.depth() == 0);
            let real = real_folder.join(path.strip_prefix(folder).unwrap_or(path));
            // A profile's packages are many, and their fixtures are nobody's sessions.
            let is_packages = !is_root && entry.file_name() == "node_modules";
            if is_root || entry.file_type().is_dir() {
                if is_packages || !entered.insert(real) {
                    entries.skip_current_dir();
                }
            } else if entry.path_is_symlink() && path.is_dir() {
                if !is_packages {
                    self.walk(path, entered);
                }
            } else if stem(path).is_some() || is_zip(path) {
                let real = if entry.path_is_symlink() { real_path(path) } else { real };
                match fs::metadata(path) {
                    Ok(file) if file.is_file() => self.add_file(path, real, &file, false),
                    Err(error) if !is_zip(path) => self.failed.push((path.into(), error)),
                    _ => {}
                }
            }
        }
    }

    /// `is_named` tells a file that the person named from one that was found in a folder.
    fn add_file(&mut self, path: &Path, real: PathBuf, file: &Metadata, is_named: bool) {
        if !is_zip(path) {
            let is_guess = !is_named && generation(path).is_none();
            let age = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            let modified = age.map(|age| age.as_millis() as u64);
            let (path, bytes, shared_inode) = (path.into(), file.len(), shared_inode(file));
            return self.add(Log { path, bytes, is_guess, modified, member: None, shared_inode }, real);
        }
        let is_export =
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("dsh-session-"));
        let failure = self.add_archive(path, &real).err().filter(|_| is_named || is_export);
        self.failed.extend(failure.map(|error| (path.into(), error)));
    }

    fn add_archive(&mut self, path: &Path, real: &Path) -> io::Result<()> {
        // Under files/ is what the person attached, which may be some other session's log.
        let is_log = |name: &str| generation(Path::new(name)).is_some() && !name.starts_with("files/");
        let members = archive::members(path, is_log)?;
        if members.is_empty() {
            return Err(io::Error::other("it is a zip archive with no session log in it"));
        }
        for member in members {
            let (path, real) = (path.join(&member.name), real.join(&member.name));
            self.add(Log { path, bytes: member.bytes(), member: Some(member), ..Log::default() }, real);
        }
        Ok(())
    }

    fn add(&mut self, log: Log, mut real: PathBuf) {
        self.met += 1;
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
