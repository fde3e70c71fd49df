//! Passes over the `stream` of a committed reply. That record of every delta is most of a log's bytes, and
//! only repeats the message.

use memchr::memmem;
use serde_json::Result;

use super::event::Event;

impl<'a> Event<'a> {
    /// As [`parse`](Self::parse), but without the `stream` if it is where the host puts it. `shortened`
    /// is room for the rest of the line.
    pub(crate) fn parse_quickly(line: &'a str, shortened: &'a mut String) -> Result<Option<Self>> {
        let quick = around_stream(line).and_then(|(before, after)| {
            shortened.clear();
            shortened.extend([before, after]);
            Self::parse(shortened).ok()?.filter(|event| event.data.message.is_some())
        });
        quick.map_or_else(|| Self::parse(line), |event| Ok(Some(event)))
    }
}

/// Whether a reply's `stream` ends at the token limit, and so may hold calls that its message lacks.
pub(crate) fn reached_limit(stream: &str) -> bool {
    memmem::find(stream.as_bytes(), br#""max-tokens""#).is_some()
}

/// What comes before and after a `stream` that is not needed. Quotes within a string are escaped, so
/// the key cannot be the model's text.
fn around_stream(line: &str) -> Option<(&str, &str)> {
    const END: &str = r#"},"surfaceOp":"append"}"#;
    let inner = line.strip_suffix(END).filter(|_| line.starts_with(r#"{"type":"assistant/message""#))?;
    let (before, stream) = inner.split_at(memmem::find(inner.as_bytes(), br#","stream":["#)?);
    (stream.ends_with(']') && !reached_limit(stream)).then_some((before, END))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_stream_that_adds_nothing_is_passed_over() {
        const MESSAGE: &str = r#""message":{"content":[{"type":"text","text":"a,\"stream\":[]"}]}"#;
        let cases = [
            (format!(r#"{MESSAGE},"stream":[{{"texts":["a"]}}]"#), false),
            (format!(r#"{MESSAGE},"stream":[{{"kind":"max-tokens"}}]"#), true),
            (format!(r#""turn":1,"stream":[],{MESSAGE},"tags":[]"#), true),
            (format!(r#"{MESSAGE},"usage":{{"a":1,"stream":[]}},"stream":[]"#), true),
        ];
        for (data, keeps_stream) in cases {
            let line =
                format!(r#"{{"type":"assistant/message","seq":3,"data":{{{data}}},"surfaceOp":"append"}}"#);
            let mut shortened = String::new();
            let event = Event::parse_quickly(&line, &mut shortened).unwrap().unwrap();
            assert_eq!((event.seq, event.data.stream.is_some()), (Some(3), keeps_stream), "{data}");
            assert_eq!(event.data.into_message().unwrap().blocks().unwrap()[0].text(), r#"a,"stream":[]"#);
        }
    }
}
