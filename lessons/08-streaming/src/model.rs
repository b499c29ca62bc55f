//! The streaming model. The body and the POST are the core client's.

use crate::stream;
use lesson_common::{StopFlag, events::Events, interruptible};
use miniagent::{Client, Model, OnText, Reply, Request, Result, Value, json};
use std::io::{self, BufReader};

/// Each token comes wrapped in some 250 bytes of JSON, so this allows a million of them.
const MAX_STREAM_BYTES: u64 = 256_000_000;

pub struct Streaming {
    client: Client,
    stop: StopFlag,
}

impl Streaming {
    /// Setting `stop` ends a call at once, even while the server says nothing.
    pub fn new(client: Client, stop: StopFlag) -> Streaming {
        Streaming { client, stop }
    }
}

impl Model for Streaming {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let mut body = self.client.body(request);
        body["stream"] = json!(true);
        // Only Ollama reports a stream's tokens unasked. LLM_EXTRA_BODY can say not to ask.
        if !self.client.is_ollama() && !self.client.extra.contains_key("stream_options") {
            body["stream_options"] = json!({"include_usage": true});
        }

        let client = self.client.clone();
        let call = move |on_text: OnText| post(&client, &body, on_text);
        interruptible(|| self.stop.check(), on_text, call)
    }
}

fn post(client: &Client, body: &Value, on_text: OnText) -> Result<Reply> {
    let reader = client.send(body)?.into_with_config().limit(MAX_STREAM_BYTES).reader();
    let result = stream::read(client, Events::new(BufReader::new(reader)), on_text);

    // As a `Failure`, a dropped connection can be tried again by the core's guard.
    result.map_err(|error| match error.downcast::<io::Error>() {
        Ok(dropped) => client.failure((*dropped).into(), "").into(),
        Err(other) => other,
    })
}
