//! One run's log, where the two worlds meet. The agent's thread adds to it and never waits. Any
//! number of connections read it, each at its own pace, and none of them holds a thread.

use futures_util::{Stream, stream};
use lesson_common::lock;
use lesson_sessions::usage_json;
use miniagent::{Usage, Value, json};
use std::sync::{Mutex, MutexGuard};
use tokio::sync::watch;

/// An event's name and its data.
pub type Entry = (&'static str, Value);

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A person's message, with a stream on which to ask for approval.
    Streamed,
    /// `POST /chat`, which cannot ask.
    Whole,
    /// Started by a subagent's result.
    Resumed,
}

/// What a run is asked to do.
pub struct Task {
    pub kind: Kind,
    pub message: String,
    /// The last run had this message and failed.
    pub retry: bool,
    /// The message is in the conversation already, and has no answer.
    pub is_waiting: bool,
}

impl Task {
    pub fn new(kind: Kind, message: String) -> Task {
        Task { kind, message, retry: false, is_waiting: false }
    }
}

pub struct Run {
    pub id: String,
    pub task: Task,
    /// The newest stored message when the run began. The log covers all that follows it.
    after_message_id: i64,
    /// A `watch` is a value behind a lock, which wakes those who await it when it changes.
    log: watch::Sender<Log>,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Log {
    entries: Vec<Entry>,
    has_ended: bool,
}

/// What a run has used so far.
#[derive(Default)]
pub struct Tally {
    usage: Usage,
    is_estimated: bool,
    pub tools_used: Vec<String>,
}

impl Tally {
    pub fn add(&mut self, usage: Usage, is_estimate: bool) {
        self.usage += usage;
        self.is_estimated |= is_estimate;
    }

    pub fn usage_json(&self) -> Value {
        let mut counts = usage_json(self.usage);
        counts["estimated"] = json!(self.is_estimated);
        counts
    }
}

impl Run {
    pub fn new(task: Task, after_message_id: i64) -> Run {
        let id = format!("run_{:016x}", fastrand::u64(..));
        Run { id, task, after_message_id, log: watch::Sender::default(), tally: Mutex::default() }
    }

    /// For the agent's thread. Nothing is added after `done` or `error`.
    pub fn push(&self, name: &'static str, data: Value) {
        self.log.send_modify(|log| {
            if !log.has_ended {
                log.entries.push((name, data));
                log.has_ended = name == "done" || name == "error";
            }
        });
    }

    /// For a connection: every entry from the first, and then each new one, until the run ends.
    pub fn follow(&self) -> impl Stream<Item = Entry> + use<> {
        stream::unfold((self.log.subscribe(), 0), |(mut reader, next)| async move {
            let log = reader.wait_for(|log| next < log.entries.len() || log.has_ended).await;
            let entry = log.ok()?.entries.get(next)?.clone();
            Some((entry, (reader, next + 1)))
        })
    }

    pub fn tally(&self) -> MutexGuard<'_, Tally> {
        lock(&self.tally)
    }

    pub fn describe(&self) -> Value {
        json!({
            "run_id": self.id,
            "message": self.task.message,
            "resumed": self.task.kind == Kind::Resumed,
            "retry": self.task.retry,
            "after_message_id": self.after_message_id,
            "approval": null,
        })
    }
}
