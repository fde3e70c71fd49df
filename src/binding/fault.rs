//! Panics: kept quiet, since the shim reports each once, and open to injection by the tests.

use std::sync::LazyLock;

use napi_derive::module_init;

#[module_init]
fn silence_panics() {
    std::panic::set_hook(Box::new(|_| {}));
}

/// Panics if `DSH_UNLOOP_INJECT_PANIC` names `export`.
pub(super) fn point(export: &str) {
    static CHOSEN: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("DSH_UNLOOP_INJECT_PANIC").ok());
    assert!(CHOSEN.as_deref() != Some(export), "panic injected into {export}");
}
