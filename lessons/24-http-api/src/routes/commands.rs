//! The commands that a session's agent has left running.

use crate::{app::Open, blocking, error::ApiResult};
use axum::{Json, extract::Path};
use miniagent::json;

pub async fn list(Open(live): Open) -> ApiResult {
    let id = live.journal.id.clone();
    let commands = blocking(move || Ok(live.slot().commands())).await?;
    Ok(Json(json!({"session_id": id, "commands": commands})))
}

pub async fn end(Open(live): Open, Path((_, number)): Path<(String, usize)>) -> ApiResult {
    blocking(move || {
        let shell = live.slot().shell.upgrade();
        let ended = shell.is_some_and(|shell| shell.end(number));
        live.journal.bell.ring();
        Ok(Json(json!({"id": number, "ended": ended})))
    })
    .await
}
