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

/// What a run is asked to do.
#[derive(Default)]
pub struct Task {
    pub message: String,
    /// The message is the results of subagents, and no person sent it.
    pub resumed: bool,
    /// It came by `POST /chat`, which has no stream on which to ask for approval.
    pub cannot_ask: bool,
    /// The last run had this message and failed.
    pub retry: bool,
    /// The message is in the conversation already, and has no answer.
    pub is_waiting: bool,
}

pub struct Run {
    pub id: String,
    pub task: Task,
    /// The newest stored message when the run began. The log covers all that follows it.
    after_message_id: i64,
    /// A `watch` is a value behind a lock, which wakes those who await it when it changes.
    log: watch::Sender<Vec<Entry>>,
    tally: Mutex<Tally>,
}

/// What a run has used so far.
#[derive(Default)]
pub struct Tally {
    pub usage: Usage,
    pub is_estimated: bool,
    pub tools_used: Vec<String>,
}

/// Token counts, and whether some of them are our own estimate.
pub fn counts_json(usage: Usage, is_estimated: bool) -> Value {
    let mut counts = usage_json(usage);
    counts["estimated"] = json!(is_estimated);
    counts
}

impl Run {
    pub fn new(task: Task, after_message_id: i64) -> Run {
        let id = format!("run_{:016x}", fastrand::u64(..));
        Run { id, task, after_message_id, log: watch::Sender::default(), tally: Mutex::default() }
    }

    /// For the agent's thread. Nothing is added after `done` or `error`.
    pub fn push(&self, name: &'static str, data: Value) {
        self.log.send_modify(|log| {
            if !has_ended(log) {
                log.push((name, data));
            }
        });
    }

    /// For a connection: every entry from the first, and then each new one, until the run ends.
    pub fn follow(&self) -> impl Stream<Item = Entry> + use<> {
        stream::unfold((self.log.subscribe(), 0), |(mut reader, next)| async move {
            let log = reader.wait_for(|log| next < log.len() || has_ended(log)).await;
            let entry = log.ok()?.get(next)?.clone();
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
            "resumed": self.task.resumed,
            "retry": self.task.retry,
            "after_message_id": self.after_message_id,
            "approval": null,
        })
    }
}

fn has_ended(log: &[Entry]) -> bool {
    matches!(log.last(), Some(("done" | "error", _)))
}
