//! Who may call. This agent has a shell, and any page open in your browser can send requests to
//! localhost, so listening on loopback is not enough.

use crate::token::Token;
use crate::{ApiError, error::ApiResult};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, header, uri::Authority};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use lesson_common::list_setting;
use miniagent::{Config, Result};
use std::net::IpAddr;
use url::Url;

/// The answer to a browser that asks whether an allowed origin may send its request.
const PREFLIGHT: [(&str, &str); 2] = [
    ("access-control-allow-methods", "GET, POST, PUT, PATCH, DELETE"),
    ("access-control-allow-headers", "authorization, content-type, last-event-id"),
];

#[derive(Clone)]
pub struct Guard {
    on_loopback: bool,
    /// Each as a browser would write it: `http://localhost:5173`.
    origins: Vec<String>,
    pub token: Token,
}

impl Guard {
    pub fn new(config: &Config, host: IpAddr, token: Token) -> Result<Guard> {
        let listed = list_setting(config, "CORS_ALLOWED_ORIGINS");
        let origins = listed.into_iter().map(origin).collect::<Result<_>>()?;
        Ok(Guard { on_loopback: host.is_loopback(), origins, token })
    }

    /// A site can point its own name at 127.0.0.1, and the browser then takes us for that site.
    /// The name still shows in `Host`.
    fn knows_host(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let listed =
            |origin: &String| origin.split_once("://").is_some_and(|(_, name)| name == host);
        match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
            _ if self.origins.iter().any(listed) => true,
            Ok(address) => address.is_loopback() || !self.on_loopback,
            Err(_) => authority.host() == "localhost",
        }
    }

    /// A page cannot forge these three headers. A program such as curl sends only the first.
    fn check_sender(&self, headers: &HeaderMap) -> ApiResult<()> {
        let host = text(headers, "host").unwrap_or_default();
        if !self.knows_host(&host) {
            return Err(forbidden("Host", &host));
        }
        match (text(headers, "origin"), text(headers, "sec-fetch-site")) {
            (Some(origin), _) if self.origins.contains(&origin) => Ok(()),
            (Some(origin), _) if origin != format!("http://{host}") => {
                Err(forbidden("Origin", &origin))
            }
            // A GET from another site's <img> or link has no Origin, but it has this.
            (_, Some(site)) if site != "same-origin" && site != "none" => {
                Err(forbidden("Sec-Fetch-Site", &site))
            }
            _ => Ok(()),
        }
    }
}

/// Every request passes through here, whatever its route.
pub async fn check(State(guard): State<Guard>, request: Request, next: Next) -> Response {
    let origin = text(request.headers(), "origin").filter(|origin| guard.origins.contains(origin));
    let mut response = match guard.check_sender(request.headers()) {
        Err(error) => error.into_response(),
        Ok(()) if request.method() == Method::OPTIONS => PREFLIGHT.into_response(),
        Ok(()) => guard.token.admit(request, next).await,
    };
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.append(header::VARY, HeaderValue::from_static("origin"));
    if let Some(Ok(origin)) = origin.map(HeaderValue::try_from) {
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    }
    response
}

/// An entry of CORS_ALLOWED_ORIGINS as a browser would send it: no path, and no default port.
fn origin(entry: &str) -> Result<String> {
    match Url::parse(entry) {
        Ok(url) if url.has_host() && url.path().len() <= 1 && !entry.contains('*') => {
            Ok(format!("{}://{}", url.scheme(), url.authority()))
        }
        _ => {
            let advice = "List whole origins, such as http://127.0.0.1:5173, with commas between";
            Err(format!("CORS_ALLOWED_ORIGINS has {entry:?}. {advice}").into())
        }
    }
}

/// A header in lower case. One that is not text comes back garbled, and so matches nothing.
fn text(headers: &HeaderMap, name: &str) -> Option<String> {
    headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).to_lowercase())
}

fn forbidden(header: &str, value: &str) -> ApiError {
    let advice = "Type this server's own address, or list the origin in CORS_ALLOWED_ORIGINS";
    ApiError::new("FORBIDDEN", format!("{header} is {value:?}. {advice}"))
}
