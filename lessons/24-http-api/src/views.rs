//! A session's present state, as the routes and the WebSocket show it.

use crate::live::{Live, Slot};
use crate::{App, error::ApiResult, run::counts_json};
use lesson_common::lock;
use lesson_sessions::{Summary, usage_json};
use miniagent::{Value, json};

pub fn summaries(app: &App) -> ApiResult<Value> {
    Ok(app.store.list()?.iter().map(|session| summary(app, session)).collect())
}

pub fn summary(app: &App, session: &Summary) -> Value {
    let mut shown = json!(session);
    let in_use = lock(&app.sessions).get(&session.id.key()).cloned();
    shown["state"] = json!(in_use.map_or("idle", |live| state(&live)));
    shown["usage"] = usage_json(session.usage);
    shown["total_usage"] = counts_json(session.total_usage, session.total_is_estimated);
    shown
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
