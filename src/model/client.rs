//! A real model, over HTTP: build a JSON body, POST it, and decode the reply.
//!
//! More of `Client`'s methods are in `support/`: `new` reads the settings, and
//! `post` calls `send` again when the server is busy.

use crate::model::decode::decode;
use crate::support::quirks;
use crate::{Model, OnText, Reply, Request, Result, Value, json};
use ureq::{Body, http::Response};

pub use crate::support::http::http_client;

/// Where the model is, and how to reach it.
#[derive(Clone)]
pub struct Client {
    /// Such as `http://localhost:11434/v1/chat/completions`.
    pub url: String,
    /// The model's name on that server.
    pub model: String,
    /// What to tell the user when nothing answers at `url`.
    pub no_server_advice: String,
    // `pub(crate)` means that only miniagent's own code can use it.
    pub(crate) key: String,
    /// Fields that go into every request, such as a temperature.
    pub(crate) extra: Value,
    /// ureq's name for an HTTP connection is also "agent". It is not ours.
    pub(crate) http: ureq::Agent,
}

impl Model for Client {
    /// Waits for the whole reply, so it has no early text for `on_text`.
    fn chat(&self, request: &Request, _on_text: OnText) -> Result<Reply> {
        let body = self.body(request);

        // `post` calls `send`, below. We tell it how to read the response: as one text.
        let read_all = |mut response: Body| response.read_to_string();
        let text = self.post(&body, read_all)?;

        match decode(&text) {
            Ok(reply) => Ok(reply),
            // `error` adds the URL and the server's own words to the message.
            Err(problem) => Err(self.error(&problem.to_string(), &text)),
        }
    }
}

impl Client {
    /// The JSON to send. It says little, as some servers refuse unknown fields.
    pub fn body(&self, request: &Request) -> Value {
        let mut body = self.extra.clone();
        body["model"] = json!(self.model);
        body["messages"] = json!(request.messages);

        // Each spec goes inside a small wrapper.
        let mut tools = Vec::new();
        for spec in &request.tools {
            tools.push(json!({"type": "function", "function": spec}));
        }

        // Some servers refuse an empty list.
        if !tools.is_empty() {
            body["tools"] = json!(tools);
        }

        // This removes or renames the few things that some provider refuses.
        quirks::repair_request(&mut body);
        body
    }

    /// One plain HTTP call. This is all that "calling a model" means.
    /// The second type in this `Result` says that the error is ureq's, and not ours.
    pub(crate) fn send(&self, body: &Value) -> Result<Response<Body>, ureq::Error> {
        self.http
            .post(&self.url)
            .header("Content-Type", "application/json")
            .header("Authorization", format!("Bearer {}", self.key))
            .send(body.to_string())
    }
}
