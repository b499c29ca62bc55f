//! What is wrong with a request, in plain words.
//! Strict providers refuse the same requests, with less explanation.

use crate::{items, text};
use lesson_kit::Received;
use serde_json::Value;

pub const PATH: &str = "/v1/chat/completions";
pub const KEY: &str = "no-key-is-needed";

/// The stand-in's context. A real model counts in tokens, and holds more.
const CONTEXT_BYTES: usize = 20_000;

const TOOL_SHAPE: &str = r#"{"type": "function", "function": {"name": …, "parameters": …}}"#;

pub fn check(received: &Received) -> Result<(), String> {
    check_http(received)?;

    let body: Value = match serde_json::from_str(&received.body) {
        Ok(body) => body,
        Err(error) => return Err(format!("the body is not JSON ({error}). Send body.to_string()")),
    };
    if !body.is_object() {
        return Err(r#"the body must be an object: {"model": …, "messages": […]}"#.into());
    }
    if text(&body["model"]).is_empty() {
        return Err("the body has no `model`. Its value is in the variable LLM_MODEL".into());
    }

    check_messages(&body["messages"])?;
    if let Some(tools) = body.get("tools") {
        check_tools(tools)?;
    }

    if received.body.len() > CONTEXT_BYTES {
        let problem = format!("the request is over the model's context of {CONTEXT_BYTES} bytes");
        return Err(format!("{problem}. Send less"));
    }
    Ok(())
}

fn check_http(received: &Received) -> Result<(), String> {
    let header = |name| received.headers.get(name).cloned().unwrap_or_default();

    if received.method != "POST" {
        return Err(format!("this is a {} request. Use ureq::post", received.method));
    }
    if received.path != PATH {
        return Err(format!("nothing is at {}. LLM_URL is the whole address", received.path));
    }
    if header("authorization") != format!("Bearer {KEY}") {
        let value = "the word Bearer, a space, and the value of LLM_API_KEY";
        return Err(format!("the header Authorization must be {value}"));
    }
    if !header("content-type").to_lowercase().starts_with("application/json") {
        return Err("the header Content-Type must be application/json".into());
    }
    Ok(())
}

fn check_messages(messages: &Value) -> Result<(), String> {
    let messages = items(messages);
    let Some(last) = messages.last() else {
        return Err("`messages` must be a list, with at least one message in it".into());
    };

    // The ids of the calls that have no result yet.
    let mut waiting = Vec::new();
    for (index, message) in messages.iter().enumerate() {
        if let Err(fault) = check_message(message, index, &mut waiting) {
            return Err(format!("messages[{index}] {fault}"));
        }
    }

    if let Some(id) = waiting.first() {
        return Err(format!("the call {id} has no result. Add one `tool` message for each call"));
    }
    if !messages.iter().any(|message| message["role"] == "user") {
        return Err("no message has the role `user`. Add the question".into());
    }
    if last["role"] == "assistant" {
        return Err("the last message is the model's own answer. Ask no more after that".into());
    }
    Ok(())
}

fn check_message<'a>(
    message: &'a Value,
    index: usize,
    waiting: &mut Vec<&'a str>,
) -> Result<(), String> {
    let role = text(&message["role"]);
    let calls = items(&message["tool_calls"]);

    if !["system", "user", "assistant", "tool"].contains(&role) {
        return Err("needs a `role`: system, user, assistant or tool".into());
    }
    if role == "system" && index > 0 {
        return Err("is a system message. Send only one, and send it first".into());
    }
    if !message["content"].is_string() && calls.is_empty() {
        return Err("needs a `content` that is text. Add a reply to the list as it came".into());
    }
    if role == "tool" {
        return check_result(message, waiting);
    }
    if let Some(id) = waiting.first() {
        return Err(format!("comes before the result of {id}. Each call needs a `tool` message"));
    }

    for call in calls {
        let arguments = serde_json::from_str(text(&call["function"]["arguments"]));
        if !arguments.is_ok_and(|arguments: Value| arguments.is_object()) {
            return Err("has a call whose `arguments` is not a JSON object inside a string".into());
        }
        waiting.push(text(&call["id"]));
    }
    Ok(())
}

fn check_result(message: &Value, waiting: &mut Vec<&str>) -> Result<(), String> {
    if waiting.is_empty() {
        let advice = "Add the model's reply to the list once, and then its results";
        return Err(format!("is a result, but no call is waiting for one. {advice}"));
    }

    let id = text(&message["tool_call_id"]);
    let Some(place) = waiting.iter().position(|waiting| *waiting == id) else {
        let got = &message["tool_call_id"];
        return Err(format!("has {got} as its `tool_call_id`. Use the call's `id`: {waiting:?}"));
    };
    waiting.remove(place);
    Ok(())
}

fn check_tools(tools: &Value) -> Result<(), String> {
    if items(tools).is_empty() {
        return Err("`tools` must be a list, with at least one tool in it".into());
    }

    for (index, tool) in items(tools).iter().enumerate() {
        let function = &tool["function"];
        if tool["type"] != "function" || text(&function["name"]).is_empty() {
            return Err(format!("tools[{index}] must have the shape {TOOL_SHAPE}"));
        }
        let parameters = &function["parameters"];
        if parameters["type"] != "object" || !parameters["properties"].is_object() {
            let shape = r#"{"type": "object", "properties": {…}}"#;
            return Err(format!("the `parameters` of tools[{index}] must be {shape}"));
        }
    }
    Ok(())
}
