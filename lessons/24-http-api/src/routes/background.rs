//! A session's subagents, and its stream of background events.

use crate::{ApiError, App, blocking, error::ApiResult, views};
use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response, Sse, sse};
use futures_util::{StreamExt, stream};
use lesson_sessions::{SessionId, StoredChild, StoredEvent, usage_json};
use lesson_subagents::Phase;
use miniagent::{Value, json};
use serde::Deserialize;
use std::convert::Infallible;
use tokio::sync::watch;

#[derive(Deserialize)]
pub struct Filter {
    phase: Option<Phase>,
    after_seq: Option<i64>,
    limit: Option<u32>,
}

pub async fn list(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(filter): Query<Filter>,
) -> ApiResult {
    blocking(move || {
        let id = SessionId::new(&id)?;
        let mut children = app.store.subagents(&id)?;
        children.retain(|stored| filter.phase.is_none_or(|phase| phase == stored.child.phase));
        let newest = children.iter().rev().take(filter.limit.unwrap_or(100) as usize);
        let items: ApiResult<Value> = newest.map(|stored| item(&app, &id, stored)).collect();
        Ok(Json(json!({"session_id": id, "items": items?})))
    })
    .await
}

pub async fn one(State(app): State<App>, Path((id, task)): Path<(String, String)>) -> ApiResult {
    blocking(move || {
        let id = SessionId::new(&id)?;
        Ok(Json(item(&app, &id, &find(&app, &id, &task)?)?))
    })
    .await
}

pub async fn cancel(State(app): State<App>, Path((id, task)): Path<(String, String)>) -> ApiResult {
    blocking(move || {
        let live = app.live(&id)?;
        if let Some(subagents) = &live.slot().subagents {
            subagents.cancel(&task);
        }
        Ok(Json(item(&app, &live.journal.id, &find(&app, &live.journal.id, &task)?)?))
    })
    .await
}

pub async fn events(
    State(app): State<App>,
    Path((id, task)): Path<(String, String)>,
    Query(filter): Query<Filter>,
) -> ApiResult {
    blocking(move || {
        let id = SessionId::new(&id)?;
        find(&app, &id, &task)?;
        let (after, limit) = (filter.after_seq.unwrap_or(0), filter.limit.unwrap_or(1000));
        let mut events = Vec::new();
        for event in app.store.subagent_events(&id, &task, after, limit)? {
            events.push(json!({"seq": event.seq, "event_type": event.name,
                "created_at": event.created_at, "payload": event.data}));
        }
        Ok(Json(json!({"session_id": id, "task_id": task, "events": events})))
    })
    .await
}

pub async fn stream(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(filter): Query<Filter>,
    headers: HeaderMap,
) -> ApiResult<Response> {
    let after = match headers.get("last-event-id").map(|id| id.to_str().unwrap_or("").parse()) {
        Some(Ok(seq)) => Some(seq),
        Some(Err(_)) => {
            return Err(ApiError::invalid("REQUEST_INVALID", "Last-Event-ID is a `seq`"));
        }
        None => filter.after_seq,
    };
    let reader = blocking(move || {
        let live = app.live(&id)?;
        // Listening begins before the first query, so nothing can fall between the two.
        let bell = live.journal.bell.listen();
        let after = after.unwrap_or(app.store.last_seq(&live.journal.id)?);
        Ok(Reader { app, id: live.journal.id.clone(), bell, after })
    });
    // A browser reports the stream open only when it has had some of the body.
    let opening = stream::iter([sse::Event::default().comment("open")]);
    let events = stream::unfold(reader.await?, Reader::next).flat_map(stream::iter);
    let events = opening.chain(events).map(Ok::<_, Infallible>);
    Ok(Sse::new(events).keep_alive(sse::KeepAlive::default()).into_response())
}

/// Old events and new ones come from the same query, so none can be lost between the two.
struct Reader {
    app: App,
    id: SessionId,
    bell: watch::Receiver<()>,
    /// The last `seq` sent.
    after: i64,
}

impl Reader {
    /// The next events, as soon as there are any. `None` once the session is deleted.
    async fn next(mut self) -> Option<(Vec<sse::Event>, Reader)> {
        loop {
            let (store, id, after) = (self.app.store.clone(), self.id.clone(), self.after);
            let events = blocking(move || Ok(store.events(&id, after, 500)?)).await.ok()?;
            if let Some(last) = events.last() {
                self.after = last.seq;
                return Some((events.iter().map(|event| frame(&self.id, event)).collect(), self));
            }
            self.bell.changed().await.ok()?;
        }
    }
}

fn frame(id: &SessionId, event: &StoredEvent) -> sse::Event {
    let data = views::background_event(id, event);
    sse::Event::default().event(&event.name).id(event.seq.to_string()).data(data.to_string())
}

fn find(app: &App, id: &SessionId, task: &str) -> ApiResult<StoredChild> {
    let found = app.store.subagents(id)?.into_iter().find(|stored| stored.child.task_id == task);
    found.ok_or_else(|| ApiError::not_found("SUBAGENT_NOT_FOUND", format!("no subagent {task:?}")))
}

fn item(app: &App, id: &SessionId, stored: &StoredChild) -> ApiResult<Value> {
    let child = &stored.child;
    let mut calls = Vec::new();
    for StoredEvent { data, .. } in app.store.subagent_calls(id, &child.task_id)? {
        calls.push(json!({"id": data["id"], "name": data["name"], "ok": data["ok"]}));
    }
    let ok = child.has_ended().then_some(child.phase == Phase::Done);
    Ok(json!({"task_id": child.task_id, "label": child.label, "task": child.task,
        "phase": child.phase, "started_at": stored.started_at, "finished_at": stored.finished_at,
        "stop_reason": child.stop_reason, "ok": ok, "error": child.error, "tool_events": calls,
        "usage": usage_json(child.usage), "final_content": child.final_content}))
}
