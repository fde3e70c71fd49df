//! What a line of a log says, in formats v0 to v4.

pub(crate) mod attempt;
pub(crate) mod event;
pub(crate) mod field;
pub(crate) mod output;
pub(crate) mod part;
pub(crate) mod returned;
pub(crate) mod shortcut;
mod text;
