//! One run's log, where the two worlds meet. The agent's thread adds to it and never waits. Any
//! number of connections read it, each at its own pace, and none of them holds a thread.

use crate::{ApiError, error::ApiResult, relay::Tally};
use futures_util::{Stream, stream};
use lesson_jail::Answer;
use lesson_sessions::call_json;
use lesson_streaming::StopFlag;
use miniagent::{Result, ToolCall, Value, json};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;
use tokio::sync::watch;

/// An event's name and its data.
pub type Entry = (&'static str, Value);

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A person's message, with a stream on which to ask for approval.
    Streamed,
    /// `POST /chat`, which cannot ask.
    Whole,
    /// Begun by a subagent's result.
    Resumed,
}

pub struct Run {
    pub id: String,
    pub kind: Kind,
    pub message: String,
    /// The newest stored message when the run began. The log covers all that follows it.
    pub after_message_id: i64,
    /// A `watch` is a value behind a lock, which wakes those who await it when it changes.
    log: watch::Sender<Log>,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Log {
    entries: Vec<Entry>,
    /// The approval that the thread is waiting for, and the way to answer it.
    question: Option<(Value, mpsc::Sender<Answer>)>,
    ending: Option<ApiResult<Value>>,
}

impl Run {
    pub fn new(id: String, kind: Kind, message: String, after_message_id: i64) -> Run {
        let (log, tally) = Default::default();
        Run { id, kind, message, after_message_id, log, tally }
    }

    pub fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For the agent's thread.
    pub fn push(&self, name: &'static str, data: Value) {
        self.log.send_modify(|log| log.entries.push((name, data)));
    }

    /// For a connection: every entry from the first, and then each new one, until the run ends.
    pub fn follow(&self) -> impl Stream<Item = Entry> + use<> {
        stream::unfold((self.log.subscribe(), 0), |(mut reader, next)| async move {
            let log = reader.wait_for(|log| next < log.entries.len() || log.ending.is_some()).await;
            let entry = log.ok()?.entries.get(next)?.clone();
            Some((entry, (reader, next + 1)))
        })
    }

    /// Adds the last entry: the reply, or the error.
    pub fn end(&self, ending: ApiResult<Value>) {
        self.log.send_modify(|log| {
            log.entries.push(match &ending {
                Ok(reply) => ("done", reply.clone()),
                Err(error) => ("error", error.json()),
            });
            log.ending = Some(ending);
        });
    }

    /// `None` while the run is under way.
    pub fn ending(&self) -> Option<ApiResult<Value>> {
        self.log.borrow().ending.clone()
    }

    pub fn describe(&self) -> Value {
        let approval = self.log.borrow().question.as_ref().map(|(question, _)| question.clone());
        json!({"run_id": self.id, "message": self.message, "resumed": self.kind == Kind::Resumed,
            "after_message_id": self.after_message_id, "approval": approval})
    }

    /// The other direction: the agent's thread asks, and sleeps until a request brings the answer.
    pub fn ask(&self, call: &ToolCall, stop: &StopFlag) -> Result<Answer> {
        if self.kind == Kind::Whole {
            return Ok(Answer::Nobody);
        }
        let (sender, answers) = mpsc::channel();
        let mut question = call_json(call);
        // Each question has a new id, so a second click cannot approve the next call.
        question["approval_id"] = json!(format!("approval_{:016x}", fastrand::u64(..)));
        self.log.send_modify(|log| {
            log.question = Some((question.clone(), sender));
            log.entries.push(("approval_requested", question.clone()));
        });
        let answer = loop {
            match answers.recv_timeout(Duration::from_millis(50)) {
                _ if stop.is_stopped() => break Answer::No,
                Ok(answer) => break answer,
                Err(_) => {}
            }
        };
        self.log.send_modify(|log| log.question = None);
        let decision = match answer {
            Answer::Yes => "allow",
            Answer::Always => "always",
            _ => "refuse",
        };
        let approval_id = &question["approval_id"];
        let resolved = json!({"approval_id": approval_id, "id": call.id, "decision": decision});
        self.push("approval_resolved", resolved);
        stop.check().map(|()| answer)
    }

    /// Only the first answer to a question counts.
    pub fn answer(&self, approval_id: &str, answer: Answer) -> ApiResult<()> {
        let mut asked = None;
        self.log.send_modify(|log| {
            asked = log.question.take_if(|(question, _)| question["approval_id"] == approval_id);
        });
        let sent = asked.and_then(|(_, sender)| sender.send(answer).ok());
        sent.ok_or_else(no_such_approval)
    }
}

pub fn no_such_approval() -> ApiError {
    ApiError::not_found("APPROVAL_NOT_FOUND", "that call is no longer waiting for an answer")
}
