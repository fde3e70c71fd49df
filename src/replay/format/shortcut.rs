//! Reads the two events that are most of a log in one pass. A message's `content` is read where it stands, and the
//! `stream` of a committed reply, which only repeats the message, is passed over.

use memchr::memmem;
use serde_json::{Deserializer, Result};

use super::event::Event;
use super::field::ObjectOrText;
use super::part::Part;

impl<'a> Event<'a> {
    /// As [`parse`](Self::parse). `shortened` is room for the rest of the line.
    pub(crate) fn parse_quickly(line: &'a str, shortened: &'a mut String) -> Result<Option<Self>> {
        Self::around_content(line, shortened).map_or_else(|| Self::parse(line), |event| Ok(Some(event)))
    }

    /// Quotes within a string are escaped, so a key cannot be the model's text.
    fn around_content(line: &'a str, shortened: &'a mut String) -> Option<Self> {
        const KEY: &str = r#""content":"#;
        let is_reply = line.starts_with(r#"{"type":"assistant/message""#);
        let (before, rest) =
            (is_reply || line.starts_with(r#"{"type":"tool/result""#)).then(|| line.split_once(KEY))??;
        let mut content = Deserializer::from_str(rest).into_iter::<Vec<Part>>();
        let blocks =
            content.next()?.ok().filter(|blocks| is_reply || blocks.iter().all(|it| it.r#type == "text"))?;
        let after = &rest[content.byte_offset()..];
        shortened.clear();
        shortened.extend([before, KEY, "0"].into_iter().chain(around_stream(after).unwrap_or([after, ""])));
        let mut event = Self::parse(shortened).ok()??;
        let Some(ObjectOrText::Object(message)) = &mut event.data.message else { return None };
        message.content.take().filter(|it| it.get() == "0")?;
        message.blocks = blocks;
        Some(event)
    }
}

/// Whether a reply's `stream` ends at the token limit, and so may hold calls that its message lacks.
pub(crate) fn reached_limit(stream: &str) -> bool {
    memmem::find(stream.as_bytes(), br#""max-tokens""#).is_some()
}

/// What comes before and after a `stream` that is not needed, at the end of a line.
fn around_stream(line: &str) -> Option<[&str; 2]> {
    const END: &str = r#"},"surfaceOp":"append"}"#;
    let inner = line.strip_suffix(END)?;
    let (before, stream) = inner.split_at(memmem::find(inner.as_bytes(), br#","stream":["#)?);
    (stream.ends_with(']') && !reached_limit(stream)).then_some([before, END])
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
