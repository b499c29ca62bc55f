//! What a run got done. We read it from the messages, as there is no budget left to ask the model.

use miniagent::{Message, Role, executor::clip};

/// A line for each call since the user last spoke, with its result.
pub(crate) fn done_so_far(messages: &[Message]) -> String {
    let question = messages.iter().rposition(|message| message.role == Role::User);
    let turn = &messages[question.unwrap_or(0)..];
    let calls = turn.iter().flat_map(|message| &message.tool_calls);
    let results = turn.iter().filter(|message| message.role == Role::Tool);
    let mut lines = String::new();
    for (call, result) in calls.zip(results) {
        let line = format!("{} -> {}", clip(&call.summary(), 120), clip(&result.content, 80));
        lines += &format!("\n- {}", line.trim().replace('\n', " ⏎ "));
    }
    format!("Done so far:{}", if lines.is_empty() { " no tool calls" } else { &lines })
}
