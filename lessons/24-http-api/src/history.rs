//! Completes a session's stored log. Two things can be missing from it: the ending of a run that a
//! crash cut off, and messages that came another way, such as from lesson 23's terminal.

use crate::call_state::add_state;
use crate::journal::Journal;
use crate::run::{Kind, Task};
use crate::{ApiError, error::ApiResult};
use axum::http::StatusCode;
use lesson_sessions::{StoredMessage, call_json};
use lesson_subagents::is_from_subagents;
use miniagent::{Result, Role, Value, json};

/// The planner stores its plan below the person's words, in the same message. This comes between.
pub const PLAN: &str = "\n\nPlan:\n- ";

/// Call this only while no run is under way.
pub fn end_cut_off_run(journal: &Journal) -> Result<()> {
    // A run with no id was copied from messages, and `add_missing_messages` finishes those.
    if let Some(LastRun { started, ending: None }) = last_run(journal)?
        && !started["run_id"].is_null()
    {
        let message = "the server ended during this run. Its finished steps are saved";
        let error = json!({"code": "INTERRUPTED", "message": message});
        append(journal, &[entry_body("error", error, last_logged_message(journal)?)])?;
    }
    Ok(())
}

/// Call this only while no run is under way.
pub fn add_missing_messages(journal: &Journal) -> Result<()> {
    let logged = last_logged_message(journal)?;
    if journal.store.last_message_id(&journal.id)? <= logged {
        return Ok(());
    }
    let mut messages = journal.store.messages(&journal.id)?;
    messages.retain(|stored| stored.id > logged);

    let mut bodies = Vec::new();
    for (place, stored) in messages.iter().enumerate() {
        for (name, data) in entries_for(stored, &messages[place + 1..]) {
            bodies.push(entry_body(name, data, stored.id));
        }
    }
    append(journal, &bodies)
}

/// The task of the last run, to try again.
pub fn failed_task(journal: &Journal) -> ApiResult<Task> {
    match last_run(journal)? {
        Some(LastRun { started, ending: Some(ending) }) if ending == "error" => Ok(Task {
            kind: if started["resumed"] == true { Kind::Resumed } else { Kind::Streamed },
            message: started["message"].as_str().unwrap_or_default().to_string(),
            retry: true,
        }),
        _ => {
            let advice = "the last run did not fail. Send a new message";
            Err(ApiError::new(StatusCode::CONFLICT, "NOTHING_TO_RETRY", advice))
        }
    }
}

struct LastRun {
    started: Value,
    /// `done` or `error`.
    ending: Option<String>,
}

fn last_run(journal: &Journal) -> Result<Option<LastRun>> {
    let mut ending = None;
    for entry in journal.store.entries(&journal.id, 0)?.iter().rev() {
        match entry.body["event"].as_str() {
            Some("run_started") => {
                return Ok(Some(LastRun { started: entry.body["data"].clone(), ending }));
            }
            Some(name @ ("done" | "error")) => ending = Some(name.to_string()),
            _ => {}
        }
    }
    Ok(None)
}

/// An entry that a run wrote covers every message stored before it. One that was written here
/// names its own, because later messages may still be missing from the log.
fn last_logged_message(journal: &Journal) -> Result<i64> {
    match journal.store.last_entry(&journal.id)? {
        Some(entry) => Ok(entry.body["message_id"].as_i64().unwrap_or(entry.after_message_id)),
        None => Ok(0),
    }
}

fn entry_body(name: &str, data: Value, message_id: i64) -> Value {
    json!({"event": name, "data": data, "message_id": message_id})
}

fn append(journal: &Journal, bodies: &[Value]) -> Result<()> {
    journal.store.append_entries(&journal.id, bodies)?;
    journal.bell.ring();
    Ok(())
}

/// The entries that a run would have written for this message.
fn entries_for(stored: &StoredMessage, later: &[StoredMessage]) -> Vec<(&'static str, Value)> {
    let message = &stored.message;
    let text = &message.content;
    let next_role = later.first().map(|next| next.message.role);

    let mut entries = Vec::new();
    match message.role {
        Role::User if is_from_subagents(message) && next_role == Some(Role::User) => {
            return vec![("results", json!({"text": text}))];
        }
        Role::User => entries = start_of_run(text, is_from_subagents(message)),
        Role::Assistant if message.tool_calls.is_empty() => {
            let done = json!({"content": text, "stop_reason": "completed"});
            return vec![("reply", json!({"text": text})), ("done", done)];
        }
        Role::Assistant => {
            entries.push(("reply", json!({"text": text})));
            for call in calls_with_results(stored, later) {
                entries.push(("tool_call_started", call.clone()));
                entries.push(("tool_call_finished", with_state(call)));
            }
        }
        _ => entries.push(("saved", json!({}))),
    }

    if matches!(next_role, None | Some(Role::User)) {
        let content = "This run ended without an answer. Send a message to go on.";
        entries.push(("done", json!({"content": content, "stop_reason": "stopped"})));
    }
    entries
}

fn start_of_run(text: &str, resumed: bool) -> Vec<(&'static str, Value)> {
    match text.rsplit_once(PLAN) {
        Some((task, plan)) if !resumed => {
            let steps: Vec<&str> = plan.split("\n- ").collect();
            let started = json!({"message": task, "resumed": false});
            vec![("run_started", started), ("plan", json!({"steps": steps}))]
        }
        _ => vec![("run_started", json!({"message": text, "resumed": resumed}))],
    }
}

fn with_state(mut call: Value) -> Value {
    add_state(&mut call);
    call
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
