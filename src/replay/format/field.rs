//! The fields of an event, but for its message, stay raw JSON until its type asks for them, so neither an
//! unknown event nor deep nesting can fail a line.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Result;
use serde_json::value::RawValue;

use super::text::Text;
use crate::FAILURE_CODE;
use crate::guard::TurnEnd;

pub(crate) type Raw<'a> = Option<&'a RawValue>;

/// A field that is read at once, because it is most of its line. Other events may use its name for a string.
#[derive(Debug)]
pub(crate) enum ObjectOrText<T> {
    Object(Box<T>),
    Text,
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ObjectOrText<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = ObjectOrText<T>;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> std::result::Result<Self::Value, A::Error> {
                Box::deserialize(MapAccessDeserializer::new(map)).map(ObjectOrText::Object)
            }

            fn visit_str<E>(self, _: &str) -> std::result::Result<Self::Value, E> {
                Ok(ObjectOrText::Text)
            }
        }
        deserializer.deserialize_any(Either(PhantomData))
    }
}

/// Reads a field that the replay needs. A missing one is empty.
pub(crate) fn read<'a, T: Deserialize<'a> + Default>(raw: Raw<'a>) -> Result<T> {
    raw.map_or_else(|| Ok(T::default()), |raw| serde_json::from_str(raw.get()))
}

/// Reads a name or an id. Plugins are free to put anything there, and what is no string is left out.
pub(crate) fn word(raw: Raw) -> Option<String> {
    serde_json::from_str::<Text>(raw?.get()).ok().map(|text| text.lossy().into_owned())
}

pub(crate) fn is_true(raw: Raw) -> bool {
    raw.is_some_and(|raw| raw.get() == "true")
}

/// A call's arguments as JSON text: a string holds it, and a nested call's value is it.
pub(crate) fn arguments(raw: Raw) -> Result<Text> {
    match raw {
        Some(value) if !value.get().starts_with('"') => Ok(Text::of(value.get())),
        string => read(string),
    }
}

/// The fields of a message's `source`, a `reason`, and an `error`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(crate) struct Tag<'a> {
    pub(crate) kind: Raw<'a>,
    pub(crate) plugin: Raw<'a>,
    pub(crate) form: Raw<'a>,
    pub(crate) summary: Raw<'a>,
    pub(crate) sender_session_id: Raw<'a>,
    pub(crate) call_id: Raw<'a>,
    pub(crate) code: Raw<'a>,
    message: Raw<'a>,
    error: Raw<'a>,
    failure: Raw<'a>,
}

/// Why a stream or a turn ended.
#[derive(Debug, Default)]
pub(crate) struct Reason {
    pub(crate) kind: String,
    /// Of its error.
    pub(crate) code: Option<String>,
    message: Option<String>,
}

impl Reason {
    pub(crate) fn read(raw: Raw) -> Self {
        let reason = read::<Tag>(raw).unwrap_or_default();
        let error = read::<Tag>(reason.error.or(reason.failure)).unwrap_or_default();
        Self {
            kind: word(reason.kind).unwrap_or_default(),
            code: word(error.code),
            message: word(error.message),
        }
    }

    pub(crate) fn turn_end(&self) -> TurnEnd {
        match self.live_guard_said() {
            Some(_) => TurnEnd::Stopped,
            None if self.kind == "completed" => TurnEnd::Completed,
            None => TurnEnd::Interrupted,
        }
    }

    /// The live guard's message, if it was the live guard that ended it.
    pub(crate) fn live_guard_said(&self) -> Option<&str> {
        (self.code.as_deref() == Some(FAILURE_CODE)).then(|| self.message.as_deref().unwrap_or_default())
    }
}
