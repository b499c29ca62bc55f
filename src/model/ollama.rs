//! Ollama's own API, `/api/chat`. Ollama also has an OpenAI-style one, but there it drops
//! messages without a word when the context is full, even the question.
//!
//! The two APIs are much alike, so we only translate the JSON.

use crate::{Value, json};

/// From an OpenAI-style body to Ollama's.
pub fn body(openai: &Value, context_tokens: u32) -> Value {
    // `truncate` would drop old messages from a long request, and `shift` would drop
    // them during a long reply. With both off, a full context is an error that we can see.
    let mut body = json!({"stream": false, "truncate": false, "shift": false});
    body["messages"] = json!(messages(&openai["messages"]));

    // The user may have written Ollama's own `options` in LLM_EXTRA_BODY.
    let mut options = json!(openai["options"].as_object().cloned().unwrap_or_default());
    options["num_ctx"] = options.get("num_ctx").cloned().unwrap_or(json!(context_tokens));

    // Ollama ignores a sampling field, such as `temperature`, unless it is in `options`.
    for (name, value) in openai.as_object().cloned().unwrap_or_default() {
        match name.as_str() {
            "messages" | "options" | "chat_template_kwargs" => {}
            "model" | "tools" | "think" | "format" | "keep_alive" => body[name] = value,
            "reasoning_effort" if value == "none" => body["think"] = json!(false),
            "reasoning_effort" => body["think"] = value,
            "max_tokens" | "max_completion_tokens" => options["num_predict"] = value,
            "stop" if value.is_string() => options["stop"] = json!([value]),
            _ => options[name] = value,
        }
    }
    body["options"] = options;
    body
}

/// In Ollama's messages, arguments are an object, and a result names its tool.
fn messages(openai: &Value) -> Vec<Value> {
    let mut messages = openai.as_array().cloned().unwrap_or_default();

    // The tools whose results come next, in order.
    let mut waiting = std::collections::VecDeque::new();
    for message in &mut messages {
        if message["role"] == "tool" {
            message["tool_name"] = json!(waiting.pop_front());
        }
        let Some(Value::Array(calls)) = message.get_mut("tool_calls") else { continue };
        for call in calls {
            let text = call["function"]["arguments"].as_str().unwrap_or_default();
            call["function"]["arguments"] = serde_json::from_str(text).unwrap_or(json!({}));
            waiting.push_back(call["function"]["name"].clone());
        }
    }
    messages
}

/// From Ollama's response to an OpenAI-style one.
pub fn response(body: &Value) -> Value {
    let choice = json!({"message": body["message"], "finish_reason": body["done_reason"]});
    let (read, written) = (&body["prompt_eval_count"], &body["eval_count"]);
    json!({"choices": [choice], "usage": {"prompt_tokens": read, "completion_tokens": written}})
}
