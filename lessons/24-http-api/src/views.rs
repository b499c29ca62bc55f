//! A session's present state, as the routes and the WebSocket show it.

use crate::live::{Live, Slot};
use crate::{App, error::ApiResult};
use lesson_sessions::{Summary, usage_json};
use miniagent::{Value, json};

pub fn summaries(app: &App) -> ApiResult<Value> {
    Ok(app.store.list()?.iter().map(|session| summary(app, session)).collect())
}

pub fn summary(app: &App, session: &Summary) -> Value {
    let mut total = usage_json(session.total_usage);
    total["estimated"] = json!(session.total_is_estimated);
    json!({
        "session_id": session.id,
        "title": session.title,
        "state": app.in_use(&session.id).map_or("idle", |live| state(&live)),
        "usage": usage_json(session.usage),
        "total_usage": total,
        "workspace": session.workspace.as_ref().map(|folder| folder.display().to_string()),
        "created_at": session.created_at,
        "updated_at": session.updated_at,
        "message_count": session.message_count,
        "last_user_message": session.last_user_message,
        "last_assistant_preview": session.last_assistant_preview,
    })
}

fn state(live: &Live) -> &'static str {
    if !live.questions.list().is_empty() {
        return "waiting";
    }
    let slot = live.slot();
    let children = slot.subagents.as_ref().map(|subagents| subagents.list()).unwrap_or_default();
    let child_works = children.iter().any(|child| !child.has_ended());
    if slot.under_way.is_some() || child_works { "working" } else { "idle" }
}

/// The run under way and its own open question, or `null`.
pub fn run(live: &Live, slot: &Slot) -> Value {
    let Some(run) = &slot.under_way else { return Value::Null };
    let mut questions = live.questions.list().into_iter();
    let mut described = run.describe();
    described["approval"] = json!(questions.find(|question| question["subagent"].is_null()));
    described
}

pub fn approvals(live: &Live) -> Value {
    json!({"questions": live.questions.list(), "always": live.approval.always_allowed()})
}
