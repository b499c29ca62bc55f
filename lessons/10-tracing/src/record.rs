//! The file format. People keep traces, so a kind of record may be added but never changed.

use miniagent::{Message, Outcome, Usage, Value};
use serde::{Deserialize, Serialize};

/// One line of a trace: `{"at_ms": 12, "type": "user", "text": "Hello"}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Milliseconds since the trace began.
    pub at_ms: u64,
    /// In a tool's result: when the tool began. A batch's results are all written at its end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub started_ms: Option<u64>,
    #[serde(flatten)]
    pub entry: Entry,
}

/// A call takes two records, one before it and one after, so one that never ends leaves a mark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Entry {
    /// The first line. `model` is the LLM_MODEL setting.
    Start {
        version: u32,
        unix_ms: u64,
        model: Option<String>,
    },
    User {
        text: String,
    },
    /// `number` pairs a request with its reply, since several threads may share one trace.
    Request {
        number: u64,
        strategy: String,
        messages: Vec<Message>,
        tools: Vec<Value>,
    },
    Reply {
        number: u64,
        ms: u64,
        message: Message,
        usage: Option<Usage>,
        cut_short: bool,
    },
    /// In place of a reply, when the call failed or was stopped.
    NoReply {
        number: u64,
        ms: u64,
        error: String,
    },
    /// `arguments` is as the model wrote it, even if that is not JSON.
    Call {
        id: String,
        name: String,
        arguments: String,
    },
    Result {
        id: String,
        name: String,
        ms: u64,
        ok: bool,
        text: String,
    },
    /// A plan, a warning, or the conversation being cleared.
    Note {
        text: String,
    },
    /// See [`ending`].
    End {
        outcome: String,
        text: String,
    },
    /// A kind that a later release wrote.
    #[serde(other)]
    Unknown,
}

/// An outcome as it is stored: its name, and the answer or the reason why there is none.
pub fn ending(outcome: &Outcome) -> (&'static str, String) {
    match outcome {
        Outcome::Answered(answer) => ("answered", answer.clone()),
        Outcome::StepLimit(steps) => ("step_limit", format!("no answer after {steps} steps")),
        Outcome::Stopped(reason) => ("stopped", reason.clone()),
        Outcome::Failed(error) => ("failed", error.clone()),
        other => ("failed", format!("{other:?}")),
    }
}
