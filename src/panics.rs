//! Where a panic happened. Its payload holds only the message, so a hook keeps the place.

use std::cell::RefCell;

/// A panic that has been caught.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{message} (at {location})")]
pub struct Panic {
    /// What it said.
    pub message: String,
    /// Its file, line and column.
    pub location: String,
}

thread_local!(static LAST: RefCell<Option<Panic>> = const { RefCell::new(None) });

/// From now on a panic prints nothing, and is kept for whoever catches it to report.
pub fn record() {
    std::panic::set_hook(Box::new(|info| {
        let payload = info.payload();
        let message =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        let location = info.location().map(ToString::to_string).unwrap_or_default();
        LAST.set(Some(Panic { message: message.unwrap_or_default().into(), location }));
    }));
}

/// This thread's latest panic since [`record`].
pub fn last() -> Option<Panic> {
    LAST.with_borrow(Clone::clone)
}
