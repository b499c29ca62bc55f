//! What `--demo` uses in place of a model. You type a tool call, and it makes that call.
//! So you can try any tool, in the real loop, before you have a model.

use miniagent::{Message, Model, OnText, Reply, Request, Result, Role, ToolCall, json};

pub struct StandIn;

impl Model for StandIn {
    fn chat(&self, request: &Request, _on_text: OnText) -> Result<Reply> {
        let last = request.messages.last().ok_or("the request has no messages")?;
        if last.role == Role::Tool {
            return Ok(say(&format!("The tool said: {}", last.content)));
        }

        // The first word names the tool, and the rest is its arguments.
        let task = last.content.trim();
        let (name, arguments) = task.split_once(' ').unwrap_or((task, "{}"));
        if !request.tools.iter().any(|tool| tool["name"] == name) {
            return Ok(say(&help(request)));
        }

        let mut call = ToolCall::new(name, json!({}));
        call.function.arguments = arguments.to_string();
        let mut reply = say("");
        reply.message.tool_calls.push(call);
        Ok(reply)
    }
}

fn say(text: &str) -> Reply {
    Reply::new(Message::new(Role::Assistant, text))
}

/// Shows what a model would be told: the system prompt, and each tool with its arguments.
fn help(request: &Request) -> String {
    let mut text = format!("My instructions say: {}\n", request.messages[0].content);
    text += "But I am not a model. Type a tool's name, then its arguments as JSON:";
    for tool in &request.tools {
        let mut arguments = json!({});
        if let Some(properties) = tool["parameters"]["properties"].as_object() {
            for name in properties.keys() {
                arguments[name] = json!("…");
            }
        }
        text += &format!("\n  {} {arguments}", tool["name"].as_str().unwrap_or_default());
    }
    text
}
