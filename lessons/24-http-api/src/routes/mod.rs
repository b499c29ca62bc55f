//! The table of routes. API.md says what each takes and gives.

mod approvals;
mod background;
mod chat;
mod commands;
mod sessions;
mod tree;
mod watch;
mod workspace;

use crate::{App, blocking, error::ApiResult};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::middleware::{self, Next};
use axum::routing::{delete, get, patch, post};
use axum::{Json, Router, response::Response};
use miniagent::json;
use tokio::runtime::Handle;

pub fn all() -> Router<App> {
    let upload_limit = DefaultBodyLimit::max(workspace::MAX_FILE);
    Router::new()
        .route("/health", get(async || Json(json!({"status": "ok"}))))
        .route("/capabilities", get(async |app: State<App>| Json(json!(*app.capabilities))))
        .route("/chat/stream", post(chat::stream).get(chat::stream_from_query))
        .route("/watch", get(watch::watch))
        .route("/sessions", get(sessions::list).post(sessions::create))
        .route("/sessions/{id}", patch(sessions::rename).delete(sessions::delete))
        .route("/sessions/{id}/messages", get(sessions::messages))
        .route("/sessions/{id}/log", get(sessions::log))
        .route("/sessions/{id}/run", get(chat::run))
        .route("/sessions/{id}/run/stream", get(chat::replay))
        .route("/sessions/{id}/stop", post(chat::stop))
        .route("/sessions/{id}/retry", post(chat::retry))
        .route("/sessions/{id}/undo", post(chat::undo))
        .route("/sessions/{id}/commands", get(commands::list))
        .route("/sessions/{id}/commands/{command}", delete(commands::end))
        .route("/sessions/{id}/approvals", get(approvals::list))
        .route("/sessions/{id}/approvals/{approval}", post(approvals::decide))
        .route("/sessions/{id}/always", delete(approvals::withdraw))
        .route("/sessions/{id}/workspace/tree", get(tree::tree))
        .route("/sessions/{id}/workspace/entry", get(tree::entry))
        .route("/sessions/{id}/workspace/page", get(workspace::page))
        .route("/sessions/{id}/workspace/file", get(workspace::file))
        .route(
            "/sessions/{id}/workspace/raw",
            get(workspace::download).put(workspace::upload).layer(upload_limit),
        )
        .route("/sessions/{id}/subagents", get(background::list))
        .route("/sessions/{id}/subagents/{task}", get(background::one))
        .route("/sessions/{id}/subagents/{task}/events", get(background::events))
        .route("/sessions/{id}/subagents/{task}/cancel", post(background::cancel))
        .route("/sessions/{id}/events/stream", get(background::stream))
        .route_layer(middleware::from_fn(on_a_spare_thread))
        .route("/chat", post(chat::whole))
}

/// Handlers wait for locks and the database, so each has a thread until its response begins.
async fn on_a_spare_thread(request: Request, next: Next) -> ApiResult<Response> {
    blocking(|| Ok(Handle::current().block_on(next.run(request)))).await
}
