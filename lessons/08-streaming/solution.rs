//! Lesson 8's solution.

use miniagent::{ToolCall, Value, json};

/// A new `index` begins a call, and every fragment adds to the arguments of its own call.
pub fn join_calls(fragments: &[Value]) -> Vec<ToolCall> {
    let mut calls: Vec<ToolCall> = Vec::new();

    for fragment in fragments {
        let index = fragment["index"].as_u64().unwrap_or(0) as usize;
        let function = &fragment["function"];

        if index == calls.len() {
            let mut call = ToolCall::new(function["name"].as_str().unwrap_or(""), json!({}));
            call.id = fragment["id"].as_str().unwrap_or("").to_string();
            call.function.arguments.clear();
            calls.push(call);
        }

        // A piece is not JSON by itself, so we join text and parse nothing.
        if let Some(call) = calls.get_mut(index) {
            call.function.arguments += function["arguments"].as_str().unwrap_or("");
        }
    }
    calls
}

#[cfg(test)]
mod checks;
