//! The list of sessions, and each one's messages.

use crate::{ApiError, App, blocking, error::ApiResult};
use axum::Json;
use axum::extract::{Path, State};
use lesson_sessions::{SessionId, StoredMessage, Summary, call_json, usage_json};
use lesson_subagents::is_notice;
use miniagent::{Role, Value, json};
use serde::Deserialize;

#[derive(Default, Deserialize)]
pub struct Fields {
    session_id: Option<String>,
    title: Option<String>,
}

pub async fn list(State(app): State<App>) -> ApiResult {
    let sessions = blocking(move || Ok(app.store.list()?)).await?;
    Ok(Json(json!({"sessions": sessions.iter().map(summary).collect::<Value>()})))
}

pub async fn create(State(app): State<App>, body: Option<Json<Fields>>) -> ApiResult {
    let Json(fields) = body.unwrap_or_default();
    let id = fields.session_id.as_deref().map(SessionId::new).transpose()?;
    let title = fields.title.unwrap_or_default();
    blocking(move || Ok(Json(summary(&app.store.create(id.as_ref(), &title)?)))).await
}

pub async fn rename(
    State(app): State<App>,
    Path(id): Path<String>,
    Json(fields): Json<Fields>,
) -> ApiResult {
    let Some(title) = fields.title.filter(|title| !title.trim().is_empty()) else {
        return Err(ApiError::invalid("REQUEST_INVALID", "`title` is missing or empty"));
    };
    blocking(move || Ok(Json(summary(&app.store.rename(&SessionId::new(&id)?, &title)?)))).await
}

pub async fn delete(State(app): State<App>, Path(id): Path<String>) -> ApiResult {
    blocking(move || Ok(Json(json!({"session_id": app.delete(&id)?, "deleted": true})))).await
}

pub async fn messages(State(app): State<App>, Path(id): Path<String>) -> ApiResult {
    blocking(move || {
        let live = app.live(&id)?;
        // All three are read with no run starting or ending, so that they fit together.
        let slot = live.slot();
        let run = slot.under_way().map(|run| run.describe());
        let (last_seq, stored) = (app.store.last_seq(&live.id)?, app.store.messages(&live.id)?);
        drop(slot);
        let mut answer = json!({"session_id": live.id, "run": run, "last_seq": last_seq});
        answer["messages"] = with_results_in_calls(&stored);
        Ok(Json(answer))
    })
    .await
}

/// The store keeps a reply's results straight after it, in the order of its calls.
fn with_results_in_calls(stored: &[StoredMessage]) -> Value {
    let mut shown = Vec::new();
    for (place, StoredMessage { id, message, created_at, .. }) in stored.iter().enumerate() {
        if message.role == Role::Tool {
            continue;
        }
        let mut calls = Vec::new();
        for (call, result) in message.tool_calls.iter().zip(&stored[place + 1..]) {
            let mut call = call_json(call);
            call["ok"] = json!(result.ok);
            call["result"] = json!(result.message.content);
            calls.push(call);
        }
        let automatic = message.role == Role::User && is_notice(&message.content);
        shown.push(json!({"id": id, "role": message.role, "content": message.content,
            "created_at": created_at, "tool_calls": calls, "automatic": automatic}));
    }
    Value::Array(shown)
}

fn summary(session: &Summary) -> Value {
    json!({"session_id": session.id, "title": session.title, "usage": usage_json(session.usage),
        "created_at": session.created_at, "updated_at": session.updated_at,
        "message_count": session.message_count, "last_user_message": session.last_user_message,
        "last_assistant_preview": session.last_assistant_preview})
}
