//! Reads a session's stored log, and its messages, in the API's words.

use crate::call_state::add_state;
use crate::journal::Journal;
use lesson_sessions::{SessionId, StoredEvent, StoredMessage, call_json};
use lesson_subagents::is_from_subagents;
use miniagent::{Result, Role, Value, json};

/// The entries that follow the one with the id `after`.
pub fn entries(journal: &Journal, after: i64) -> Result<Vec<Value>> {
    let mut messages = Vec::new();
    let mut entries = Vec::new();
    for row in journal.store.entries(&journal.id, after)? {
        let mut add = |name: &str, data: Value| {
            let time = &row.created_at;
            entries.push(json!({"id": row.seq, "event": name, "data": data, "created_at": time}));
        };
        match row.name.as_str() {
            "delta" => add("delta", json!({"text": row.data["delta"]})),
            "messages" => {
                if messages.is_empty() {
                    messages = journal.store.messages(&journal.id)?;
                }
                let end =
                    |key| messages.partition_point(|one| Some(one.id) <= row.data[key].as_i64());
                for place in end("after")..end("last") {
                    tell_of(&messages[place], &messages[place + 1..], &mut add);
                }
            }
            name => add(name, row.data),
        }
    }
    Ok(entries)
}

/// Adds the entries that a run would have written, for a message that came another way.
fn tell_of(stored: &StoredMessage, later: &[StoredMessage], add: &mut impl FnMut(&str, Value)) {
    let message = &stored.message;
    let text = &message.content;
    let is_last = later.first().is_none_or(|next| next.message.role == Role::User);
    let resumed = is_from_subagents(message);

    match message.role {
        Role::User if message.extra.get("miniagent_from") == Some(&json!("undo")) => {
            let (_heading, report) = text.split_once('\n').unwrap_or_default();
            return add("undone", json!({"message": report}));
        }
        Role::User if resumed && is_last => return add("results", json!({"text": text})),
        Role::User => add("run_started", json!({"message": text, "resumed": resumed})),
        Role::Assistant => add("reply", json!({"text": text})),
        _ => {}
    }
    for call in calls_with_results(stored, later) {
        add("tool_call_started", call.clone());
        add("tool_call_finished", add_state(call));
    }

    if message.role == Role::Assistant && message.tool_calls.is_empty() {
        add("done", json!({"content": text, "stop_reason": "completed"}));
    } else if is_last {
        add("done", json!({"content": "There is no answer yet.", "stop_reason": "stopped"}));
    }
}

/// The store keeps a reply's results straight after it, in the order of its calls.
pub fn calls_with_results(reply: &StoredMessage, later: &[StoredMessage]) -> Vec<Value> {
    let mut calls = Vec::new();
    for (call, result) in reply.message.tool_calls.iter().zip(later) {
        let mut call = call_json(call);
        call["ok"] = json!(result.ok);
        call["result"] = json!(result.message.content);
        calls.push(call);
    }
    calls
}

pub fn background_event(id: &SessionId, mut event: StoredEvent) -> Value {
    if event.name == "subagent_tool_call_finished" {
        event.data = add_state(event.data);
    }
    let mut shown = json!(event);
    shown["session_id"] = json!(id);
    shown
}
