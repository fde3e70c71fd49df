//! YAML as the host writes it, with the `!!js` tag that only the host can evaluate.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::Encoding;
use saphyr::{MarkedYaml, Scalar, YamlData, YamlLoader};
use saphyr_parser::{Event, Parser, SpannedEventReceiver};
use serde_json::{Value, json};

/// A larger file is no config.
const FILE_BYTES: u64 = 4 << 20;
const DEEPEST: usize = 100;
/// The host's own key for an expression that it has not evaluated.
const EXPRESSION: &str = "__jsExpr";

/// The text of a config file, in whichever Unicode encoding its byte order mark names.
pub(super) fn read_text(path: &Path) -> io::Result<(String, &'static Encoding)> {
    let mut bytes = Vec::new();
    File::open(path)?.take(FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > FILE_BYTES {
        return Err(io::Error::other(format!("it is over the limit of {} MiB", FILE_BYTES >> 20)));
    }
    let (text, encoding, _) = encoding_rs::UTF_8.decode(&bytes);
    Ok((text.into_owned(), encoding))
}

/// The one document in `text`, if it has any. The error is a phrase that names the line.
pub(super) fn parse(text: &str) -> Result<Option<MarkedYaml<'_>>, String> {
    let invalid = |error: &saphyr::ScanError| {
        let line = error.marker().line();
        let hint = match text.lines().nth(line.saturating_sub(1)).unwrap_or_default().trim_start_matches(' ')
        {
            typed if typed.starts_with('\t') => "; indent with spaces, not tabs",
            typed if typed.starts_with("```") => "; delete the Markdown fence",
            _ if text.contains('\u{a0}') => "; the file holds no-break spaces, so retype those as plain ones",
            _ => "",
        };
        format!("is not valid YAML at line {line}: {}{hint}", error.info())
    };
    let mut loader = YamlLoader::<MarkedYaml>::default();
    // Parsing scalars early would lose their tags.
    loader.early_parse(false);
    let mut depth = 0;
    for parsed in Parser::new_from_str(text) {
        let (event, span) = parsed.map_err(|error| invalid(&error))?;
        match event {
            Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            _ => {}
        }
        if depth > DEEPEST {
            return Err(format!("is nested more than {DEEPEST} levels deep at line {}", span.start.line()));
        }
        loader.on_event(event, span);
    }
    if let Some(error) = loader.error() {
        return Err(invalid(error));
    }
    let mut documents = loader.into_documents().into_iter().filter(|document| !to_json(document).is_null());
    match (documents.next(), documents.next()) {
        (_, Some(second)) => {
            Err(format!("holds a second YAML document at line {}", second.span.start.line()))
        }
        (first, None) => Ok(first),
    }
}

/// The value of `key`, if `node` is a map that has it.
pub(super) fn get<'a, 'input>(node: &'a MarkedYaml<'input>, key: &str) -> Option<&'a MarkedYaml<'input>> {
    node.data.as_mapping()?.iter().find(|(name, _)| to_json(name) == key).map(|(_, value)| value)
}

pub(super) fn to_json(node: &MarkedYaml) -> Value {
    match &node.data {
        YamlData::Representation(source, _, Some(tag)) if tag.suffix == "js" => json!({ EXPRESSION: source }),
        YamlData::Representation(source, style, tag) => {
            match Scalar::parse_from_cow_and_metadata(source.clone(), *style, tag.as_ref()) {
                Some(Scalar::Null) => Value::Null,
                Some(Scalar::Boolean(switch)) => switch.into(),
                Some(Scalar::Integer(number)) => number.into(),
                Some(Scalar::FloatingPoint(number)) if number.is_finite() => number.0.into(),
                _ => source.as_ref().into(),
            }
        }
        YamlData::Sequence(items) => items.iter().map(to_json).collect(),
        YamlData::Mapping(entries) => {
            let name = |key: Value| key.as_str().map_or_else(|| key.to_string(), String::from);
            Value::Object(entries.iter().map(|(key, value)| (name(to_json(key)), to_json(value))).collect())
        }
        YamlData::Tagged(_, inner) => to_json(inner),
        _ => Value::Null,
    }
}

/// Whether `value` is a `!!js` expression.
pub(super) fn is_expression(value: &Value) -> bool {
    value.get(EXPRESSION).is_some()
}

/// Whether `value` is, or holds, a `!!js` expression.
pub(super) fn is_computed(value: &Value) -> bool {
    match value {
        Value::Object(entries) => entries.contains_key(EXPRESSION) || entries.values().any(is_computed),
        Value::Array(items) => items.iter().any(is_computed),
        _ => false,
    }
}

/// Takes the `!!js` expressions out of a config block, and returns the keys that they stood for.
pub(super) fn remove_computed(block: &mut Value) -> Vec<String> {
    if is_expression(block) {
        *block = Value::Null;
        return vec!["config".into()];
    }
    let Some(entries) = block.as_object_mut() else { return Vec::new() };
    let keys = entries.iter().filter(|(_, value)| is_computed(value)).map(|(key, _)| key.clone()).collect();
    entries.retain(|_, value| !is_computed(value));
    keys
}
