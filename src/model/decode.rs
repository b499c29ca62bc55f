//! From a server's JSON to a [`Reply`]. The JSON looks like this:
//!
//! ```text
//! {"choices": [{"message": {"role": "assistant", "content": "Hello"},
//!               "finish_reason": "stop"}],
//!  "usage": {"prompt_tokens": 9, "completion_tokens": 2}}
//! ```

use super::ollama;
use crate::{Message, Reply, Result, Value, json};

/// Reads the text of a server's response.
pub fn decode(text: &str) -> Result<Reply> {
    // `or(Err(…))` puts our own words in place of the library's error.
    let mut body: Value = serde_json::from_str(text).or(Err("the response is not JSON"))?;

    // Indexing a `Value` gives `null` for whatever is missing. It never crashes.
    // Only Ollama's own API says `done`.
    if body["done"] == true {
        body = ollama::response(&body);
    }
    let choice = &body["choices"][0];

    // An error can come in place of a reply, or beside half of one.
    let has_error = !body["error"].is_null() || !choice["error"].is_null();
    if has_error || !choice["message"].is_object() {
        return Err("the response holds no reply".into());
    }

    let mut reply = Reply::new(read_message(choice["message"].clone())?);
    let reason = &choice["finish_reason"];
    reply.cut_short = reason == "length" || reason == "content_filter";

    // `ok()` turns an error into `None`: a reply without usage is still a reply.
    reply.usage = serde_json::from_value(body["usage"].clone()).ok();
    Ok(reply)
}

/// Some fields may come in several shapes, and [`Message`] takes one of them.
/// The fields that we do not know are kept, because some servers need them back.
fn read_message(mut message: Value) -> Result<Message> {
    // A model that declines may explain in `refusal`, and leave `content` empty.
    message["content"] = json!(text_of(&message["content"]) + &text_of(&message["refusal"]));
    message["role"] = json!("assistant");

    // With no list of calls, this loops over an empty one.
    for call in message["tool_calls"].as_array_mut().unwrap_or(&mut Vec::new()) {
        // Writing into anything but an object would crash, so we check the shape first.
        call["function"]["name"].as_str().ok_or("a tool call has no name")?;
        call["type"] = json!("function");

        // Arguments may be JSON in a string, or an object, or nothing at all.
        call["function"]["arguments"] = match &call["function"]["arguments"] {
            nothing if nothing.is_null() || nothing == "" => json!("{}"),
            Value::String(text) => json!(text),
            object => json!(object.to_string()),
        };
    }
    Ok(serde_json::from_value(message)?)
}

/// Content is a string, `null`, or a list of parts.
pub fn text_of(content: &Value) -> String {
    match content {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        _ => content.as_str().unwrap_or_default().to_string(),
    }
}
