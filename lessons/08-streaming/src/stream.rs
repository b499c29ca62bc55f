//! The idea: show each piece of text as it arrives, and join all the pieces into the JSON that the
//! server would have sent whole. The core's `decode` then reads that JSON.

use crate::merge::{continued_call, merge};
use crate::{events::Events, thinking::Thinking};
use miniagent::model::decode::{decode, text_of};
use miniagent::{Client, OnText, Reply, Result, Value, json};
use std::io::{self, BufRead};

/// Reads one reply. If the connection is at fault, the error is an `io::Error`.
pub(crate) fn read(
    client: &Client,
    mut events: Events<impl BufRead>,
    on_text: OnText,
) -> Result<Reply> {
    let mut draft = Draft::default();
    let mut thinking = Thinking::default();

    while let Some(data) = next_event(&mut events, &draft)? {
        if data == "[DONE]" {
            draft.finished = true;
            break;
        }
        let text = draft.add(&data).map_err(|error| client.error(&error.to_string(), &data))?;
        on_text(&thinking.hide(&text))?;
    }

    let whole = match events.plain_body() {
        // The server ignored `stream`, and answered as usual.
        Some(body) => body,
        None if draft.finished => draft.into_response().to_string(),
        // Half a reply can hold half a call, such as a file's first half. None of it may run.
        None => {
            let early = io::Error::new(io::ErrorKind::UnexpectedEof, "the stream ended early");
            return Err(early.into());
        }
    };

    on_text(&thinking.rest())?;
    decode(&whole).map_err(|error| client.error(&error.to_string(), &whole))
}

/// Once the server has finished, a dropped connection loses only the token counts.
fn next_event(events: &mut Events<impl BufRead>, draft: &Draft) -> io::Result<Option<String>> {
    match events.next() {
        Err(_) if draft.finished => Ok(None),
        result => result,
    }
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
}

impl Draft {
    /// Reads one event's data, and returns the text that it adds.
    fn add(&mut self, data: &str) -> Result<String> {
        if data.is_empty() {
            return Ok(String::new());
        }
        let chunk: Value = serde_json::from_str(data).map_err(|_| "an event is not whole JSON")?;
        if is_error(&chunk) {
            return Err("the server sent an error".into());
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
        Ok(text)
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

/// A stream begins with status 200, so a later error can only come as a chunk.
fn is_error(chunk: &Value) -> bool {
    let choice = &chunk["choices"][0];
    let has_error = !chunk["error"].is_null() || !choice["error"].is_null();
    has_error || chunk["object"] == "error" || choice["finish_reason"] == "error"
}
