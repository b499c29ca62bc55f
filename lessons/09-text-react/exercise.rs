//! Lesson 9: turn a model's text into a call. Check it with `cargo lesson check 9`.
#![allow(unused_imports)] // only until you use them

use miniagent::{Message, Result, Role, ToolCall, Value};

/// Reads a reply line by line. The first line that starts with one of these labels decides:
///
/// - `Action:` has a tool's name, and the next line is `Action Input:` with a JSON object.
///   Return an assistant's message with that one call: see `ToolCall::new`.
/// - `Final Answer:` has the answer. Return an assistant's message with that text.
/// - `Observation:` is an error, because only a tool can know its result.
///
/// Anything else that goes wrong is an error too. Here labels are plain, and an answer is one line.
pub fn parse(reply: &str) -> Result<Message> {
    // TODO: this takes the whole text as the answer, so no tool ever runs.
    Ok(Message::new(Role::Assistant, reply))
}

#[cfg(test)]
mod checks;
