//! Panics: kept quiet, since the shim reports each once, and open to injection by the tests.

use std::sync::LazyLock;

/// Every export starts here. Panics if `DSH_UNLOOP_INJECT_PANIC` names `export`.
pub(super) fn point(export: &str) {
    static CHOSEN: LazyLock<Option<String>> = LazyLock::new(|| {
        std::panic::set_hook(Box::new(|_| {}));
        std::env::var("DSH_UNLOOP_INJECT_PANIC").ok()
    });
    assert!(CHOSEN.as_deref() != Some(export), "panic injected into {export}");
}
