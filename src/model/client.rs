//! A real model, over HTTP: build a JSON body, POST it, and decode the reply.
//! That is `chat`, `body` and `send`. The rest reads the settings and words the errors.

use super::http::{Failure, http_client, is_loopback, without_secrets};
use super::{decode::decode, ollama};
use crate::{Config, Error, Model, OnText, Reply, Request, Result, Value, executor::clip, json};
use serde_json::Map;

const NO_LOCAL_SERVER: &str = "Start Ollama (`ollama serve`) and pull the model (`ollama pull`), \
    or set LLM_MODE=remote and LLM_REMOTE_URL for a remote provider";
const NO_REMOTE_SERVER: &str = "Check LLM_REMOTE_URL, your network and your proxy";

/// Where the model is, and how to reach it.
#[derive(Clone)]
pub struct Client {
    /// Such as `https://api.openai.com/v1/chat/completions`.
    pub url: String,
    /// The model's name on that server.
    pub model: String,
    /// What to tell the user when nothing answers at `url`.
    pub no_server_advice: String,
    /// Fields that go into every request, such as a temperature. A `null` is not sent.
    pub extra: Map<String, Value>,
    /// It is private, so that no other code can print it.
    key: String,
    /// Only Ollama lets a request choose the size of the context.
    context_tokens: u32,
    /// ureq's name for an HTTP connection is also "agent". It is not ours.
    http: ureq::Agent,
}

impl Model for Client {
    /// Waits for the whole reply, so it has no early text for `on_text`.
    fn chat(&self, request: &Request, _on_text: OnText) -> Result<Reply> {
        let body = self.body(request);
        let text = self.post(&body)?;
        decode(&text).map_err(|problem| self.error(&problem.to_string(), &text))
    }
}

impl Client {
    /// The JSON to send. It says little, as some servers refuse unknown fields.
    pub fn body(&self, request: &Request) -> Value {
        // Fields such as `miniagent_from` are notes for our own program.
        let mut messages = request.messages.clone();
        for message in &mut messages {
            message.extra.retain(|name, _| !name.starts_with("miniagent_"));
        }
        let mut body = json!({"model": self.model, "messages": messages});

        // Each spec goes inside a small wrapper. Some servers refuse an empty list.
        let wrap = |spec: &Value| json!({"type": "function", "function": spec});
        if !request.tools.is_empty() {
            body["tools"] = request.tools.iter().map(wrap).collect();
        }

        // The user's own fields come last, so they win.
        for (name, value) in self.extra.iter().filter(|(_, value)| !value.is_null()) {
            body[name] = value.clone();
        }
        if self.is_ollama() { ollama::body(&body, self.context_tokens) } else { body }
    }

    /// Sends `body`, and waits for the whole text of the response.
    pub fn post(&self, body: &Value) -> Result<String> {
        let text = self.send(body)?.read_to_string();
        text.map_err(|cause| self.failure(cause, "").into())
    }

    /// One plain HTTP call. This is all that "calling a model" means.
    /// It returns the response before reading it, so that lesson 8 can read it in pieces.
    pub fn send(&self, body: &Value) -> Result<ureq::Body> {
        // The key goes in a header. A local server ignores it.
        let request = self.http.post(&self.url).header("Content-Type", "application/json");
        let request = request.header("Authorization", format!("Bearer {}", self.key));
        let mut response = request.send(body.to_string()).map_err(|why| self.failure(why, ""))?;
        if response.status().is_success() {
            return Ok(response.into_body());
        }

        // The server refused. Its words say why, and a header may say how long to wait.
        let words = response.body_mut().read_to_string().unwrap_or_default();
        let mut failure = self.failure(ureq::Error::StatusCode(response.status().as_u16()), &words);
        if let Some(seconds) = response.headers().get("retry-after") {
            failure.retry_after = seconds.to_str().unwrap_or_default().parse().ok();
        }
        Err(failure.into())
    }

    /// Checks the settings. Nothing is sent until the first `chat`.
    pub fn new(config: &Config) -> Result<Client> {
        let (base, advice) = match config.choice("LLM_MODE", &["local", "remote"])? {
            "local" => (config.url("LLM_LOCAL_URL", "http://127.0.0.1:11434")?, NO_LOCAL_SERVER),
            _ => (config.url("LLM_REMOTE_URL", "")?, NO_REMOTE_SERVER),
        };
        let url = chat_url(&base);
        let model = config.get("LLM_MODEL").unwrap_or("qwen3:8b").to_string();
        Ok(Client {
            no_server_advice: advice.to_string(),
            extra: extra_fields(config, &url, &model.to_lowercase())?,
            key: config.get("LLM_API_KEY").unwrap_or("ollama").to_string(),
            context_tokens: config.context_tokens()?,
            http: http_client(&url, config.positive("LLM_TIMEOUT", "600")?),
            url,
            model,
        })
    }

    /// Whether we speak Ollama's own API, and not the one that OpenAI made usual.
    pub fn is_ollama(&self) -> bool {
        without_secrets(&self.url).ends_with("/api/chat")
    }

    /// The error for a request that got no good response, with advice for the user.
    pub fn failure(&self, cause: ureq::Error, words: &str) -> Failure {
        let advice = Failure::advice(&cause).unwrap_or(&self.no_server_advice);
        let text = self.error(&format!("{cause}. {advice}"), words).to_string();
        Failure { cause, retry_after: None, text }
    }

    /// An error that names the model and the URL, with the server's own words below it.
    pub fn error(&self, problem: &str, words: &str) -> Error {
        let text = format!("{} at {}: {problem}\n{}", self.model, self.url, words.trim());
        clip(self.hide_key(&text).trim(), 800).into()
    }

    /// Some servers quote the key back. The default key is no secret, and a common word.
    pub fn hide_key(&self, text: &str) -> String {
        let text = text.replace(&self.url, &without_secrets(&self.url));
        if self.key.len() > "ollama".len() { text.replace(&self.key, "[key]") } else { text }
    }
}

/// People paste the address with or without its end, and some need a query.
///
/// | Given | Used |
/// |---|---|
/// | `https://host/v1` | `https://host/v1/chat/completions` |
/// | Ollama's port, as in `http://host:11434/v1` | `http://host:11434/api/chat` |
/// | `https://host/api` | `https://host/api/chat` |
fn chat_url(base: &str) -> String {
    let (path, query) = base.split_at(base.find('?').unwrap_or(base.len()));
    let path = path.trim_end_matches('/');
    let server = path.trim_end_matches("/v1");

    // A complete address is used as it is, on any port.
    if path.ends_with("/chat/completions") || path.ends_with("/api/chat") {
        return format!("{path}{query}");
    }
    if path.ends_with("/api") || server.ends_with(":11434") {
        return format!("{}/api/chat{query}", server.trim_end_matches("/api"));
    }
    format!("{path}/chat/completions{query}")
}

/// LLM_EXTRA_BODY, and the fields that switch thinking off. Thinking is slow on a laptop.
fn extra_fields(config: &Config, url: &str, model: &str) -> Result<Map<String, Value>> {
    let own = serde_json::from_str(config.get("LLM_EXTRA_BODY").unwrap_or("{}"));
    let mut fields: Map<_, _> =
        own.or(Err("LLM_EXTRA_BODY needs JSON fields, in single quotes"))?;

    // A Qwen model with "thinking" in its name cannot stop thinking.
    let can_switch = model.contains("qwen") && !model.contains("thinking");
    let mode = config.choice("LLM_THINK_MODE", &["auto", "on", "off"])?;
    let switch_off = mode == "off" || (mode == "auto" && can_switch);

    // The first field is for Ollama, and the second for llama.cpp. Hosted providers, which
    // all use https, would refuse them. `or_insert` lets the user's own value win.
    if switch_off && (is_loopback(url) || url.starts_with("http://")) {
        fields.entry("reasoning_effort").or_insert(json!("none"));
        fields.entry("chat_template_kwargs").or_insert(json!({"enable_thinking": false}));
    }
    Ok(fields)
}
