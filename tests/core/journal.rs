//! The incident journal on disk.

use std::fs;
use std::path::{Path, PathBuf};

use dsh_unloop::journal::{Entry, FILE_BYTES, Journal, VERSION};
use serde_json::{Value, json};

use crate::agent::Agent;

fn empty_home(name: &str) -> PathBuf {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_dir_all(&home);
    home
}

fn append(journal: &Journal, times: std::ops::Range<u64>) {
    let mut agent = Agent::new();
    let (_, incident) = &agent.times(6, |agent, _| agent.bash("ls", "a")).incidents[0];
    for time in times {
        let (session, incident) = ("s".into(), incident.incident.clone());
        let entry =
            Entry { version: VERSION, time, session, incident, wait_ms: None, acted: true, loop_id: None };
        journal.append(&entry).unwrap();
    }
}

fn entries(journal: &Journal) -> Vec<Value> {
    let text: String = journal.files().iter().filter_map(|file| fs::read_to_string(file).ok()).collect();
    // A writer that sees another's line half written adds a blank line, which readers pass over.
    text.lines()
        .filter(|line| !line.is_empty())
        .map(|line| serde_json::from_str(line).unwrap_or_default())
        .collect()
}

#[test]
fn an_entry_has_the_fields_of_version_one_and_is_private() {
    let journal = Journal::under(&empty_home("fields"));
    append(&journal, 7..8);
    let expected = json!({
        "version": 1, "time": 7, "session": "s", "kind": "repeated-call", "action": "notice",
        "summary": "the same call ran 6 times with nothing new", "excerpt": "bash: ls", "acted": true,
    });
    assert_eq!(entries(&journal), [expected]);
    #[cfg(unix)]
    for path in [&journal.files()[1], journal.files()[1].parent().unwrap()] {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(fs::metadata(path).unwrap().mode() & 0o077, 0);
    }
}

#[test]
fn half_a_line_loses_only_itself() {
    let journal = Journal::under(&empty_home("torn"));
    append(&journal, 0..2);
    let [_, file] = journal.files();
    let whole = fs::read(&file).unwrap();
    fs::write(&file, &whole[..whole.len() - 20]).unwrap();
    append(&journal, 2..3);
    assert_eq!(
        entries(&journal).iter().map(|entry| entry["time"].as_u64()).collect::<Vec<_>>(),
        [Some(0), None, Some(2)]
    );
}

#[test]
fn writers_at_once_lose_nothing_across_a_rotation() {
    let home = empty_home("writers");
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let home = &home;
            scope.spawn(move || append(&Journal::under(home), writer * 2000..(writer + 1) * 2000));
        }
    });
    let journal = Journal::under(&home);
    assert!(journal.files()[0].exists());
    let mut times: Vec<_> = entries(&journal).iter().map(|entry| entry["time"].as_u64().unwrap()).collect();
    times.sort_unstable();
    assert!(times.into_iter().eq(0..8000));
}

#[test]
fn the_size_is_bounded_and_the_newest_stay() {
    let journal = Journal::under(&empty_home("bounded"));
    append(&journal, 0..20_000);
    assert!(journal.files().iter().all(|file| fs::metadata(file).unwrap().len() < FILE_BYTES + 1000));
    assert_eq!(entries(&journal).last().unwrap()["time"], 19_999);
}
