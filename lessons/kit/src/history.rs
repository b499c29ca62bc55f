//! The rules of the strictest providers, written apart from the core so that they can judge it.

use miniagent::{Result, Value};
use std::collections::HashSet;

/// Checks a JSON array of messages: every call has its result, and is well formed.
pub fn check_history(messages: &Value) -> Result<()> {
    let messages = messages.as_array().ok_or("`messages` is not an array")?;
    let mut used_ids = HashSet::new();
    let mut unanswered: Vec<&str> = Vec::new();
    for (index, message) in messages.iter().enumerate() {
        let refuse = |why: &str| Err(format!("invalid history: message {index} {why}").into());
        if message["role"] == "tool" {
            let Some(place) = unanswered.iter().position(|id| message["tool_call_id"] == *id)
            else {
                return refuse("is a result without its call");
            };
            unanswered.remove(place);
            continue;
        }
        if !unanswered.is_empty() {
            return refuse("follows a call without its result");
        }
        if let Some(fault) = fault_in(message, index) {
            return refuse(fault);
        }
        for call in message["tool_calls"].as_array().into_iter().flatten() {
            let id = call["id"].as_str().unwrap_or_default();
            if id.is_empty() || !used_ids.insert(id) {
                return refuse("has a call whose id is empty or repeated");
            }
            unanswered.push(id);
        }
    }
    if !unanswered.is_empty() {
        return Err("invalid history: it ends with a call without its result".into());
    }
    if !messages.iter().any(|message| message["role"] == "user") {
        return Err("invalid history: it has no user message".into());
    }
    Ok(())
}

/// The rules for a request, which are more than those for a stored conversation:
/// the user and the model take turns, and every name and schema is one that all accept.
pub fn check_request(messages: &Value, specs: &[Value]) -> Result<()> {
    check_history(messages)?;
    let mut role_before = "system";
    for (index, message) in messages.as_array().into_iter().flatten().enumerate() {
        let refuse = |why: &str| Err(format!("invalid history: message {index} {why}").into());
        let role = message["role"].as_str().unwrap_or_default();
        if let ("user" | "tool", "user") | ("system" | "assistant", "assistant") =
            (role_before, role)
        {
            return refuse(&format!("is {role} after {role_before}, but roles must alternate"));
        }
        role_before = role;

        for call in message["tool_calls"].as_array().into_iter().flatten() {
            if !is_legal_name(&call["function"]["name"]) {
                return refuse("has a call whose name is not 1 to 64 letters, digits, _ or -");
            }
        }
    }

    for spec in specs {
        let (name, schema) = (&spec["name"], &spec["parameters"]);
        if !is_legal_name(name) || schema.get("oneOf").is_some() || !is_legal_schema(schema) {
            return Err(format!("invalid tool: {name} has a name or schema we refuse").into());
        }
    }
    Ok(())
}

fn is_legal_name(name: &Value) -> bool {
    let name = name.as_str().unwrap_or_default();
    let is_legal = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    (1..=64).contains(&name.len()) && name.bytes().all(is_legal)
}

/// OpenAI refuses an array with no `items`, and Ollama refuses `true` as a schema.
fn is_legal_schema(schema: &Value) -> bool {
    if schema.is_boolean() || (schema["type"] == "array" && schema["items"].is_null()) {
        return false;
    }
    let properties = schema["properties"].as_object().into_iter().flat_map(|all| all.values());
    properties.chain(schema.get("items")).all(is_legal_schema)
}

/// What is wrong with one message, taken by itself.
fn fault_in(message: &Value, index: usize) -> Option<&'static str> {
    let no_text = message["content"].is_null() || message["content"] == "";
    match message["tool_calls"].as_array() {
        _ if message["role"] == "system" && index > 0 => Some("is a system message, but not first"),
        None if message["role"] == "assistant" && no_text => Some("is an empty reply"),
        Some(calls) if calls.is_empty() => Some("has an empty list of calls"),
        Some(calls) if !calls.iter().all(well_formed) => Some("has a malformed call"),
        _ => None,
    }
}

fn well_formed(call: &Value) -> bool {
    let arguments = call["function"]["arguments"].as_str().unwrap_or_default();
    let object = serde_json::from_str(arguments).is_ok_and(|json: Value| json.is_object());
    object && call["type"] == "function"
}
