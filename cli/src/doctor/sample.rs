//! Two loops that the engine has to catch, and a reply that it has to let through.

use super::Check;
use dsh_unloop::Policy;
use dsh_unloop::detect::text::Channel;
use dsh_unloop::guard::{Caller, Guard};

const HEALTHY: &str =
    "The build fails because the lock file is older than the manifest, so I will refresh it.\n";
const LOOPING: &str = "Wait, let me check that again.\n";

pub(super) fn check() -> Check {
    let policy = Policy::default();
    let cuts = |text: &str| {
        let units: Vec<u16> = text.encode_utf16().collect();
        Guard::default().stream(&policy, Channel::Reasoning, &units, 0).is_some()
    };
    let mut guard = Guard::default();
    let notices_call = Guard::read_call(&policy, "read", r#"{"file_path":"a.txt"}"#).is_some_and(|call| {
        (0..policy.config.call_warn_count).any(|_| {
            guard.request(&policy, 0);
            guard.after_call(&policy, &call, Caller::Model, "unchanged", false, 0).is_some()
        })
    });
    if notices_call && cuts(&format!("{HEALTHY}{}", LOOPING.repeat(500))) && !cuts(HEALTHY) {
        Check::Passed("the addon loads, and catches a sample runaway reply and a sample repeated call".into())
    } else {
        Check::failed("the addon loads, but misjudges its built-in samples", "reinstall dsh-unloop")
    }
}
