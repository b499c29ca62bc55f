//! Answering questions, and withdrawing "always".

use crate::{ApiError, App, blocking, error::ApiResult, views};
use axum::Json;
use axum::extract::{Path, Query, State};
use lesson_jail::Answer;
use miniagent::{Value, json};
use serde::Deserialize;

pub async fn list(State(app): State<App>, Path(id): Path<String>) -> ApiResult {
    blocking(move || Ok(Json(views::approvals(app.live(&id)?.as_ref())))).await
}

pub async fn decide(
    State(app): State<App>,
    Path((id, approval_id)): Path<(String, String)>,
    Json(body): Json<Value>,
) -> ApiResult {
    let answer = match body["decision"].as_str() {
        Some("allow") => Answer::Yes,
        Some("always") => Answer::Always,
        Some("refuse") => Answer::No,
        _ => {
            let advice = "`decision` is allow, always or refuse";
            return Err(ApiError::invalid("REQUEST_INVALID", advice));
        }
    };
    let live = blocking(move || app.live(&id)).await?;
    live.questions.answer(&approval_id, answer)?;
    Ok(Json(json!({"approval_id": approval_id, "decision": body["decision"]})))
}

#[derive(Deserialize)]
pub struct Always {
    kind: String,
}

pub async fn withdraw(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(always): Query<Always>,
) -> ApiResult {
    let live = blocking(move || app.live(&id)).await?;
    let withdrawn = live.approval.withdraw(&always.kind);
    live.journal.bell.ring();
    Ok(Json(json!({"kind": always.kind, "withdrawn": withdrawn})))
}
