//! The incident journal: `unloop/incidents.jsonl` under DSH_HOME, one object a line.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::incident::Incident;

/// The format of an entry. Fields may be added without raising it.
pub const VERSION: u32 = 1;
/// A file that has reached this size takes the place of the older one.
pub const FILE_BYTES: u64 = 1 << 20;

/// One line of the journal, which is also what other plugins hear.
#[derive(Debug, Serialize)]
pub struct Entry<'a> {
    /// Always [`VERSION`].
    pub version: u32,
    /// When, in milliseconds since 1970.
    pub time: u64,
    /// The session's id.
    pub session: &'a str,
    /// The incident.
    #[serde(flatten)]
    pub incident: &'a Incident,
    /// False in observe mode.
    pub acted: bool,
}

/// The journal of one DSH home.
#[derive(Debug)]
pub struct Journal {
    folder: PathBuf,
}

impl Journal {
    /// The journal under `home`. Nothing is created before the first entry.
    pub fn under(home: &Path) -> Self {
        Self { folder: home.join("unloop") }
    }

    /// The journal's files, the older first. Either may be missing.
    pub fn files(&self) -> [PathBuf; 2] {
        ["incidents.1.jsonl", "incidents.jsonl"].map(|name| self.folder.join(name))
    }

    /// Adds `entry`. Hosts take turns through a lock that the system lifts if its holder dies.
    pub fn append(&self, entry: &Entry) -> io::Result<()> {
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.folder)?;
        let lock = open_private(&self.folder.join("incidents.lock"))?;
        lock.lock()?;

        let [older, current] = self.files();
        if fs::metadata(&current).is_ok_and(|file| file.len() >= FILE_BYTES) {
            fs::rename(&current, older)?;
        }
        let mut file = open_private(&current)?;
        let mut line = if ends_mid_line(&mut file)? { vec![b'\n'] } else { Vec::new() };
        serde_json::to_writer(&mut line, entry)?;
        line.push(b'\n');
        file.write_all(&line)
    }
}

fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).append(true).create(true).open(path)
}

/// Whether a crash or a full disk has left half a line, which must not swallow the next.
fn ends_mid_line(file: &mut File) -> io::Result<bool> {
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    Ok(last != [b'\n'])
}
