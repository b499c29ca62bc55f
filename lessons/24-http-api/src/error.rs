//! Every failure leaves in one shape: `{"error": {"code", "message", "request_id"}}`.

use axum::Json;
use axum::http::{StatusCode, header::CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use lesson_sessions::Refusal;
use miniagent::{Value, json};

#[derive(Debug, serde::Serialize)]
pub struct ApiError {
    code: &'static str,
    message: String,
    request_id: String,
}

pub(crate) type ApiResult<T = Json<Value>> = Result<T, ApiError>;

impl ApiError {
    /// `code` is for programs to match on, and `message` tells a person what to do.
    pub fn new(code: &'static str, message: impl Into<String>) -> ApiError {
        let request_id = format!("req_{:012x}", fastrand::u64(..1 << 48));
        ApiError { code, message: message.into(), request_id }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let status = match self.code {
            "WORKSPACE_BINARY_FILE_UNSUPPORTED" => StatusCode::BAD_REQUEST,
            code if code.ends_with("_INVALID") => StatusCode::BAD_REQUEST,
            "TOKEN_REQUIRED" => StatusCode::UNAUTHORIZED,
            "FORBIDDEN" => StatusCode::FORBIDDEN,
            code if code.ends_with("_NOT_FOUND") => StatusCode::NOT_FOUND,
            "METHOD_NOT_ALLOWED" => StatusCode::METHOD_NOT_ALLOWED,
            "SESSION_BUSY" | "NOTHING_TO_RETRY" => StatusCode::CONFLICT,
            code if code.ends_with("_EXISTS") => StatusCode::CONFLICT,
            code if code.ends_with("_TOO_LARGE") => StatusCode::PAYLOAD_TOO_LARGE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, Json(json!({"error": self}))).into_response()
    }
}

/// This is what lets a handler use `?` on any error.
impl<E: Into<miniagent::Error>> From<E> for ApiError {
    fn from(error: E) -> ApiError {
        let error = error.into();
        let code = match error.downcast_ref() {
            None => "RUNTIME_ERROR",
            Some(Refusal::BadId) => "SESSION_ID_INVALID",
            Some(Refusal::NotFound(_)) => "SESSION_NOT_FOUND",
            Some(Refusal::Exists(_)) => "SESSION_EXISTS",
            Some(Refusal::InUse(_)) => "SESSION_BUSY",
            Some(_) => "REQUEST_INVALID",
        };
        ApiError::new(code, error.to_string())
    }
}

/// axum refuses some requests by itself, in plain text. This gives those errors our shape.
pub(crate) async fn reshape(response: Response) -> Response {
    let status = response.status();
    let is_json =
        response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind == "application/json");
    if !status.is_client_error() || is_json {
        return response;
    }
    let words = axum::body::to_bytes(response.into_body(), 4096).await.unwrap_or_default();
    let error = match status.as_u16() {
        404 => ApiError::new("ROUTE_NOT_FOUND", "no such route. API.md lists them"),
        405 => ApiError::new("METHOD_NOT_ALLOWED", "wrong method. API.md lists them"),
        413 => ApiError::new("BODY_TOO_LARGE", "a body may be 1 MiB, and an upload 25 MiB"),
        _ => ApiError::new("REQUEST_INVALID", String::from_utf8_lossy(&words)),
    };
    error.into_response()
}
