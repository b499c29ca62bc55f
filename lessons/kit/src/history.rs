//! The rules of the strictest providers, written apart from the core so that they can judge it.

use miniagent::{Result, Value};
use std::collections::HashSet;

/// Checks a JSON array of messages, as it would go over the wire.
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
