//! The exercise's question, and a scripted model that behaves like the one in its trace.

use lesson_kit::{call, say};
use miniagent::{Reply, Request, Result, Role, json};

pub const QUESTION: &str = "How many tins of Earl Grey do we have?";

/// It spells the tea as the user did, until it is shown another spelling. It believes any number.
pub fn model(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("there are no messages")?;
    let result = &last.content;
    if last.role == Role::Tool && result.contains(|letter: char| letter.is_ascii_digit()) {
        return Ok(say(&format!("Earl Grey: {result}.")));
    }

    let was_shown = json!([request.messages, request.tools]).to_string().contains("earl-grey");
    if was_shown {
        Ok(call("stock", json!({"tea": "earl-grey"})))
    } else if last.role == Role::User {
        Ok(call("stock", json!({"tea": "Earl Grey"})))
    } else {
        Ok(say("I could not find out."))
    }
}
