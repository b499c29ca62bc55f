//! JSON-RPC. The server's next message is often not our answer, so every message goes through one
//! router, which hands each answer to whoever waits for its id. Many calls can wait at once.

use lesson_common::{PAUSE, StopFlag, lock};
use miniagent::{Result, Value, console::harmless, json};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{collections::HashMap, io::Write};

/// JSON-RPC's code for "I have no such method".
const METHOD_NOT_FOUND: i64 = -32601;

/// Carries the messages, on threads of its own. Dropping it tells the server that we have finished.
pub trait Transport: Send + Sync {
    /// What to add to "the server quit", if we know more.
    fn log_note(&self) -> String {
        String::new()
    }
}

pub struct Connection {
    pub router: Arc<Mutex<Router>>,
    pub transport: Box<dyn Transport>,
    pub stop: StopFlag,
}

impl Connection {
    /// The whole answer, with its `result` or its `error`. `None` if none came in time.
    pub fn request(&self, method: &str, params: Value, limit: Duration) -> Result<Option<Value>> {
        self.stop.check()?;
        let (id, mailbox) = lock(&self.router).send_request(method, params);

        let started = Instant::now();
        while started.elapsed() < limit && !self.stop.is_stopped() {
            match mailbox.recv_timeout(PAUSE) {
                Ok(answer) => return Ok(Some(answer?)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let why = lock(&self.router).outgoing.clone().err().unwrap_or_default();
                    return Err(format!("the server {why}{}", self.transport.log_note()).into());
                }
            }
        }

        lock(&self.router).waiting.remove(&id);
        // The protocol forbids cancelling a handshake, and a list is not worth cancelling.
        if method == "tools/call" {
            self.notify("notifications/cancelled", json!({"requestId": id}));
        }
        self.stop.check()?;
        Ok(None)
    }

    /// A message with no id, which gets no answer.
    pub fn notify(&self, method: &str, params: Value) {
        lock(&self.router).send(json!({"method": method, "params": params}));
    }

    pub fn is_closed(&self) -> bool {
        lock(&self.router).outgoing.is_err()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        lock(&self.router).close("was shut down");
    }
}

/// What the callers share with the transport's threads.
pub struct Router {
    last_id: u64,
    /// A channel to the caller of each request that has no answer yet.
    waiting: HashMap<u64, Sender<Result<Value>>>,
    /// A channel to the transport, or why the connection is closed.
    outgoing: Result<Sender<String>, &'static str>,
    show_wire: bool,
}

impl Router {
    pub fn new(outgoing: Sender<String>, show_wire: bool) -> Router {
        Router { last_id: 0, waiting: HashMap::new(), outgoing: Ok(outgoing), show_wire }
    }

    fn send_request(&mut self, method: &str, params: Value) -> (u64, Receiver<Result<Value>>) {
        self.last_id += 1;
        let id = self.last_id;

        let (sender, mailbox) = mpsc::channel();
        if self.outgoing.is_ok() {
            self.waiting.insert(id, sender);
        }
        self.send(json!({"id": id, "method": method, "params": params}));
        (id, mailbox)
    }

    fn send(&self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        if let Ok(outgoing) = &self.outgoing {
            self.print("-->", &message.to_string());
            let _ = outgoing.send(format!("{message}\n")); // if this fails, `close` will say why
        }
    }

    /// Each side counts its own ids, so only `method` tells their request from our answer.
    pub fn route(&mut self, message: Value) {
        let id = message["id"].clone();
        match message["method"].as_str() {
            None => self.deliver(&id, Ok(message)),
            Some(_) if id.is_null() => {} // a notification, such as progress or a log line
            Some("ping") => self.send(json!({"id": id, "result": {}})),
            Some(_) => {
                let error = json!({"code": METHOD_NOT_FOUND, "message": "Method not found"});
                self.send(json!({"id": id, "error": error}));
            }
        }
    }

    /// If nobody waits for this id any more, the answer came too late and is dropped.
    pub fn deliver(&mut self, id: &Value, answer: Result<Value>) {
        let Some(id) = id.as_u64() else { return };
        if let Some(caller) = self.waiting.remove(&id) {
            let _ = caller.send(answer);
        }
    }

    pub fn is_waiting(&self, id: &Value) -> bool {
        id.as_u64().is_some_and(|id| self.waiting.contains_key(&id))
    }

    /// Dropping the channels tells the transport to finish, and wakes everyone who waits.
    pub fn close(&mut self, why: &'static str) {
        self.outgoing = Err(why);
        self.waiting.clear();
    }

    /// This is what MCP_SHOW_WIRE shows.
    pub fn print(&self, arrow: &str, text: &str) {
        if self.show_wire && !text.trim().is_empty() {
            let _ = writeln!(std::io::stderr(), "{arrow} {}", harmless(text.trim()));
        }
    }
}
