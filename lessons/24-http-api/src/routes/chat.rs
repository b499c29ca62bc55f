//! Starting a run, following it, stopping it, trying it again and undoing it.

use crate::app::Open;
use crate::run::{Entry, Run, Task};
use crate::{ApiError, App, blocking, error::ApiResult, turn, views};
use axum::Json;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response, Sse, sse};
use futures_util::{Stream, StreamExt};
use lesson_sessions::{Refusal, SessionId};
use miniagent::{Value, json, tools::files::read::plain_line_ends};
use serde::Deserialize;
use std::{convert::Infallible, sync::Arc};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Chat {
    session_id: String,
    message: String,
}

pub async fn stream(State(app): State<App>, Json(chat): Json<Chat>) -> ApiResult<Response> {
    Ok(follow(start(&app, chat, Task::default())?.as_ref()))
}

/// For `EventSource`, which can only GET. A link or an image is a GET too, and the model can write
/// one into our own page, so a browser must say that a script made the request.
pub async fn stream_from_query(
    app: State<App>,
    method: Method,
    headers: HeaderMap,
    Query(chat): Query<Chat>,
) -> ApiResult<Response> {
    if method != Method::GET || headers.get("sec-fetch-dest").is_some_and(|dest| dest != "empty") {
        let advice = "a link or an image cannot start a run. Use fetch or EventSource";
        return Err(ApiError::new("FORBIDDEN", advice));
    }
    stream(app, Json(chat)).await
}

/// This waits for the whole run, so it borrows a thread only to start that.
pub async fn whole(State(app): State<App>, Json(chat): Json<Chat>) -> ApiResult<Response> {
    let task = Task { cannot_ask: true, ..Task::default() };
    let run = blocking(move || start(&app, chat, task)).await?;
    let mut entries: Vec<Entry> = run.follow().collect().await;
    let (ending, mut reply) = entries.pop().unwrap_or_default();
    if ending != "done" {
        let failure = Json(json!({"error": reply}));
        return Ok((StatusCode::INTERNAL_SERVER_ERROR, failure).into_response());
    }
    entries.retain(|(name, _)| *name != "delta");
    reply["events"] =
        entries.iter().map(|(name, data)| json!({"event": name, "data": data})).collect();
    Ok(Json(reply).into_response())
}

pub async fn run(Open(live): Open) -> ApiResult {
    Ok(Json(json!({"session_id": live.journal.id, "run": views::run(&live, &live.slot())})))
}

#[derive(Deserialize)]
pub struct Replay {
    run_id: String,
}

pub async fn replay(Open(live): Open, Query(wanted): Query<Replay>) -> ApiResult<Response> {
    match live.journal.last_run().filter(|run| run.id == wanted.run_id) {
        Some(run) => Ok(follow(&run)),
        None => Err(ApiError::new("RUN_NOT_FOUND", "that run is over. Fetch the messages")),
    }
}

pub async fn stop(Open(live): Open) -> ApiResult {
    Ok(Json(json!({"session_id": live.journal.id, "stopped": live.stop()})))
}

pub async fn retry(State(app): State<App>, Open(live): Open) -> ApiResult {
    let run = live.start(turn::failed_task(&live.journal)?)?;
    app.unload_idle();
    Ok(Json(json!({"session_id": live.journal.id, "run_id": run.id})))
}

pub async fn undo(Open(live): Open) -> ApiResult {
    Ok(Json(json!({"session_id": live.journal.id, "message": live.undo()?})))
}

fn start(app: &App, chat: Chat, task: Task) -> ApiResult<Arc<Run>> {
    if chat.message.trim().is_empty() {
        return Err(ApiError::new("MESSAGE_INVALID", "`message` is missing or empty"));
    }
    let id = SessionId::new(&chat.session_id)?;
    if let Err(error) = app.store.create(Some(&id), "")
        && !matches!(error.downcast_ref(), Some(Refusal::Exists(_)))
    {
        return Err(error.into());
    }
    let run = app.live(id.as_str())?.start(Task { message: chat.message, ..task })?;
    app.unload_idle();
    Ok(run)
}

/// If the client goes away, axum drops this stream and the run goes on.
fn follow(run: &Run) -> Response {
    event_stream(run.follow().map(|(name, data)| {
        let text = match data {
            // A stream has no way to carry a carriage return: it would end the line.
            Value::String(delta) => plain_line_ends(&delta),
            data => data.to_string(),
        };
        sse::Event::default().event(name).data(text)
    }))
}

pub fn event_stream(events: impl Stream<Item = sse::Event> + Send + 'static) -> Response {
    Sse::new(events.map(Ok::<_, Infallible>)).keep_alive(Default::default()).into_response()
}
