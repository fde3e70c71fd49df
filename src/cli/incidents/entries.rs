//! The journal's incidents. It is bounded, so it is read whole.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::incident::{Action, Kind};
use crate::journal::VERSION;
use crate::quote::masked;

/// One line of the journal.
#[derive(Debug, Deserialize)]
pub(super) struct StoredIncident {
    version: u32,
    pub(super) time: u64,
    pub(super) session: String,
    pub(super) kind: Kind,
    pub(super) action: Action,
    pub(super) summary: String,
    #[serde(default)]
    pub(super) excerpt: String,
    pub(super) acted: bool,
    /// Version 0.1 of the plugin recorded no loops.
    #[serde(rename = "loop")]
    pub(super) loop_id: Option<u64>,
    /// With the fields that this version does not know.
    #[serde(skip)]
    pub(super) whole: Value,
}

#[derive(Debug, Default)]
pub(super) struct Contents {
    pub(super) incidents: Vec<StoredIncident>,
    pub(super) skipped: u64,
}

impl Contents {
    pub(super) fn read(&mut self, path: &Path) -> io::Result<()> {
        for line in BufReader::new(File::open(path)?).split(b'\n') {
            let line = line?;
            let (line, _) = encoding_rs::UTF_8.decode_with_bom_removal(&line);
            let mut whole: Value = serde_json::from_str(&line).unwrap_or_default();
            // Earlier releases wrote secrets out.
            for field in ["summary", "excerpt"] {
                if let Some(Value::String(text)) = whole.get_mut(field) {
                    *text = masked(text);
                }
            }
            match StoredIncident::deserialize(&whole) {
                Ok(stored) if stored.version <= VERSION => {
                    self.incidents.push(StoredIncident { whole, ..stored })
                }
                _ => self.skipped += u64::from(!line.trim().is_empty()),
            }
        }
        Ok(())
    }
}
