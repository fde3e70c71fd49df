//! The Node binding, and the only place that names napi. Every export catches panics.

pub mod agent;
pub mod calls;
pub mod cli;
pub mod config;
pub mod engine;
pub mod fault;
pub mod history;
pub mod objects;
mod record;
pub mod slash;
pub mod stream;

use napi_derive::napi;

/// What the host shows beside `/unloop`.
#[napi]
pub const COMMAND_DESCRIPTION: &str = dsh_unloop::slash::DESCRIPTION;

/// What the host shows in place of the arguments of `/unloop`.
#[napi]
pub const COMMAND_HINT: &str = dsh_unloop::slash::HINT;

/// How many units to gather before the first call of `stream`. A call costs as much as reading a hundred.
#[napi]
pub const BATCH_UNITS: u32 = 512;

/// What each unit that has streamed adds to later batches, since a long reply loses little to a later cut.
#[napi]
pub const BATCH_GROWTH: f64 = 0.125;

/// The largest batch, and so the most that streams past a verdict.
#[napi]
pub const MOST_BATCH_UNITS: u32 = 2048;

/// The types of the session's events that `event` takes, with blanks between.
#[napi]
pub const LIVE_EVENTS: &str = dsh_unloop::replay::LIVE_EVENTS;

/// The share of repeated lines in a sliding window of `window` lines, averaged over `text`.
#[napi(catch_unwind)]
pub fn density(text: napi::bindgen_prelude::Utf16String, window: u32) -> f64 {
    fault::point("density");
    dsh_unloop::detect::text::density(&text, window as usize)
}
