//! The list of sessions, and each one's messages and log.

use super::watch::Place;
use crate::app::Open;
use crate::history::{calls_with_results, entries};
use crate::{ApiError, App, error::ApiResult, views};
use axum::Json;
use axum::extract::{Query, State};
use lesson_sessions::{SessionId, StoredMessage, Summary};
use miniagent::{Role, Value, json};
use serde::Deserialize;

#[derive(Default, Deserialize)]
pub struct Fields {
    session_id: Option<String>,
    title: Option<String>,
}

pub async fn list(State(app): State<App>) -> ApiResult {
    Ok(Json(json!({"sessions": views::summaries(&app)?})))
}

pub async fn create(State(app): State<App>, body: Option<Json<Fields>>) -> ApiResult {
    let Json(fields) = body.unwrap_or_default();
    let id = fields.session_id.as_deref().map(SessionId::new).transpose()?;
    let title = fields.title.unwrap_or_default();
    Ok(changed(&app, &app.store.create(id.as_ref(), &title)?))
}

pub async fn rename(
    State(app): State<App>,
    Open(live): Open,
    Json(fields): Json<Fields>,
) -> ApiResult {
    let Some(title) = fields.title.filter(|title| !title.trim().is_empty()) else {
        return Err(ApiError::new("REQUEST_INVALID", "`title` is missing or empty"));
    };
    Ok(changed(&app, &app.store.rename(&live.journal.id, &title)?))
}

/// Tells the watchers, and gives the answer.
fn changed(app: &App, session: &Summary) -> Json<Value> {
    app.list_bell.ring();
    Json(views::summary(app, session))
}

pub async fn delete(State(app): State<App>, Open(live): Open) -> ApiResult {
    app.delete(&live)?;
    Ok(Json(json!({"session_id": live.journal.id, "deleted": true})))
}

pub async fn log(Open(live): Open, Query(place): Query<Place>) -> ApiResult {
    let entries = entries(&live.journal, place.after_entry)?;
    Ok(Json(json!({"session_id": live.journal.id, "entries": entries})))
}

pub async fn messages(State(app): State<App>, Open(live): Open) -> ApiResult {
    let id = &live.journal.id;

    // All three are read with no run starting or ending, so that they fit together.
    let slot = live.slot();
    let run = views::run(&live, &slot);
    let last_seq = app.store.last_seq(id)?;
    let stored = app.store.messages(id)?;
    drop(slot);

    let messages = with_results_in_calls(&stored);
    Ok(Json(json!({"session_id": id, "messages": messages, "run": run, "last_seq": last_seq})))
}

fn with_results_in_calls(messages: &[StoredMessage]) -> Value {
    let mut shown = Vec::new();
    for (place, stored) in messages.iter().enumerate() {
        if stored.message.role == Role::Tool {
            continue;
        }
        shown.push(json!({
            "id": stored.id,
            "role": stored.message.role,
            "content": stored.message.content,
            "created_at": stored.created_at,
            "tool_calls": calls_with_results(stored, &messages[place + 1..]),
            "automatic": stored.message.extra.contains_key("miniagent_from"),
        }));
    }
    Value::Array(shown)
}
