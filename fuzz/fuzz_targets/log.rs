//! Any file, plain or compressed, is replayed or refused without a panic, and its incidents stay text.
#![no_main]

use dsh_unloop::config::Config;
use dsh_unloop::replay::{Search, Setup, replay_all};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = std::env::temp_dir().join(format!("dsh-unloop-fuzz-{}.jsonl", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    // The lowest thresholds, so that short logs reach the incidents.
    let touchy = json!({
        "mode": "deny", "preset": "aggressive", "callWarnCount": 2, "callDenyCount": 3, "stallCalls": 2,
        "sequenceCount": 2, "stopAfter": 1, "minChars": 1, "minimumDuplicateChars": 1, "crossStepThreshold": 2,
        "lineRepeatThreshold": 2, "contextLineRepeatThreshold": 3, "duplicateTextThreshold": 2,
    });
    let setup = Setup {
        policies: vec![Config::from_value(&touchy).unwrap().into()],
        studied: Some(0),
        explains: true,
        since: 0,
    };
    let check = |_: &_, update: dsh_unloop::replay::Update| {
        for found in update.into_iter().flat_map(|progress| progress.found) {
            assert!(!found.incident.to_string().contains(char::is_control));
        }
        Ok(())
    };
    replay_all(&Search::of(std::slice::from_ref(&path)).logs, &setup, 1, |_| {}, check).unwrap();
    std::fs::remove_file(path).unwrap();
});
