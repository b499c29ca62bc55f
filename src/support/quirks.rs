//! The small ways in which servers differ from the standard.

use crate::{Message, Result, Value, json};
use serde::{Deserialize, Deserializer};

/// Prepares a body for any server.
pub fn repair_request(body: &mut Value) {
    // A `null` in LLM_EXTRA_BODY means "do not send this field".
    if let Some(fields) = body.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    for tool in items(body, "tools") {
        escape_name(tool);
    }
    for message in items(body, "messages") {
        // These fields are our own notes. A strict server would refuse them.
        if let Some(fields) = message.as_object_mut() {
            fields.retain(|name, _| !name.starts_with("miniagent_"));
        }
        items(message, "tool_calls").iter_mut().for_each(escape_name);
    }
}

/// DashScope refuses a tool named `search`. So that name travels as `search_`,
/// and a real `search_` as `search__`. [`unescape_name`] undoes it.
fn escape_name(tool_or_call: &mut Value) {
    let name = tool_or_call["function"]["name"].as_str().unwrap_or_default();
    if name.trim_end_matches('_') == "search" {
        tool_or_call["function"]["name"] = json!(format!("{name}_"));
    }
}

pub fn unescape_name(name: &str) -> &str {
    match name.strip_suffix('_') {
        Some(shorter) if name.trim_end_matches('_') == "search" => shorter,
        _ => name,
    }
}

/// The list in a field, or no items if the field is anything else.
fn items<'a>(object: &'a mut Value, field: &str) -> &'a mut [Value] {
    match object.get_mut(field) {
        Some(Value::Array(items)) => items,
        _ => &mut [],
    }
}

/// Repairs the fields that we know. The rest must travel back as they came.
pub fn repair_reply(message: &Value) -> Value {
    let mut message = message.clone();
    message["role"] = json!("assistant");

    // A model that declines may explain in `refusal`, and leave `content` empty.
    let mut text = text_of(&message["content"]);
    if text.trim().is_empty() {
        text = text_of(&message["refusal"]);
    }
    message["content"] = json!(text);

    for call in items(&mut message, "tool_calls") {
        if let Some(name) = call["function"]["name"].as_str() {
            call["function"]["name"] = json!(unescape_name(name));
            call["function"]["arguments"] = json!(as_json_text(&call["function"]["arguments"]));
            call["type"] = json!("function");
        }
    }
    message
}

/// Arguments should be JSON in a string. Some servers send an object, or nothing.
pub fn as_json_text(arguments: &Value) -> String {
    let text = arguments.as_str().map_or(arguments.to_string(), String::from);
    if text.is_empty() || text == "null" { "{}".to_string() } else { text }
}

/// Content is a string, `null`, or a list of parts.
pub fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        _ => String::new(),
    }
}

/// Servers write `null` where they mean "no text" or "no calls".
pub fn null_as_empty<'a, D: Deserializer<'a>, T: Deserialize<'a> + Default>(
    json: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(json)?.unwrap_or_default())
}

/// Broken JSON in the history fails every later request. The call's result says
/// what was wrong, so nothing is lost with it.
pub fn without_broken_arguments(message: &Message) -> Message {
    let mut message = message.clone();
    for call in &mut message.tool_calls {
        if call.arguments().is_err() {
            call.function.arguments = "{}".to_string();
        }
    }
    message
}
