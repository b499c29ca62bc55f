//! How messages travel: over a child's pipes, or as HTTP requests. Either way, a transport takes
//! lines from a channel, and gives the router whatever comes back.

mod headers;
mod http;
mod stdio;

use crate::ServerSettings;
use crate::connection::{Connection, Router, Transport};
use lesson_common::{StopFlag, lock};
use miniagent::{Result, Value};
use std::sync::{Arc, Mutex, mpsc};

/// Room for a large image. A server that never ends its message must not fill our memory.
const MAX_MESSAGE: u64 = 32_000_000;
const TOO_LARGE: &str = "sent a message of over 32 MB";

type Shared = Arc<Mutex<Router>>;

pub fn connect(settings: &ServerSettings, stop: &StopFlag) -> Result<Connection> {
    let (outgoing, lines) = mpsc::channel();
    let router = Arc::new(Mutex::new(Router::new(outgoing, settings.show_wire)));

    let transport: Box<dyn Transport> = match &settings.url {
        Some(url) => Box::new(http::Http::open(url, settings, lines, router.clone())),
        None => Box::new(stdio::Stdio::open(settings, lines, router.clone())?),
    };
    Ok(Connection { router, transport, stop: stop.clone() })
}

/// The parts of a message that say whom it is for.
#[derive(serde::Deserialize)]
struct Envelope {
    id: Value,
    method: Option<String>,
}

/// Servers must send nothing but messages. Many print a banner anyway, which is ignored.
fn received(router: &Mutex<Router>, text: &str) {
    lock(router).print("<--", text);
    let problem = match serde_json::from_str(text) {
        Ok(message) => return lock(router).route(message),
        Err(problem) => problem,
    };

    // A server that cuts its text short can leave half an emoji, which no Rust string may hold.
    // The id can still be read, so the caller is told now and does not wait for its time limit.
    if let Ok(Envelope { id, method: None }) = serde_json::from_str(text) {
        let error = format!("the server answered, but in JSON that is unreadable: {problem}");
        lock(router).deliver(&id, Err(error.into()));
    }
}
