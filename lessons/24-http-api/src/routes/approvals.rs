//! Answering questions, and withdrawing "always".

use crate::app::Open;
use crate::{ApiError, error::ApiResult, views};
use axum::Json;
use axum::extract::{Path, Query};
use lesson_jail::Answer;
use miniagent::json;
use serde::Deserialize;

pub async fn list(Open(live): Open) -> ApiResult {
    Ok(Json(views::approvals(&live)))
}

#[derive(Deserialize)]
pub struct Decision {
    decision: String,
    message: Option<String>,
}

pub async fn decide(
    Open(live): Open,
    Path((_, approval_id)): Path<(String, String)>,
    Json(body): Json<Decision>,
) -> ApiResult {
    let words = body.message.filter(|words| !words.trim().is_empty());
    let answer = match (body.decision.as_str(), words) {
        ("allow", None) => Answer::Yes,
        ("always", None) => Answer::Always,
        ("refuse", None) => Answer::No,
        ("refuse", Some(words)) => Answer::NoBecause(words),
        _ => {
            let advice = "`decision` is allow, always or refuse, and only refuse takes a `message`";
            return Err(ApiError::new("REQUEST_INVALID", advice));
        }
    };
    live.questions.answer(&approval_id, answer)?;
    Ok(Json(json!({"approval_id": approval_id, "decision": body.decision})))
}

#[derive(Deserialize)]
pub struct Always {
    kind: String,
}

pub async fn withdraw(Open(live): Open, Query(always): Query<Always>) -> ApiResult {
    let withdrawn = live.approval.withdraw(&always.kind);
    live.journal.bell.ring();
    Ok(Json(json!({"kind": always.kind, "withdrawn": withdrawn})))
}
