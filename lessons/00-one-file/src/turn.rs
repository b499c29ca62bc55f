//! What the stand-in can see in a request, and the replies that it can make.

use crate::{items, text};
use serde_json::{Value, json};

pub struct Turn<'a> {
    /// The whole conversation.
    pub messages: &'a [Value],
    /// The last thing that the user said.
    pub question: &'a str,
    /// What the tools have returned since that question.
    pub results: Vec<ToolResult<'a>>,
    tools: &'a [Value],
}

pub struct ToolResult<'a> {
    pub arguments: Value,
    pub text: &'a str,
}

impl ToolResult<'_> {
    pub fn failed(&self) -> bool {
        self.text.to_lowercase().starts_with("error")
    }
}

impl Turn<'_> {
    pub fn of(request: &Value) -> Turn<'_> {
        let messages = items(&request["messages"]);
        let start = messages.iter().rposition(|message| message["role"] == "user").unwrap_or(0);
        let question = text(&messages[start]["content"]).trim();
        let results = results(&messages[start..]);
        Turn { messages, question, results, tools: items(&request["tools"]) }
    }

    /// Whether the request offers this tool, with these arguments.
    pub fn offers(&self, name: &str, arguments: &[&str]) -> bool {
        self.tools.iter().any(|tool| {
            let properties = &tool["function"]["parameters"]["properties"];
            let has_all = arguments.iter().all(|argument| properties[argument].is_object());
            tool["function"]["name"] == name && has_all
        })
    }

    pub fn call(&self, name: &str, arguments: Value) -> Value {
        self.calls(name, &[arguments.to_string()])
    }

    /// A reply that calls one tool, once for each of `arguments`.
    pub fn calls(&self, name: &str, arguments: &[String]) -> Value {
        // Old calls may have been forgotten, so a count of the calls could repeat an id.
        let mut number = self.messages.iter().filter_map(call_number).max().unwrap_or(0);

        let mut calls = Vec::new();
        for arguments in arguments {
            number += 1;
            calls.push(json!({
                "id": format!("call_{number}"),
                "type": "function",
                "function": {"name": name, "arguments": arguments}
            }));
        }
        json!({"role": "assistant", "content": null, "tool_calls": calls})
    }
}

pub fn say(words: &str) -> Value {
    json!({"role": "assistant", "content": words})
}

fn call_number(result: &Value) -> Option<usize> {
    text(&result["tool_call_id"]).strip_prefix("call_")?.parse().ok()
}

fn results(turn: &[Value]) -> Vec<ToolResult<'_>> {
    let mut results = Vec::new();
    for call in turn.iter().flat_map(|message| items(&message["tool_calls"])) {
        let arguments = text(&call["function"]["arguments"]);
        let arguments = serde_json::from_str(arguments).unwrap_or_default();

        if let Some(result) = turn.iter().find(|message| message["tool_call_id"] == call["id"]) {
            results.push(ToolResult { arguments, text: text(&result["content"]).trim() });
        }
    }
    results
}
