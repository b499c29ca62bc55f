//! Lesson 8: join a stream's fragments into calls. Check it with `cargo lesson check 8`.
#![allow(unused_imports, unused_variables)] // only until you use them

use miniagent::{ToolCall, Value, json};

/// `fragments` are the items of every delta's `tool_calls`, in the order that they arrived:
///
/// ```text
/// {"index": 0, "id": "a", "function": {"name": "calculator", "arguments": "{\"expr"}}
/// {"index": 0, "function": {"arguments": "ession\": \"6*7\"}"}}
/// ```
///
/// `index` says which call a fragment belongs to. Calls begin in the order 0, 1, 2…, but their
/// later fragments can be mixed. Only a call's first fragment has its `id` and `name`. Any fragment
/// may have a piece of its `arguments`.
///
/// `ToolCall::new(name, json!({}))` makes a call, whose `id` and `function.arguments` you can set.
pub fn join_calls(fragments: &[Value]) -> Vec<ToolCall> {
    // TODO: this loses every call.
    Vec::new()
}

#[cfg(test)]
mod checks;
