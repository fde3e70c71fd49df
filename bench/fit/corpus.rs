//! The labelled texts of the corpus. docs/benchmarks.md describes its files.

use std::fs::File;
use std::io::{BufRead, BufReader, Result};
use std::path::Path;

use dsh_unloop::detect::text::{Channel, Evidence};
use flate2::read::GzDecoder;
use serde_json::Value;

use crate::sample::Sample;

/// A loop counts if it runs this far past its onset.
const LONG_ENOUGH: usize = 2000;
/// No rule can cut a text shorter than this.
const TOO_SHORT: usize = 200;
/// The source of the healthy agent sessions, which are counted apart from the labelled texts.
pub(crate) const SESSIONS: &str = "agent sessions";

pub(crate) struct Labelled {
    pub(crate) id: String,
    /// The repository that it comes from.
    pub(crate) source: String,
    pub(crate) sample: Sample,
}

fn records(path: &Path) -> Result<Vec<Value>> {
    let lines = BufReader::new(GzDecoder::new(File::open(path)?)).lines();
    lines.map(|line| Ok(serde_json::from_str(&line?)?)).collect()
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn labelled(record: &Value, source: &str, channel: Channel, text: &str) -> Labelled {
    let cut = record["onset"].as_u64().map(|onset| (onset as usize, usize::MAX / 2));
    let sample = Sample {
        family: "",
        channel,
        leeway: Evidence::Normal.into(),
        text: text.encode_utf16().collect(),
        cut,
    };
    Labelled { id: string(&record["id"]).into(), source: source.into(), sample }
}

/// The long loops and the healthy texts, and all that the model wrote in sessions that do not loop.
pub(crate) fn read(folder: &Path) -> Result<Vec<Labelled>> {
    let mut all = Vec::new();
    for record in records(&folder.join("texts.jsonl.gz"))? {
        let source = string(&record["source"]).split([':', '@']).next().unwrap_or_default();
        let channel = if record["field"] == "reasoning" { Channel::Reasoning } else { Channel::Text };
        all.push(labelled(&record, source, channel, string(&record["text"])));
    }
    all.retain(|Labelled { sample, .. }| {
        sample.cut.is_none_or(|(onset, _)| sample.text.len() >= onset + LONG_ENOUGH)
    });
    for file in ["sessions.jsonl.gz", "modern.jsonl.gz"] {
        for record in records(&folder.join(file))?.iter().filter(|record| record["label"] != "loop") {
            for event in
                record["events"].as_array().into_iter().flatten().filter(|event| event["type"] != "user")
            {
                let arguments = event["args"].to_string();
                let parts = [
                    (Channel::Reasoning, string(&event["reasoning"])),
                    (Channel::Text, string(&event["text"])),
                    (Channel::Arguments, &arguments),
                ];
                let long = parts.into_iter().filter(|(_, text)| text.len() >= TOO_SHORT);
                all.extend(long.map(|(channel, text)| labelled(record, SESSIONS, channel, text)));
            }
        }
    }
    Ok(all)
}
