//! The commands that a session's agent has left running.

use crate::{app::Open, error::ApiResult};
use axum::{Json, extract::Path};
use miniagent::json;

pub async fn list(Open(live): Open) -> ApiResult {
    Ok(Json(json!({"session_id": live.journal.id, "commands": live.slot().commands()})))
}

pub async fn end(Open(live): Open, Path((_, number)): Path<(String, usize)>) -> ApiResult {
    let shell = live.slot().shell.upgrade();
    let ended = shell.is_some_and(|shell| shell.end(number));
    live.journal.bell.ring();
    Ok(Json(json!({"id": number, "ended": ended})))
}
