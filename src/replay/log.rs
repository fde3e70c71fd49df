//! Reads one log from its header to its end.

use std::path::Path;

use zstd::zstd_safe::DCtx;

use super::field::{is_true, word};
use super::lines::Lines;
use super::row::{Header, Row};
use super::session::Playback;
use super::{Meter, NEWEST_FORMAT, Problem, Progress, Session, Setup};

/// Incidents are handed on in batches of this many, so that a log full of them takes no more memory.
const BATCH: usize = 256;

/// Replays the log at `path`. All that can be read is handed to `report`, whatever the outcome.
pub(super) fn replay(
    path: &Path,
    setup: &Setup,
    zstd: &mut DCtx<'static>,
    meter: &Meter,
    mut report: impl FnMut(Progress),
) -> Result<(), Problem> {
    let mut lines = Lines::open(path, zstd, Some(meter))?;
    let line = lines.next()?.ok_or(Problem::Empty)?;
    let header: Header = serde_json::from_str(&line.text).map_err(|error| match error {
        _ if error.is_eof() && !line.is_ended => Problem::Empty,
        _ if error.is_data() => Problem::NoHeader,
        _ => Problem::NotJson,
    })?;
    if word(header.r#type).as_deref() != Some("session") {
        return Err(Problem::NoHeader);
    }
    if let Some(version) = header.version.filter(|&version| version > NEWEST_FORMAT) {
        return Err(Problem::FutureFormat(version));
    }
    let first_own = match header.seed_length {
        Some(length) => length,
        None if header.is_seeded == Some(true) => after_last_seed_mark(path)?,
        None => 0,
    };
    let session =
        Session { id: word(header.id).unwrap_or_default(), cwd: word(header.cwd), ..Session::default() };
    let mut playback = Playback::new(setup, session, first_own);
    let outcome = play_events(&mut lines, &mut playback, &mut report);
    playback.end_attempt();
    let mut last = playback.take();
    last.totals.sessions = 1;
    report(last);
    outcome
}

fn play_events(
    lines: &mut Lines,
    playback: &mut Playback,
    report: &mut impl FnMut(Progress),
) -> Result<(), Problem> {
    let (mut first_bad, mut count, mut ends_torn) = (None, 0, false);
    let mut shortened = String::new();
    while let Some(line) = lines.next()? {
        let played = Row::parse_quickly(&line.text, &mut shortened)
            .and_then(|row| row.map_or(Ok(()), |row| playback.play(row)));
        ends_torn = played.as_ref().is_err_and(|error| error.is_eof() || !line.is_ended);
        if let Err(error) = played {
            first_bad.get_or_insert((line.number, error));
            count += 1;
        }
        if playback.gathered() >= BATCH {
            report(playback.take());
        }
    }
    let count = count - u64::from(ends_torn);
    first_bad
        .filter(|_| count > 0)
        .map_or(Ok(()), |(first, error)| Err(Problem::BadLines { first, count, error }))
}

/// A fork of a fork also inherits its parent's mark, so only a pass over the whole log finds the last.
fn after_last_seed_mark(path: &Path) -> Result<u64, Problem> {
    let mut zstd = DCtx::create();
    let mut lines = Lines::open(path, &mut zstd, None)?;
    // With no mark, the log was torn before the fork had done anything of its own.
    let mut first_own = u64::MAX;
    // The replay itself will meet, and report, whatever ends this pass early.
    while let Ok(Some(line)) = lines.next() {
        if line.text.contains("end-seed")
            && let Ok(Some(row)) = Row::parse(&line.text)
            && row.r#type == "session/end-seed"
            && is_true(row.data.inherited)
        {
            first_own = row.seq.unwrap_or(line.number - 2).saturating_add(1);
        }
    }
    Ok(first_own)
}
