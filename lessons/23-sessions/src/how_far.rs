//! What a run had done when it reached its limit of steps.

use miniagent::{Message, Role, executor::clip};
use std::collections::BTreeMap;

/// How many of the newest calls are shown.
const LAST_CALLS: usize = 3;

/// A few lines for a person: the tools called since the last task was given, and the newest calls.
pub fn how_far(messages: &[Message]) -> String {
    let task = messages.iter().rposition(|message| message.role == Role::User);
    let mut calls = Vec::new();
    for message in &messages[task.unwrap_or(0)..] {
        calls.extend(&message.tool_calls);
    }
    if calls.is_empty() {
        return "No tool has been called so far.".to_string();
    }

    let mut counts = BTreeMap::new();
    for call in &calls {
        *counts.entry(&call.function.name).or_insert(0) += 1;
    }
    let mut tools = Vec::new();
    for (name, count) in counts {
        tools.push(format!("{name} ({count})"));
    }

    let mut text = format!("Calls so far: {}. The newest:", tools.join(", "));
    for call in &calls[calls.len().saturating_sub(LAST_CALLS)..] {
        text += &format!("\n- {}", clip(&call.summary(), 120));
    }
    text
}
