//! The idea: show each piece of text as it arrives, and join all the pieces into the JSON that the
//! server would have sent whole. The core's `decode` then reads that JSON.

use crate::merge::{continued_call, merge};
use crate::thinking::Thinking;
use lesson_common::events::{Events, Part};
use miniagent::model::decode::{decode, text_of};
use miniagent::{Client, OnText, Reply, Result, Value, json, model::ollama};
use std::io::{self, BufRead, ErrorKind};

/// Reads one reply. If the connection is at fault, the error is an `io::Error`.
pub(crate) fn read(
    client: &Client,
    mut events: Events<impl BufRead>,
    on_text: OnText,
) -> Result<Reply> {
    let mut draft = Draft::default();
    let mut thinking = Thinking::default();

    while let Some(chunk) = next_chunk(client, &mut events, &mut draft)? {
        let text = draft.add(&chunk);
        on_text(&thinking.hide(&text))?;
    }
    on_text(&thinking.rest())?;

    let whole = if draft.finished {
        draft.into_response().to_string()
    } else if draft.message.is_null() && !draft.other_lines.is_empty() {
        // The server ignored `stream`, and answered as usual.
        draft.other_lines
    } else {
        // Half a reply can hold half a call, such as a file's first half. None of it may run.
        return Err(ended_early());
    };
    decode(&whole).map_err(|error| client.error(&error.to_string(), &whole))
}

/// The next chunk, or `None` at the end. A line that holds no chunk gives `null`.
fn next_chunk(
    client: &Client,
    events: &mut Events<impl BufRead>,
    draft: &mut Draft,
) -> Result<Option<Value>> {
    let part = match events.next() {
        Some(Ok(part)) => part,
        // Once the server has finished, a dropped connection loses only the token counts.
        Some(Err(_)) if draft.finished => return Ok(None),
        // The connection dropped inside a character.
        Some(Err(error)) if error.kind() == ErrorKind::InvalidData => return Err(ended_early()),
        Some(Err(error)) => return Err(error.into()),
        None => return Ok(None),
    };

    let chunk = match part {
        Part::Data(data) if data == "[DONE]" => {
            draft.finished = true;
            return Ok(None);
        }
        Part::Data(data) => parse(client, &data)?,
        Part::Other(line) if line.starts_with("error:") => parse(client, &line)?,
        Part::Other(line) if client.is_ollama() => from_ollama(&parse(client, &line)?),
        Part::Other(line) => {
            draft.other_lines += &line;
            Value::Null
        }
        Part::Nothing => Value::Null,
    };
    Ok(Some(chunk))
}

/// A stream begins with status 200, so a later error can only come in place of a chunk.
fn parse(client: &Client, data: &str) -> Result<Value> {
    match serde_json::from_str(data) {
        Ok(chunk) if !is_error(&chunk) => Ok(chunk),
        Err(error) if error.is_eof() => Err(ended_early()),
        _ => Err(client.error("the stream has an error in it", data)),
    }
}

/// Ollama sends one JSON object on each line. Its `message` holds only what is new.
fn from_ollama(line: &Value) -> Value {
    let mut chunk = ollama::response(line);
    let choice = &mut chunk["choices"][0];
    choice["delta"] = choice["message"].take();
    if line["done"] == true && choice["finish_reason"].is_null() {
        choice["finish_reason"] = json!("stop");
    }
    chunk
}

fn ended_early() -> miniagent::Error {
    io::Error::new(ErrorKind::UnexpectedEof, "the stream ended early").into()
}

/// The reply so far.
#[derive(Default)]
struct Draft {
    message: Value,
    calls: Vec<Value>,
    usage: Value,
    finish_reason: Value,
    /// The server has said that this is all.
    finished: bool,
    /// What the server sent outside any event.
    other_lines: String,
}

impl Draft {
    /// Takes one chunk, and returns the text that it adds.
    fn add(&mut self, chunk: &Value) -> String {
        if chunk.is_null() {
            return String::new();
        }

        let choice = &chunk["choices"][0];
        let reason = choice["finish_reason"].as_str().unwrap_or_default();
        if !reason.is_empty() {
            self.finish_reason = json!(reason);
            self.finished = true;
        }

        // Some providers put the usage inside the choice.
        merge(&mut self.usage, "usage", &choice["usage"]);
        merge(&mut self.usage, "usage", &chunk["usage"]);

        // The delta's calls go into our list of calls, and the rest of it into the message.
        let mut delta = choice["delta"].as_object().cloned().unwrap_or_default();
        if let Some(Value::Array(fragments)) = delta.remove("tool_calls") {
            for fragment in &fragments {
                self.add_fragment(fragment);
            }
        }
        let text = text_of(&choice["delta"]["content"]);
        delta.insert("content".into(), json!(text));
        merge(&mut self.message, "message", &Value::Object(delta));
        text
    }

    /// Ollama sends a call whole, and llama.cpp a few characters at a time.
    fn add_fragment(&mut self, fragment: &Value) {
        if !fragment.is_object() {
            return;
        }
        match continued_call(&self.calls, fragment) {
            Some(place) => merge(&mut self.calls[place], "call", fragment),
            None => self.calls.push(fragment.clone()),
        }
    }

    fn into_response(mut self) -> Value {
        // `index` only told us where a fragment went.
        for call in &mut self.calls {
            if let Some(fields) = call.as_object_mut() {
                fields.remove("index");
            }
        }

        self.message["tool_calls"] = json!(self.calls);
        let choice = json!({"message": self.message, "finish_reason": self.finish_reason});
        json!({"choices": [choice], "usage": self.usage})
    }
}

fn is_error(chunk: &Value) -> bool {
    let choice = &chunk["choices"][0];
    let has_error = !chunk["error"].is_null() || !choice["error"].is_null();
    has_error || chunk["object"] == "error" || choice["finish_reason"] == "error"
}
