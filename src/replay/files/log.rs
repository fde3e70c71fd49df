//! Reads one log from its header to its end.

use std::io::Read;

use super::lines::{LogLines, Workspace};
use super::{LogProblem, Meter, NEWEST_FORMAT};
use crate::replay::format::event::{Event, Header};
use crate::replay::format::field::{is_true, word};
use crate::replay::session::Playback;
use crate::replay::{Progress, Setup};

/// Incidents are handed on in batches of this many, so that a log full of them takes no more memory.
const BATCH: usize = 256;
/// A fork of a fork also inherits its parent's mark, and what follows a mark is known to be new work only at
/// the end of the log. A pipe cannot be read twice, so a fork's incidents are held back, up to this many.
const FORK_BATCH: usize = 16_384;

/// Replays the log in `file`, which was last `modified` at that time. All that can be read is handed to `report`, whatever the outcome.
pub(super) fn replay(
    file: &mut dyn Read,
    modified: u64,
    setup: &Setup,
    workspace: &mut Workspace,
    meter: &Meter,
    mut report: impl FnMut(Progress),
) -> Result<(), LogProblem> {
    let mut lines = LogLines::open(file, workspace, meter)?;
    let line = lines.next()?.ok_or(LogProblem::Empty)?;
    let header: Header = serde_json::from_str(&line.text).map_err(|error| match error {
        _ if error.is_eof() && !line.is_ended => LogProblem::Empty,
        _ if error.is_data() => LogProblem::NoHeader,
        _ => LogProblem::NotJson,
    })?;
    if word(header.r#type).as_deref() != Some("session") {
        return Err(LogProblem::NoHeader);
    }
    if let Some(version) = header.version.filter(|&version| version > NEWEST_FORMAT) {
        return Err(LogProblem::FutureFormat(version));
    }
    let has_marks = header.seed_length.is_none() && header.is_seeded == Some(true);
    // With no mark, the log was torn before the fork had done anything of its own.
    let first_own = if has_marks { u64::MAX } else { header.seed_length.unwrap_or(0) };
    let task = header.task();
    if modified < setup.since && task.parent.is_none() {
        return Ok(());
    }
    let mut playback = Playback::new(setup, task, first_own);
    let outcome = play_events(&mut lines, &mut playback, has_marks, &mut report);
    playback.end_process();
    let mut last = playback.take(true);
    last.totals.sessions = 1;
    report(last);
    outcome
}

fn play_events(
    lines: &mut LogLines,
    playback: &mut Playback,
    has_marks: bool,
    report: &mut impl FnMut(Progress),
) -> Result<(), LogProblem> {
    let (mut first_bad, mut count, mut ends_torn) = (None, 0, false);
    let mut shortened = String::new();
    let mut batch = if has_marks { FORK_BATCH } else { BATCH };
    while let Some(line) = lines.next()? {
        let played = match Event::parse_quickly(&line.text, &mut shortened) {
            Ok(Some(event))
                if has_marks && event.r#type == "session/end-seed" && is_true(event.data.inherited) =>
            {
                if batch == BATCH {
                    return Err(LogProblem::LongFork);
                }
                playback.all_was_inherited(event.seq.unwrap_or(line.number - 2));
                Ok(())
            }
            parsed => parsed.and_then(|event| event.map_or(Ok(()), |event| playback.play(event))),
        };
        ends_torn = played.as_ref().is_err_and(|error| error.is_eof() || !line.is_ended);
        if let Err(error) = played {
            first_bad.get_or_insert((line.number, error));
            count += 1;
        }
        if playback.gathered() >= batch {
            report(playback.take(false));
            batch = BATCH;
        }
    }
    let count = count - u64::from(ends_torn);
    first_bad
        .filter(|_| count > 0)
        .map_or(Ok(()), |(first, error)| Err(LogProblem::BadLines { first, count, error }))
}
