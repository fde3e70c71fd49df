//! Reads one value as a person may have typed it, against that key's schema.

use serde_json::{Map, Value, json};

use crate::language::Language;

/// The value in its clean form, or `None` if it is not one that `schema` allows.
pub(super) fn coerce(schema: &Value, value: &Value) -> Option<Value> {
    if let Some(choices) = schema["enum"].as_array() {
        let choice = Value::from(word(value)?);
        return choices.contains(&choice).then_some(choice);
    }
    match schema["type"].as_str()? {
        "boolean" => value.as_bool().or_else(|| switch(&word(value)?)).map(Value::from),
        // `1.000` is 1 to some and 1000 to others.
        "integer" | "number" if large_number(schema, value).is_some() => None,
        "integer" => within(schema, value).filter(|n| n.fract() == 0.0).map(|n| json!(n as u64)),
        "number" => within(schema, value).map(Value::from),
        "string" => name(value),
        "array" => names(value),
        _ => {
            let lists = value.as_object()?.iter().map(|(tool, list)| Some((tool.clone(), names(list)?)));
            lists.collect::<Option<Map<_, _>>>().map(Value::Object)
        }
    }
}

/// What `schema` allows, to finish the sentence "it must be ...".
pub(super) fn allowed(schema: &Value, language: Language) -> String {
    if let Some(choices) = schema["enum"].as_array() {
        let choices: Vec<_> = choices.iter().filter_map(Value::as_str).collect();
        return language
            .pick(format!("one of {}", choices.join(", ")), format!("以下之一：{}", choices.join("、")));
    }
    let least = &schema["minimum"];
    let range = |noun, chinese| match schema.get("maximum") {
        Some(most) => language.pick(
            format!("{noun} from {least} to {most}"),
            format!("介于 {least} 和 {most} 之间的{chinese}"),
        ),
        None => language.pick(format!("{noun}, {least} or more"), format!("不小于 {least} 的{chinese}")),
    };
    let words = |english: &str, chinese: &str| language.pick(english, chinese).to_owned();
    match schema["type"].as_str() {
        Some("boolean") => words("true or false", "布尔值 true 或 false"),
        Some("integer") => range("a whole number", "整数"),
        Some("number") => range("a number", "数字"),
        Some("string") => words("a name without spaces", "不含空格的名称"),
        Some("array") => {
            words("a list of tool names, such as [bash, \"mcp_*\"]", "工具名的列表，例如 [bash, \"mcp_*\"]")
        }
        _ => words(
            "a map from tool names to lists of argument names, such as {my_tool: [comment]}",
            "工具名到参数名列表的映射，例如 {my_tool: [comment]}",
        ),
    }
}

/// What was probably meant by a value that `schema` refuses.
pub(super) fn hint(schema: &Value, value: &Value, language: Language) -> Option<String> {
    if let Some(choices) = schema["enum"].as_array() {
        return nearest(&word(value)?, choices.iter().filter_map(Value::as_str))
            .map(|meant| did_you_mean(meant, language));
    }
    if let Some(meant) = large_number(schema, value) {
        return Some(did_you_mean(meant, language));
    }
    if schema["type"] == "integer" && schema.get("maximum").is_none() {
        let limit = maximum(schema);
        return (number(value)? > limit)
            .then(|| language.pick(format!("The largest is {limit}."), format!("最大为 {limit}。")));
    }
    let typed = value.as_str().map_or_else(|| value.to_string(), |text| text.replace(',', "."));
    let percent = number(&typed.trim_end_matches(['%', ' ']).into())?;
    let readings = [percent, percent / 100.0];
    let meant = readings.into_iter().find(|n| within(schema, &json!(n)).is_some())?;
    (schema["type"] == "number").then(|| did_you_mean(meant, language))
}

pub(super) fn did_you_mean(meant: impl std::fmt::Display, language: Language) -> String {
    language.pick(format!("Did you mean {meant}?"), format!("是不是想写 {meant}？"))
}

/// The candidate that `typed` most likely misspells, if any is close.
pub(super) fn nearest<'a>(typed: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.chars().take(64).flat_map(char::to_lowercase).collect();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase());
    let (score, name) = candidates.map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score >= 0.5).then_some(name)
}

fn word(value: &Value) -> Option<String> {
    value.as_str().map(|text| text.trim().to_lowercase())
}

/// YAML 1.2 leaves these words as strings, though people still write them for booleans.
fn switch(word: &str) -> Option<bool> {
    match word {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|n| n.is_finite())
}

/// The large number that text such as `500k` or `1.000` may stand for, if `schema` allows that.
fn large_number(schema: &Value, value: &Value) -> Option<f64> {
    const UNITS: [(&[char], f64); 4] = [(&['k', '千'], 1e3), (&['万'], 1e4), (&['m'], 1e6), (&['亿'], 1e8)];
    let text = word(value)?;
    let scaled =
        |(unit, size): (&[char], f64)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * size);
    let groups: Vec<_> = text.split(['.', ',', ' ', '_']).collect();
    let is_grouped =
        groups.len() > 1 && !text.starts_with(['0', '.']) && groups[1..].iter().all(|group| group.len() == 3);
    // Beside minutes, an m is no million.
    let with_unit = UNITS.into_iter().find_map(scaled).filter(|_| schema["type"] == "integer");
    let large = with_unit.or_else(|| groups.concat().parse().ok().filter(|_| is_grouped))?;
    within(schema, &json!(large.round()))
}

fn maximum(schema: &Value) -> f64 {
    const LARGEST_EXACT_IN_JAVASCRIPT: f64 = 9_007_199_254_740_991.0;
    let of_type = if schema["format"] == "uint32" { u32::MAX.into() } else { LARGEST_EXACT_IN_JAVASCRIPT };
    schema["maximum"].as_f64().unwrap_or(of_type)
}

fn within(schema: &Value, value: &Value) -> Option<f64> {
    let allowed = schema["minimum"].as_f64()?..=maximum(schema);
    number(value).filter(|n| allowed.contains(n))
}

/// The id of a model or an effort, which goes to the provider as it is.
fn name(value: &Value) -> Option<Value> {
    const LONGEST: usize = 200;
    let name = value.as_str()?.trim();
    let is_name =
        (1..=LONGEST).contains(&name.len()) && !name.contains(|c: char| c.is_whitespace() || c.is_control());
    is_name.then(|| name.into())
}

/// A list of names, also when written as one string: no tool name holds a comma or a blank.
/// An item that spells a call, as `bash: make` or `read file_path=a` does, stays whole.
fn names(value: &Value) -> Option<Value> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let texts: Vec<&str> =
        items.iter().filter(|item| !item.is_null()).map(Value::as_str).collect::<Option<_>>()?;
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | '，');
    let split = |text: &str| -> Vec<String> {
        let words: Vec<_> = text.split_whitespace().collect();
        match words[..] {
            [tool, first, ..] if tool.ends_with(':') || first.contains('=') => vec![words.join(" ")],
            _ => text.split(is_separator).filter(|name| !name.is_empty()).map(Into::into).collect(),
        }
    };
    Some(texts.into_iter().flat_map(split).collect())
}
