//! Reads the keys that earlier releases saved and that [`Config`](super::Config) no longer has.

use serde_json::{Map, Value, json};

use super::coerce::coerce;

/// Rewrites `block` so that it has the same effect in today's keys. It must be the whole config, with every
/// layer merged: `mode` may come from one file and `stopLoops` from another.
pub(super) fn migrate(block: &mut Map<String, Value>) {
    block.shift_remove("minWindowCalls");
    let Some(written) = block.get("stopLoops") else { return };
    let stops = coerce(&json!({ "type": "boolean" }), written).and_then(|switch| switch.as_bool());
    if stops.is_none() && !written.is_null() {
        // It never was valid, and is reported as any unknown key is.
        return;
    }
    forget_stop_loops(block);
    let mode = block.entry("mode").or_insert(Value::Null);
    // The key had no say under `observe` or `deny`, and a `stop` was written after it.
    if let Some(stops) = stops
        && (mode.is_null() || coerce(&json!({ "enum": ["remind"] }), mode).is_some())
    {
        *mode = if stops { "stop" } else { "remind" }.into();
    }
}

/// For a `mode` that is chosen over `block`: a `stopLoops` left beneath it would turn `remind` into `stop`.
pub fn forget_stop_loops(block: &mut Map<String, Value>) {
    block.shift_remove("stopLoops");
}
