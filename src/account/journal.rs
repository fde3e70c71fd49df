//! The journal under DSH_HOME, one object a line: incidents in `unloop/incidents.jsonl`, and how they
//! turned out in `unloop/outcomes.jsonl`, where no reader of incidents can mistake them for one.
//!
//! Several hosts may write at once, and none ever waits for another: each line is one append.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use derive_more::{Deref, DerefMut};
use hashlink::LinkedHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::incident::Incident;
use super::{Actions, Cost, Ending, Loop, Settled, Update};
use crate::quote::masked;

/// The format of a line. Fields may be added without raising it.
pub const VERSION: u32 = 1;
/// A file that has reached this size takes the place of the older one.
pub const FILE_BYTES: u64 = 1 << 20;

/// One incident, which is also what other plugins hear.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    /// [`VERSION`], or less.
    pub version: u32,
    /// When, in milliseconds since 1970.
    pub time: u64,
    /// The session's id.
    pub session: String,
    /// The incident.
    #[serde(flatten)]
    pub incident: Incident,
    /// How long a wait is to last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait_ms: Option<u64>,
    /// False in observe mode.
    pub acted: bool,
    /// The `id` of the loop that it belongs to. The first release recorded no loops.
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    pub loop_id: Option<u64>,
}

/// A loop, and whose it is.
#[derive(Clone, Debug, Deref, DerefMut)]
pub struct Filed {
    /// The session's id.
    pub session: String,
    /// For a subagent, the id of its parent's session.
    pub parent: Option<String>,
    /// The loop.
    #[deref]
    #[deref_mut]
    pub record: Loop,
}

/// A line of `outcomes.jsonl`.
#[derive(Serialize, Deserialize)]
struct OutcomeLine {
    version: u32,
    session: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<String>,
    r#loop: StoredLoop,
    settled: Vec<Settled>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredLoop {
    #[serde(flatten)]
    record: Loop,
    after_stop: Cost,
    /// Those that were taken, or else that would have been.
    #[serde(flatten)]
    actions: Actions,
    acted: bool,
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

    /// Adds an update of a loop of `session`.
    pub fn append_update(
        &self,
        session: &str,
        parent: Option<&str>,
        (record, settled): Update,
    ) -> io::Result<()> {
        let (tally, session, parent) = (record.tally, session.into(), parent.map(Into::into));
        let acted = tally.did.any() || !tally.would.any();
        let actions = if acted { tally.did } else { tally.would };
        let r#loop = StoredLoop { record, after_stop: tally.would_save, actions, acted };
        self.write(self.outcome_files(), &OutcomeLine { version: VERSION, session, parent, r#loop, settled })
    }

    /// Hands `take` each line of incidents, with the fields that this version does not know. It is `None` if the
    /// line is torn, or of a newer format.
    pub fn incidents(&self, mut take: impl FnMut(Option<(Entry, Value)>)) -> io::Result<()> {
        read_lines(self.files(), |line| {
            let mut whole: Value = serde_json::from_str(line).unwrap_or_default();
            // Earlier releases wrote secrets out.
            for field in ["summary", "excerpt"] {
                if let Some(Value::String(text)) = whole.get_mut(field) {
                    *text = masked(text);
                }
            }
            take(Entry::deserialize(&whole).ok().filter(|entry| entry.version <= VERSION).zip(Some(whole)));
        })
    }

    /// Every loop that is `wanted`, as it last stood, in the order in which they began.
    pub fn loops(&self, wanted: impl Fn(&Filed) -> bool) -> io::Result<Vec<Filed>> {
        let mut latest = LinkedHashMap::<_, Filed>::new();
        read_lines(self.outcome_files(), |line| {
            let line = serde_json::from_str::<OutcomeLine>(line).ok().filter(|line| line.version <= VERSION);
            let Some(OutcomeLine { session, parent, r#loop: stored, settled, .. }) = line else { return };
            let (key, mut record) = ((session.clone(), stored.record.id), stored.record);
            let tally = &mut record.tally;
            if stored.acted {
                tally.did = stored.actions;
                tally.outcomes = latest.get(&key).map(|earlier| earlier.tally.outcomes).unwrap_or_default();
                settled.iter().for_each(|settled| tally.outcomes.add(settled.action, settled.outcome));
                record.ending = record.ending.or((tally.did.stops > 0).then_some(Ending::Stopped));
            } else {
                tally.would = Actions { stops: stored.actions.stops.min(1), ..stored.actions };
                tally.would_save = stored.after_stop;
            }
            latest.replace(key, Filed { session, parent, record });
        })?;
        let mask = |mut filed: Filed| {
            (filed.summary, filed.excerpt) = (masked(&filed.summary), masked(&filed.excerpt));
            filed
        };
        Ok(latest.into_iter().map(|(_, filed)| filed).filter(wanted).map(mask).collect())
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

/// The files are bounded, so they are read whole. One that cannot be read does not keep the other from it.
fn read_lines(files: [PathBuf; 2], mut take: impl FnMut(&str)) -> io::Result<()> {
    let read = files.map(|path| match fs::read(&path) {
        Ok(bytes) => {
            let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
            text.lines().filter(|line| !line.trim().is_empty()).for_each(&mut take);
            Ok(())
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(io::Error::other(format!("{} cannot be read: {error}", path.display()))),
    });
    read.into_iter().collect()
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
