//! The routes that the page adds to lesson 24's.

use crate::markdown::{lines_before_last_block, render_document, render_markdown};
use crate::{code::render_code, diagram::render_diagram};
use axum::extract::Path;
use axum::http::header;
use axum::response::{Html, IntoResponse};
use axum::routing::{get, post};
use axum::{Json, Router};
use include_dir::{Dir, File, include_dir};
use lesson_http_api::{ApiError, blocking};
use miniagent::{Value, json};
use serde::Deserialize;

/// Compiled into the program, so it runs from any folder, and no address can name another file.
static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/page");

/// The second wall. If the renderer ever lets something through, the browser still refuses it.
const POLICY: &str = "default-src 'none'; \
    script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types rendered";

/// `GET /`, `GET /page/…` and `POST /render`. Give them to lesson 24's server.
pub fn routes() -> Router {
    Router::new()
        .route("/", get(index))
        .route("/page/{*name}", get(asset))
        .route("/render", post(render))
        .route("/render/last-block", post(last_block))
}

async fn index() -> impl IntoResponse {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "same-origin"),
        // Even looking up a link's host name, ahead of a click, would tell its owner something.
        (header::X_DNS_PREFETCH_CONTROL, "off"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, Html(include_str!("../page/index.html")))
}

async fn asset(Path(name): Path<String>) -> Result<impl IntoResponse, ApiError> {
    let content_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let Some(bytes) = PAGE.get_file(&name).map(File::contents) else {
        let message = format!("the page has no file {name:?}");
        return Err(ApiError::new("ROUTE_NOT_FOUND", message));
    };
    Ok(([(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, "no-cache")], bytes))
}

#[derive(Deserialize)]
struct Batch {
    items: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    text: String,
    /// With a language, the text is code or a diagram. Without, it is Markdown.
    language: Option<String>,
    /// The Markdown is a file, and not a reply.
    #[serde(default)]
    document: bool,
}

async fn render(Json(batch): Json<Batch>) -> Result<Json<Value>, ApiError> {
    blocking(move || {
        let mut html = Vec::new();
        for item in batch.items {
            html.push(match item.language {
                Some(language) if language == "mermaid" => render_diagram(&item.text),
                Some(language) => render_code(&item.text, &language),
                None if item.document => render_document(&item.text),
                None => render_markdown(&item.text),
            });
        }
        Ok(Json(json!({"html": html})))
    })
    .await
}

async fn last_block(Json(item): Json<Item>) -> Result<Json<Value>, ApiError> {
    blocking(move || Ok(Json(json!({"lines_before": lines_before_last_block(&item.text)})))).await
}
