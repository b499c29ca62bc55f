//! From a server's JSON to a [`Reply`]. Servers differ in small ways, so we read it loosely.

use crate::{Reply, Result, Value, json};

/// Indexing a [`Value`] gives `null` for whatever is missing, so no shape of JSON can panic here.
pub fn decode(text: &str) -> Result<Reply> {
    let body: Value = serde_json::from_str(text).map_err(|_| "the response is not JSON")?;
    let choice = &body["choices"][0];
    let mut message = choice["message"].clone();
    // An error can come with status 200, in place of a reply or beside half of one.
    if !message.is_object() || !body["error"].is_null() || !choice["error"].is_null() {
        return Err("the response holds no reply".into());
    }
    // We mend the fields that we know, and leave the rest to travel back to the server.
    message["role"] = json!("assistant");
    message["content"] = json!(strip_thinking(&text_of(&message["content"])));
    let calls = message["tool_calls"].as_array_mut().into_iter().flatten();
    for call in calls.filter(|call| call["function"].is_object()) {
        call["type"] = json!("function");
        // Arguments should be JSON in a string. Some servers send an object, or nothing for none.
        let arguments = &mut call["function"]["arguments"];
        let text = arguments.as_str().map_or(arguments.to_string(), String::from);
        *arguments = json!(if text.is_empty() || text == "null" { "{}" } else { &text });
    }
    let usage = serde_json::from_value(body["usage"].clone()).ok();
    let cut_short = choice["finish_reason"] == "length";
    Ok(Reply { message: serde_json::from_value(message)?, usage, cut_short })
}

/// Content is a string, null, or a list of parts.
pub fn text_of(content: &Value) -> String {
    let parts = content.as_array().into_iter().flatten().map(|part| &part["text"]);
    parts.chain([content]).filter_map(Value::as_str).collect()
}

/// Some models think aloud first: `<think>…</think>answer`. The opener may be missing, and
/// without the closer the model never reached its answer.
pub fn strip_thinking(text: &str) -> &str {
    let answer = text.rsplit("</think>").next().unwrap_or_default().trim();
    if answer.starts_with("<think>") { "" } else { answer }
}
