//! JSON-RPC, one message a line. The next line is often not our answer, so one thread reads every
//! line and hands each answer to whoever waits for its id. Many calls can wait at once.

use crate::{ServerSettings, process::Process};
use lesson_streaming::StopFlag;
use miniagent::{Result, Value, console::harmless, json};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// Room for a large image. A server that never ends its line must not fill our memory.
const MAX_LINE: u64 = 32_000_000;

pub struct Connection {
    state: Arc<Mutex<State>>,
    process: Process,
    stop: StopFlag,
}

/// What the callers share with the thread that reads.
struct State {
    last_id: u64,
    waiting: HashMap<u64, Sender<Value>>,
    /// To the thread that writes, so that a server which has stopped reading cannot block us.
    /// `None` once the connection is closed.
    outgoing: Option<Sender<Value>>,
    why_closed: &'static str,
    show_wire: bool,
}

impl Connection {
    pub fn open(settings: &ServerSettings, stop: &StopFlag) -> Result<Connection> {
        let (process, stdin, stdout) = Process::start(settings)?;
        let (outgoing, messages) = mpsc::channel();
        let state = Arc::new(Mutex::new(State {
            last_id: 0,
            waiting: HashMap::new(),
            outgoing: Some(outgoing),
            why_closed: "",
            show_wire: settings.show_wire,
        }));
        let shared = state.clone();
        thread::spawn(move || write_lines(stdin, messages));
        thread::spawn(move || {
            let why = read_lines(stdout, &shared);
            lock(&shared).close(why);
        });
        Ok(Connection { state, process, stop: stop.clone() })
    }

    /// The whole answer, with its `result` or its `error`. `None` if none came in time.
    pub fn request(&self, method: &str, params: Value, limit: Duration) -> Result<Option<Value>> {
        self.stop.check()?;
        let (id, mailbox) = lock(&self.state).send_request(method, params);
        let started = Instant::now();
        while started.elapsed() < limit && !self.stop.is_stopped() {
            match mailbox.recv_timeout(Duration::from_millis(50)) {
                Ok(answer) => return Ok(Some(answer)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let why = lock(&self.state).why_closed;
                    let words = self.process.last_words();
                    return Err(format!("the server {why}, with this in its log: {words:?}").into());
                }
            }
        }
        lock(&self.state).waiting.remove(&id);
        // The protocol forbids cancelling a handshake, and a list is not worth cancelling.
        if method == "tools/call" {
            self.notify("notifications/cancelled", json!({"requestId": id}));
        }
        self.stop.check().map(|()| None)
    }

    /// A message with no id, which gets no answer.
    pub fn notify(&self, method: &str, params: Value) {
        lock(&self.state).send(json!({"method": method, "params": params}));
    }

    pub fn is_closed(&self) -> bool {
        lock(&self.state).outgoing.is_none()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        lock(&self.state).close("was shut down");
    }
}

impl State {
    fn send_request(&mut self, method: &str, params: Value) -> (u64, Receiver<Value>) {
        self.last_id += 1;
        let (sender, mailbox) = mpsc::channel();
        if self.outgoing.is_some() {
            self.waiting.insert(self.last_id, sender);
        }
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        (self.last_id, mailbox)
    }

    fn send(&self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        if let Some(outgoing) = &self.outgoing {
            self.show("-->", &message.to_string());
            let _ = outgoing.send(message); // if the server has died, the reader will say so
        }
    }

    /// Each side counts its own ids, so only `method` tells their request from our answer.
    fn route(&mut self, message: Value) {
        let id = &message["id"];
        match message["method"].as_str() {
            None => {
                // If nobody waits for it any more, it came too late and is dropped.
                if let Some(caller) = id.as_u64().and_then(|id| self.waiting.remove(&id)) {
                    let _ = caller.send(message);
                }
            }
            Some(_) if id.is_null() => {} // a notification, such as progress or a log line
            Some("ping") => self.send(json!({"id": id, "result": {}})),
            Some(_) => {
                let error = json!({"code": -32601, "message": "Method not found"});
                self.send(json!({"id": id, "error": error}));
            }
        }
    }

    /// Dropping the senders closes the server's stdin, and wakes everyone who waits.
    fn close(&mut self, why: &'static str) {
        self.outgoing = None;
        self.waiting.clear();
        self.why_closed = why;
    }

    fn show(&self, arrow: &str, line: &str) {
        if self.show_wire {
            let _ = writeln!(std::io::stderr(), "{arrow} {}", harmless(line.trim()));
        }
    }
}

fn write_lines(mut stdin: impl Write, messages: Receiver<Value>) -> std::io::Result<()> {
    messages.iter().try_for_each(|message| stdin.write_all(format!("{message}\n").as_bytes()))
}

/// Returns why it could read no more.
fn read_lines(stdout: impl Read, state: &Mutex<State>) -> &'static str {
    let mut stdout = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        match stdout.by_ref().take(MAX_LINE).read_until(b'\n', &mut line) {
            Ok(0) | Err(_) => return "quit",
            Ok(length) if length as u64 == MAX_LINE => return "sent a message of over 32 MB",
            Ok(_) => {}
        }
        let line = String::from_utf8_lossy(&line);
        lock(state).show("<--", &line);
        if let Some(message) = parse(&line) {
            lock(state).route(message);
        }
    }
}

/// Servers must print nothing but messages. Many print a banner all the same, which gives `None`.
fn parse(line: &str) -> Option<Value> {
    #[derive(serde::Deserialize)]
    struct Envelope {
        id: Value,
        method: Option<String>,
    }
    let problem = match serde_json::from_str(line) {
        Ok(message) => return Some(message),
        Err(problem) => problem,
    };
    // A server that cuts its text short can leave half an emoji, which no Rust string may hold.
    // The id can still be read, so the caller is told now and does not wait for its time limit.
    let Envelope { id, method } = serde_json::from_str(line).ok()?;
    Some(json!({"id": id, "method": method, "unreadable": problem.to_string()}))
}

/// Locking fails only if another thread panicked while it held the lock. Our data is still whole.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
