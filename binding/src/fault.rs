//! Panics: kept quiet, since the shim reports each once, and open to injection by the tests.

use std::sync::LazyLock;

use napi_derive::napi;

use dsh_unloop::panics;

/// Every export starts here. Panics if `DSH_UNLOOP_INJECT_PANIC` names `export`.
#[track_caller]
pub(super) fn point(export: &str) {
    static CHOSEN: LazyLock<Option<String>> = LazyLock::new(|| {
        panics::record();
        std::env::var("DSH_UNLOOP_INJECT_PANIC").ok()
    });
    assert!(CHOSEN.as_deref() != Some(export), "panic injected into {export}");
}

/// The file, line and column of the latest panic, if `message` is that of the error which it became.
#[napi(catch_unwind)]
pub fn panic_location(message: String) -> Option<String> {
    point("panicLocation");
    panics::last().filter(|panic| panic.message == message).map(|panic| panic.location)
}
