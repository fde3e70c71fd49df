//! The journal under DSH_HOME, one object a line: incidents in `unloop/incidents.jsonl`, and how they
//! turned out in `unloop/outcomes.jsonl`, where no reader of incidents can mistake them for one.
//!
//! Several hosts may write at once, and none ever waits for another: each line is one append.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use hashlink::LinkedHashMap;
use serde::{Deserialize, Serialize};

use crate::incident::Incident;
use crate::loops::LoopUpdate;
use crate::quote::masked;

/// The format of an entry. Fields may be added without raising it.
pub const VERSION: u32 = 1;
/// A file that has reached this size takes the place of the older one.
pub const FILE_BYTES: u64 = 1 << 20;

/// One incident, which is also what other plugins hear.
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
    /// The `id` of the loop that it belongs to.
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    pub loop_id: Option<u64>,
}

/// One update of a loop.
#[derive(Debug, Serialize, Deserialize)]
pub struct OutcomeEntry {
    /// [`VERSION`], or less.
    pub version: u32,
    /// The session's id.
    pub session: String,
    /// For a subagent, the id of its parent's session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// The loop, and what has turned out.
    #[serde(flatten)]
    pub update: LoopUpdate,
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

    /// The files of incidents, the older first. Either may be missing.
    pub fn files(&self) -> [PathBuf; 2] {
        ["incidents.1.jsonl", "incidents.jsonl"].map(|name| self.folder.join(name))
    }

    /// The files of outcomes, likewise.
    pub fn outcome_files(&self) -> [PathBuf; 2] {
        ["outcomes.1.jsonl", "outcomes.jsonl"].map(|name| self.folder.join(name))
    }

    /// Adds an incident.
    pub fn append(&self, entry: &Entry) -> io::Result<()> {
        self.write(self.files(), entry)
    }

    /// Adds an update of a loop.
    pub fn append_outcome(&self, entry: &OutcomeEntry) -> io::Result<()> {
        self.write(self.outcome_files(), entry)
    }

    /// The latest update of every loop, with all that was settled in it, in the order in which the loops
    /// began. Torn lines, and those of a newer format, are passed over.
    pub fn loops(&self) -> io::Result<Vec<OutcomeEntry>> {
        let mut latest = LinkedHashMap::<_, OutcomeEntry>::new();
        for path in self.outcome_files() {
            let bytes = match fs::read(path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                bytes => bytes?,
            };
            let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
            let entries = text.lines().filter_map(|line| serde_json::from_str::<OutcomeEntry>(line).ok());
            for mut entry in entries.filter(|entry| entry.version <= VERSION) {
                // Earlier releases wrote secrets out.
                let state = &mut entry.update.state;
                (state.summary, state.excerpt) = (masked(&state.summary), masked(&state.excerpt));
                let key = (entry.session.clone(), entry.update.state.id);
                entry.update = entry.update.following(latest.get(&key).map(|earlier| earlier.update.clone()));
                latest.replace(key, entry);
            }
        }
        Ok(latest.into_iter().map(|(_, entry)| entry).collect())
    }

    fn write(&self, [older, current]: [PathBuf; 2], entry: &impl Serialize) -> io::Result<()> {
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.folder)?;
        // A file that cannot be moved now, as when another program has it open on Windows, grows a little more.
        _ = rotate(&current, &older);

        let mut file = private().read(true).append(true).create(true).open(current)?;
        let mut line = if ends_mid_line(&mut file)? { vec![b'\n'] } else { Vec::new() };
        serde_json::to_writer(&mut line, entry)?;
        line.push(b'\n');
        file.write_all(&line)
    }
}

/// Moves a full `current` over `older`. Whoever creates the claim does it, and the others write on: a
/// second move would put the fresh file in the place of the full one.
fn rotate(current: &Path, older: &Path) -> io::Result<()> {
    // The claim of a host that died holds only until the file has grown by this much.
    const CLAIM_BYTES: u64 = FILE_BYTES / 4;
    let claim_number =
        || fs::metadata(current).map(|file| Some(file.len().checked_sub(FILE_BYTES)? / CLAIM_BYTES));
    let Some(number) = claim_number()? else { return Ok(()) };
    let claim = |number| current.with_extension(format!("moving-{number}"));
    private().write(true).create_new(true).open(claim(number))?;
    let moved =
        if claim_number().is_ok_and(|now| now == Some(number)) { fs::rename(current, older) } else { Ok(()) };
    (0..=number).for_each(|number| _ = fs::remove_file(claim(number)));
    moved
}

fn private() -> OpenOptions {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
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
