//! Streamable HTTP. Each of our messages is one POST. The reply is one JSON message, or a stream
//! of events that ends with our answer.

use super::{MAX_MESSAGE, Shared, TOO_LARGE, Transport, headers::Headers, received};
use crate::ServerSettings;
use lesson_common::events::{Events, Part};
use lesson_common::lock;
use miniagent::{Result, Value, executor::clip, model::http::http_client};
use std::io::{BufRead, BufReader, Read};
use std::sync::{Arc, Mutex, mpsc::Receiver};
use std::{thread, time::Duration};
use ureq::{Body, http::Response};

/// How long we wait for the server to delete our session.
const DELETE_LIMIT: Duration = Duration::from_secs(2);

pub struct Http(Arc<Endpoint>);

struct Endpoint {
    url: String,
    client: ureq::Agent,
    headers: Mutex<Headers>,
    router: Shared,
}

impl Http {
    pub fn open(
        url: &str,
        settings: &ServerSettings,
        lines: Receiver<String>,
        router: Shared,
    ) -> Http {
        // The caller's own limit comes first. This one only ends a thread that was left behind.
        let seconds = settings.timeout.as_secs().saturating_add(5);
        let endpoint = Arc::new(Endpoint {
            url: url.to_string(),
            client: http_client(url, u32::try_from(seconds).unwrap_or(u32::MAX)),
            headers: Mutex::new(Headers::new(settings.headers.clone())),
            router,
        });

        let shared = endpoint.clone();
        thread::spawn(move || {
            for line in lines {
                let message: Value = line.parse().unwrap_or_default();
                let endpoint = shared.clone();
                // Requests may overlap, but none may overtake the end of the handshake.
                if message["method"] == "notifications/initialized" {
                    endpoint.send(&message);
                } else {
                    thread::spawn(move || endpoint.send(&message));
                }
            }
        });
        Http(endpoint)
    }
}

impl Transport for Http {}

/// An older server keeps a session for us until we delete it.
impl Drop for Http {
    fn drop(&mut self) {
        let headers = lock(&self.0.headers);
        if headers.session.is_none() {
            return;
        }
        let mut request = self.0.client.delete(&self.0.url);
        for (name, value) in headers.for_message(&Value::Null) {
            request = request.header(name, value);
        }
        let _ = request.config().timeout_global(Some(DELETE_LIMIT)).build().call();
    }
}

impl Endpoint {
    /// If the reply does not bring our answer, the caller gets the reason in its place.
    fn send(&self, message: &Value) {
        // Only our own requests wait. An answer to a ping carries the server's id, not ours.
        let id = if message["method"].is_null() { &Value::Null } else { &message["id"] };
        let problem = match self.post(message, id) {
            Ok(()) => "the server ended its reply with no answer".to_string(),
            Err(error) => lock(&self.headers).hide_keys(&error.to_string()),
        };
        lock(&self.router).deliver(id, Err(clip(&problem, 600).into()));
    }

    fn post(&self, message: &Value, id: &Value) -> Result<()> {
        let mut request = self.client.post(&self.url);
        for (name, value) in lock(&self.headers).for_message(message) {
            request = request.header(name, value);
        }
        let sent = request.content_type("application/json").send(message.to_string());
        let response = sent.map_err(|error| format!("the server is unreachable: {error}"))?;

        if !response.status().is_success() {
            return self.refused(response, id);
        }
        if message["method"] == "initialize" {
            lock(&self.headers).session = header(&response, "mcp-session-id");
        }
        if id.is_null() {
            return Ok(());
        }

        let is_stream = response.body().mime_type() == Some("text/event-stream");
        let mut body = BufReader::new(response.into_body().into_reader().take(MAX_MESSAGE));
        if is_stream {
            self.read_events(&mut body, id)?;
        } else {
            self.received(&std::io::read_to_string(&mut body)?);
        }
        if body.get_ref().limit() == 0 {
            return Err(format!("the server {TOO_LARGE}").into());
        }
        Ok(())
    }

    fn read_events(&self, body: impl BufRead, id: &Value) -> Result<()> {
        for part in Events::new(body) {
            if let Part::Data(message) = part? {
                self.received(&message);
            }
            // Nobody waits any more. To a current server, a closed stream means "cancel".
            if !lock(&self.router).is_waiting(id) {
                break;
            }
        }
        Ok(())
    }

    fn received(&self, text: &str) {
        lock(&self.headers).learn(&text.parse().unwrap_or_default());
        received(&self.router, text);
    }

    fn refused(&self, mut response: Response<Body>, id: &Value) -> Result<()> {
        let status = response.status().as_u16();
        let body = response.body_mut().read_to_string().unwrap_or_default();
        let body = lock(&self.headers).hide_keys(body.trim());
        lock(&self.router).print("<--", &format!("HTTP {status} {body}"));

        // A server that has restarted no longer knows our session. The next call opens a new one.
        if matches!(status, 400 | 404) && lock(&self.headers).session.is_some() && !id.is_null() {
            lock(&self.router).close("has ended our session, so call again");
            return Ok(());
        }

        let answer: Value = body.parse().unwrap_or_default();
        let advice = match status {
            400 if answer["error"]["code"].is_i64() => {
                lock(&self.router).deliver(id, Ok(answer));
                return Ok(());
            }
            300..400 => {
                let place = header(&response, "location").unwrap_or_default();
                format!("It has moved, so the user must set its `url` to {place}")
            }
            401 | 403 => "The user must put a valid key in its `headers`".to_string(),
            404 | 405 => "The user must check its `url`, which often ends in /mcp".to_string(),
            _ => "Try again later".to_string(),
        };
        Err(format!("the server answered HTTP {status}. {advice}. It said: {body}").into())
    }
}

fn header(response: &Response<Body>, name: &str) -> Option<String> {
    Some(response.headers().get(name)?.to_str().ok()?.to_string())
}
