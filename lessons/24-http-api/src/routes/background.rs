//! A session's subagents, and its stream of background events.

use crate::app::Open;
use crate::journal::Journal;
use crate::{ApiError, error::ApiResult, history::background_event};
use axum::Json;
use axum::extract::{Path, Query};
use axum::http::HeaderMap;
use axum::response::{Response, sse};
use lesson_sessions::{StoredChild, StoredEvent, usage_json};
use lesson_subagents::Phase;
use miniagent::{Value, json};
use serde::Deserialize;
use tokio::task::block_in_place;

/// The ids in a path: the session's, and the subagent's.
type Ids = Path<(String, String)>;

#[derive(Deserialize)]
pub struct Filter {
    phase: Option<Phase>,
    after_seq: Option<i64>,
    limit: Option<u32>,
}

pub async fn list(Open(live): Open, Query(filter): Query<Filter>) -> ApiResult {
    let journal = &live.journal;
    let mut children = journal.store.subagents(&journal.id)?;
    children.retain(|stored| filter.phase.is_none_or(|phase| phase == stored.child.phase));
    let newest = children.iter().rev().take(filter.limit.unwrap_or(100) as usize);
    let items: ApiResult<Value> = newest.map(|stored| item(journal, stored)).collect();
    Ok(Json(json!({"session_id": journal.id, "items": items?})))
}

pub async fn one(Open(live): Open, Path((_, task)): Ids) -> ApiResult {
    item(&live.journal, &find(&live.journal, &task)?).map(Json)
}

pub async fn cancel(Open(live): Open, Path((_, task)): Ids) -> ApiResult {
    if let Some(subagents) = &live.slot().subagents {
        subagents.cancel(&task);
    }
    item(&live.journal, &find(&live.journal, &task)?).map(Json)
}

pub async fn events(Open(live): Open, Path((_, task)): Ids, filter: Query<Filter>) -> ApiResult {
    let Journal { store, id, .. } = &*live.journal;
    find(&live.journal, &task)?;
    let (after, limit) = (filter.after_seq.unwrap_or(0), filter.limit.unwrap_or(1000));
    let mut events = Vec::new();
    for event in store.events(id, Some(&task), after, limit)? {
        events.push(json!({"seq": event.seq, "event_type": event.name,
                "created_at": event.created_at, "payload": event.data}));
    }
    Ok(Json(json!({"session_id": id, "task_id": task, "events": events})))
}

pub async fn stream(
    Open(live): Open,
    Query(filter): Query<Filter>,
    headers: HeaderMap,
) -> ApiResult<Response> {
    let last_id = headers.get("last-event-id").map(|id| id.to_str().unwrap_or("").parse());
    let refuse = |_| ApiError::new("REQUEST_INVALID", "Last-Event-ID is a `seq`");
    let after = last_id.transpose().map_err(refuse)?.or(filter.after_seq);

    let Journal { store, id, bell, .. } = &*live.journal;
    // Listening begins before the first query, so nothing can fall between the two.
    let mut bell = bell.listen();
    let mut after = after.unwrap_or(store.last_seq(id)?);

    let (store, id) = (store.clone(), id.clone());
    let frames = async_stream::stream! {
        // A browser reports the stream open only when it has had some of the body.
        yield sse::Event::default().comment("open");

        // Old events and new ones come from the same query. Deleting the session ends the bell.
        while let Ok(events) = block_in_place(|| store.events(&id, None, after, 500)) {
            if events.is_empty() && bell.changed().await.is_err() {
                break;
            }
            for event in events {
                after = event.seq;
                let frame = sse::Event::default().event(&event.name).id(after.to_string());
                yield frame.data(background_event(&id, event).to_string());
            }
        }
    };
    Ok(super::chat::event_stream(frames))
}

fn find(journal: &Journal, task: &str) -> ApiResult<StoredChild> {
    let children = journal.store.subagents(&journal.id)?;
    let found = children.into_iter().find(|stored| stored.child.task_id == task);
    found.ok_or_else(|| ApiError::new("SUBAGENT_NOT_FOUND", format!("no subagent {task:?}")))
}

fn item(journal: &Journal, stored: &StoredChild) -> ApiResult<Value> {
    let child = &stored.child;
    let mut calls = Vec::new();
    let events = journal.store.events(&journal.id, Some(&child.task_id), 0, u32::MAX)?;
    for StoredEvent { name, data, .. } in events {
        if name == "subagent_tool_call_finished" {
            calls.push(json!({"id": data["id"], "name": data["name"], "ok": data["ok"]}));
        }
    }
    let ok = child.has_ended().then_some(child.phase == Phase::Done);
    Ok(json!({"task_id": child.task_id, "label": child.label, "task": child.task,
        "phase": child.phase, "started_at": stored.started_at, "finished_at": stored.finished_at,
        "stop_reason": child.stop_reason, "ok": ok, "error": child.error, "tool_events": calls,
        "usage": usage_json(child.usage), "final_content": child.final_content}))
}
