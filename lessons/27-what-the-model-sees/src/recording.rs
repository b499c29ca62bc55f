//! A recording of the real model's answers, so that the lesson also runs with no download.
//!
//! The file's first line says what was recorded. Each other line has a question and its answer.

use crate::tokens::Source;
use miniagent::Result;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::HashMap;

pub struct Recording {
    pub about: String,
    answers: HashMap<String, Value>,
}

impl Recording {
    pub fn read(file: &str) -> Result<Recording> {
        let mut lines = file.lines();
        let about = serde_json::from_str(lines.next().unwrap_or_default())?;
        let answers = lines.map(serde_json::from_str).collect::<serde_json::Result<_>>()?;
        Ok(Recording { about, answers })
    }
}

impl Source for Recording {
    fn ask(&self, what: &str, body: Value) -> Result<Value> {
        let missing = "the recording has only the path that the best tokens take. \
            For any other, add --local";
        Ok(self.answers.get(&question(what, body)).ok_or(missing)?.clone())
    }
}

/// Passes each question on to a source, and keeps the answer.
pub struct Recorder<'a> {
    source: &'a dyn Source,
    lines: RefCell<Vec<String>>,
}

impl<'a> Recorder<'a> {
    pub fn new(source: &'a dyn Source, about: &str) -> Recorder<'a> {
        Recorder { source, lines: RefCell::new(vec![format!("{}\n", json!(about))]) }
    }

    /// The text for [`Recording::read`].
    pub fn file(&self) -> String {
        self.lines.borrow().concat()
    }
}

impl Source for Recorder<'_> {
    fn ask(&self, what: &str, body: Value) -> Result<Value> {
        let answer = self.source.ask(what, body.clone())?;
        let line = format!("{}\n", json!([question(what, body), answer]));
        if !self.lines.borrow().contains(&line) {
            self.lines.borrow_mut().push(line);
        }
        Ok(answer)
    }
}

/// A question can hold hundreds of tokens, so the file has only a fingerprint of it.
fn question(what: &str, mut body: Value) -> String {
    // The model never sees a call's id, and each learner chooses their own.
    let messages = body.get_mut("messages").and_then(Value::as_array_mut);
    for message in messages.into_iter().flatten() {
        message["tool_call_id"].take();
        for call in message["tool_calls"].as_array_mut().into_iter().flatten() {
            let function = &call["function"];
            let arguments = function["arguments"].as_str().map(str::parse::<Value>);
            *call = json!([function["name"], arguments.and_then(|parsed| parsed.ok())]);
        }
    }
    body.sort_all_objects();

    let mut fingerprint: u64 = 0;
    for byte in body.to_string().bytes() {
        fingerprint = fingerprint.wrapping_mul(1_000_003).wrapping_add(byte.into());
    }
    format!("{what} {fingerprint:016x}")
}
