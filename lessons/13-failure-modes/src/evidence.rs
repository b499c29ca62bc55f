//! What the critic is shown.

use miniagent::{Message, Value, executor::clip, json};

/// How much of the conversation before this task the critic sees. An answer may rely on it.
const EARLIER_MESSAGES: usize = 10;

/// `start` is where this task begins in `messages`.
/// The calls and results come from memory, where the loop put them. The model cannot fake those.
pub(crate) fn evidence(messages: &[Message], start: usize, task: &str, answer: &str) -> Value {
    let (before, this_task) = messages.split_at(start.min(messages.len()));

    let mut earlier = Vec::new();
    for message in &before[before.len().saturating_sub(EARLIER_MESSAGES)..] {
        earlier.push(json!({"role": message.role, "text": clip(&message.content, 1000)}));
    }

    let mut record = Vec::new();
    for (place, message) in this_task.iter().enumerate() {
        // Each call's result follows its reply, in the same order.
        for (call, result) in message.tool_calls.iter().zip(&this_task[place + 1..]) {
            record.push(json!({"call": clip(&call.summary(), 8000), "result": result.content}));
        }
    }

    json!({"earlier_messages": earlier, "task": task, "tool_calls": record, "answer": answer})
}
