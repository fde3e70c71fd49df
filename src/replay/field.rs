//! The fields of an event stay raw JSON until its type asks for them, so neither an unknown event nor deep
//! nesting can fail a line.

use serde::Deserialize;
use serde_json::Result;
use serde_json::value::RawValue;

use super::text::Text;

pub(super) type Raw<'a> = Option<&'a RawValue>;

/// Reads a field that the replay needs. A missing one is empty.
pub(super) fn read<'a, T: Deserialize<'a> + Default>(raw: Raw<'a>) -> Result<T> {
    raw.map_or_else(|| Ok(T::default()), |raw| serde_json::from_str(raw.get()))
}

/// Reads a name or an id. Plugins are free to put anything there, and what is no string is left out.
pub(super) fn word(raw: Raw) -> Option<String> {
    serde_json::from_str::<Text>(raw?.get()).ok().map(|text| text.lossy().into_owned())
}

pub(super) fn is_true(raw: Raw) -> bool {
    raw.is_some_and(|raw| raw.get() == "true")
}

/// A call's arguments as JSON text: a string holds it, and a nested call's value is it.
pub(super) fn arguments(raw: Raw) -> Result<Text> {
    match raw {
        Some(value) if !value.get().starts_with('"') => Ok(Text::of(value.get())),
        string => read(string),
    }
}

/// The fields of a message's `source`, a chunk's `reason` and a result's `error`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct Tag<'a> {
    pub(super) kind: Raw<'a>,
    pub(super) plugin: Raw<'a>,
    pub(super) form: Raw<'a>,
    pub(super) summary: Raw<'a>,
    pub(super) call_id: Raw<'a>,
    pub(super) code: Raw<'a>,
}
