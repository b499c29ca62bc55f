//! Finds the tool calls in the text that the model wrote.

use serde_json::{Deserializer, Value};

pub const OPEN: &str = "<tool_call>";
const CLOSE: &str = "</tool_call>";

pub struct Call {
    pub name: String,
    /// JSON, unless the model made a mistake.
    pub arguments: String,
}

/// Returns the calls, and all the text that is not part of one.
pub fn split(text: &str) -> (String, Vec<Call>) {
    let (mut content, mut calls) = (String::new(), Vec::new());
    let mut rest = text;
    while let Some((before, inside)) = rest.split_once(OPEN) {
        content += before;
        rest = inside;
        match whole_call(inside).or_else(|| broken_call(inside)) {
            Some((call, after)) => {
                calls.push(call);
                rest = after;
            }
            None => content += OPEN,
        }
    }
    content += rest;

    if !calls.is_empty() {
        content.truncate(content.trim_end().len());
    }
    (content, calls)
}

/// The JSON decides where a call ends, because an argument can hold the closing tag as text.
fn whole_call(text: &str) -> Option<(Call, &str)> {
    let mut values = Deserializer::from_str(text).into_iter::<Value>();
    let call = values.next()?.ok()?;
    let after = text[values.byte_offset()..].trim_start();
    let after = if after.is_empty() { after } else { after.strip_prefix(CLOSE)? };

    let arguments = match &call["arguments"] {
        Value::Null => "{}".to_string(),
        Value::String(json) => json.clone(),
        object => object.to_string(),
    };
    Some((Call { name: call["name"].as_str()?.to_string(), arguments }, after))
}

/// A call with a name and broken arguments is still a call. The agent can then tell the model
/// what is wrong. As text, it would pass for the final answer.
fn broken_call(text: &str) -> Option<(Call, &str)> {
    let (inside, after) = text.split_once(CLOSE)?;
    let (name, rest) = inside.trim().strip_prefix(r#"{"name": ""#)?.split_once('"')?;
    let arguments = rest.strip_prefix(r#", "arguments": "#)?;
    let arguments = arguments.strip_suffix('}').unwrap_or(arguments);
    Some((Call { name: name.to_string(), arguments: arguments.to_string() }, after))
}
