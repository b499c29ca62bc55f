//! How messages travel: over a child's pipes, or as HTTP requests. Either way, a transport takes
//! lines from a channel, and gives the router whatever comes back.

mod headers;
mod http;
mod stdio;

use crate::{ServerSettings, connection::Router};
use lesson_common::lock;
use miniagent::{Result, Value, console::harmless};
use std::io::Write;
use std::sync::{Arc, Mutex, mpsc::Receiver};

/// Room for a large image. A server that never ends its message must not fill our memory.
const MAX_MESSAGE: u64 = 32_000_000;
const TOO_LARGE: &str = "sent a message of over 32 MB";

/// Dropping a transport tells the server that we have finished.
pub trait Transport: Send + Sync {
    /// What to add to "the server quit", if we know more.
    fn log_note(&self) -> String {
        String::new()
    }
}

pub fn open(
    settings: &ServerSettings,
    lines: Receiver<String>,
    router: Arc<Mutex<Router>>,
) -> Result<Box<dyn Transport>> {
    let wire = Wire { router, show: settings.show_wire };
    match &settings.url {
        Some(url) => Ok(Box::new(http::Http::open(url, settings, lines, wire))),
        None => Ok(Box::new(stdio::Stdio::open(settings, lines, wire)?)),
    }
}

/// Every message passes here, so this is where MCP_SHOW_WIRE prints it.
#[derive(Clone)]
struct Wire {
    router: Arc<Mutex<Router>>,
    show: bool,
}

/// The parts of a message that say whom it is for.
#[derive(serde::Deserialize)]
struct Envelope {
    id: Value,
    method: Option<String>,
}

impl Wire {
    /// Servers must send nothing but messages. Many print a banner anyway, which is ignored.
    fn received(&self, text: &str) {
        self.print("<--", text);
        let problem = match serde_json::from_str(text) {
            Ok(message) => return lock(&self.router).route(message),
            Err(problem) => problem,
        };

        // A server that cuts its text short can leave half an emoji, which no Rust string may hold.
        // The id can still be read, so the caller is told now and does not wait for its time limit.
        if let Ok(Envelope { id, method: None }) = serde_json::from_str(text) {
            let error = format!("the server answered, but in JSON that is unreadable: {problem}");
            lock(&self.router).deliver(&id, Err(error.into()));
        }
    }

    fn print(&self, arrow: &str, text: &str) {
        if self.show && !text.trim().is_empty() {
            let _ = writeln!(std::io::stderr(), "{arrow} {}", harmless(text.trim()));
        }
    }
}
