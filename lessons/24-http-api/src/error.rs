//! Every failure leaves in one shape: `{"error": {"code", "message", "request_id"}}`.

use axum::Json;
use axum::http::{StatusCode, header::CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use lesson_sessions::Refusal;
use miniagent::{Value, json};

#[derive(Clone, Debug)]
pub struct ApiError {
    status: StatusCode,
    code: &'static str,
    message: String,
    request_id: String,
}

pub(crate) type ApiResult<T = Json<Value>> = Result<T, ApiError>;

impl ApiError {
    /// `code` is for programs to match on, and `message` tells a person what to do.
    pub fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> ApiError {
        let request_id = format!("req_{:012x}", fastrand::u64(..1 << 48));
        ApiError { status, code, message: message.into(), request_id }
    }

    pub(crate) fn invalid(code: &'static str, message: impl Into<String>) -> ApiError {
        ApiError::new(StatusCode::BAD_REQUEST, code, message)
    }

    pub(crate) fn not_found(code: &'static str, message: impl Into<String>) -> ApiError {
        ApiError::new(StatusCode::NOT_FOUND, code, message)
    }

    pub(crate) fn conflict(code: &'static str, message: impl Into<String>) -> ApiError {
        ApiError::new(StatusCode::CONFLICT, code, message)
    }

    pub(crate) fn runtime(message: impl Into<String>) -> ApiError {
        ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, "RUNTIME_ERROR", message)
    }

    pub(crate) fn json(&self) -> Value {
        json!({"code": self.code, "message": self.message, "request_id": self.request_id})
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (self.status, Json(json!({"error": self.json()}))).into_response()
    }
}

// These three conversions are what let a handler use `?`.
impl From<Refusal> for ApiError {
    fn from(refusal: Refusal) -> ApiError {
        let (status, code) = match refusal {
            Refusal::BadId => (StatusCode::BAD_REQUEST, "SESSION_ID_INVALID"),
            Refusal::NotFound(_) => (StatusCode::NOT_FOUND, "SESSION_NOT_FOUND"),
            Refusal::Exists(_) => (StatusCode::CONFLICT, "SESSION_EXISTS"),
            Refusal::InUse(_) => (StatusCode::CONFLICT, "SESSION_BUSY"),
            _ => (StatusCode::BAD_REQUEST, "REQUEST_INVALID"),
        };
        ApiError::new(status, code, refusal.to_string())
    }
}

impl From<miniagent::Error> for ApiError {
    fn from(error: miniagent::Error) -> ApiError {
        match error.downcast::<Refusal>() {
            Ok(refusal) => ApiError::from(*refusal),
            Err(error) => ApiError::runtime(error.to_string()),
        }
    }
}

impl From<std::io::Error> for ApiError {
    fn from(error: std::io::Error) -> ApiError {
        ApiError::runtime(error.to_string())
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
        404 => ApiError::new(status, "ROUTE_NOT_FOUND", "no such route. API.md lists them"),
        405 => ApiError::new(status, "METHOD_NOT_ALLOWED", "wrong method. API.md lists them"),
        413 => ApiError::new(status, "BODY_TOO_LARGE", "a body may be 1 MiB, and an upload 25 MiB"),
        _ => ApiError::invalid("REQUEST_INVALID", String::from_utf8_lossy(&words)),
    };
    error.into_response()
}
