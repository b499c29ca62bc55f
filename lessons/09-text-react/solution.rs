//! Lesson 9's solution.

use miniagent::{Message, Result, Role, ToolCall, Value};

/// The first `Action:`, `Final Answer:` or `Observation:` decides.
pub fn parse(reply: &str) -> Result<Message> {
    let lines: Vec<&str> = reply.lines().collect();

    for (index, line) in lines.iter().enumerate() {
        if let Some(name) = line.strip_prefix("Action:") {
            let next_line = lines.get(index + 1).unwrap_or(&"");
            return action(name.trim(), next_line);
        }
        if let Some(answer) = line.strip_prefix("Final Answer:") {
            return Ok(Message::new(Role::Assistant, answer.trim()));
        }
        if line.starts_with("Observation:") {
            return Err("only a tool may write an Observation".into());
        }
    }
    Err("the reply has neither an Action nor a Final Answer".into())
}

fn action(name: &str, next_line: &str) -> Result<Message> {
    let Some(input) = next_line.strip_prefix("Action Input:") else {
        return Err("an Action needs an Action Input on the next line".into());
    };
    let arguments: Value = input.parse()?;

    let mut message = Message::new(Role::Assistant, "");
    message.tool_calls.push(ToolCall::new(name, arguments));
    Ok(message)
}

#[cfg(test)]
mod checks;
