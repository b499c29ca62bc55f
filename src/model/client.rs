//! A real model, over HTTP: build a body, POST it, decode the reply.

use crate::{Config, Error, Model, OnText, Reply, Request, Result, console::show, executor::clip};
use serde_json::{Value, json};
use std::{io::ErrorKind, net::IpAddr, time::Duration};
use ureq::{Body, Error as Failure, Error::Io, Error::StatusCode, Error::Timeout};

const NO_SERVER: &str = "Start Ollama (`ollama serve`) and pull the model (`ollama pull`), set \
    LLM_MODE=remote and LLM_REMOTE_URL for a remote provider, or try --demo";

/// Clones share one kept-alive connection.
#[derive(Clone)]
pub struct Client {
    pub url: String,
    pub model: String,
    key: String,
    /// Merged into every request.
    extra: Value,
    http: ureq::Agent,
}

/// It waits for the whole reply, so it has no early text to pass on. Lesson 8 streams.
impl Model for Client {
    fn chat(&self, request: &Request, _on_text: OnText) -> Result<Reply> {
        let text = self.post(&self.body(request), |mut body| body.read_to_string())?;
        super::decode::decode(&text).map_err(|error| self.error(&error.to_string(), &text))
    }
}

impl Client {
    /// Checks the settings. Nothing is sent until the first `chat`.
    pub fn new(config: &Config) -> Result<Client> {
        let base = match config.choice("LLM_MODE", &["local", "remote"])? {
            "local" => config.url("LLM_LOCAL_URL", "http://localhost:11434/v1")?,
            _ => config.url("LLM_REMOTE_URL", "")?,
        };
        let url = format!("{}/chat/completions", base.trim_end_matches('/'));
        let model = config.get("LLM_MODEL").unwrap_or("qwen3:8b").to_string();
        let key = config.get("LLM_API_KEY").unwrap_or("ollama").to_string();
        let extra = extra_fields(config, &url, model.to_lowercase().contains("qwen"))?;
        let http = http_client(&url, config.positive("LLM_TIMEOUT", "600")?);
        Ok(Client { url, model, key, extra, http })
    }

    /// As little as possible, since some servers refuse unknown fields or an empty `tools`.
    pub fn body(&self, request: &Request) -> Value {
        let mut body = self.extra.clone();
        body["model"] = json!(self.model);
        body["messages"] = json!(request.messages);
        if !request.tools.is_empty() {
            let wrap = |tool| json!({"type": "function", "function": tool});
            body["tools"] = request.tools.iter().map(wrap).collect();
        }
        body
    }

    /// Sends `body` and has `read` take in a good response. When the server is busy or the
    /// connection drops, tries three more times: enough for a hiccup, too few to hide an outage.
    pub fn post<T>(&self, body: &Value, read: impl Fn(Body) -> Result<T, Failure>) -> Result<T> {
        let mut waits = [0.25, 0.5, 1.0].map(Duration::from_secs_f32).into_iter();
        loop {
            let request = self.http.post(&self.url).content_type("application/json");
            let request = request.header("Authorization", format!("Bearer {}", self.key));
            // A refusal's body says why, so we keep it to show.
            let (mut words, mut asked_wait) = (String::new(), None);
            let result = request.send(body.to_string()).and_then(|mut response| {
                if response.status().is_success() {
                    return read(response.into_body());
                }
                words = response.body_mut().read_to_string().unwrap_or_default();
                asked_wait = retry_after(response.headers());
                Err(StatusCode(response.status().as_u16()))
            });
            let Err(failure) = result else { return Ok(result?) };
            let (may_pass, advice) = explain(&failure);
            let Some(wait) = waits.next().filter(|_| may_pass) else {
                return Err(self.error(&format!("{failure}. {advice}"), &words));
            };
            show("Retry", &failure.to_string());
            std::thread::sleep(asked_wait.unwrap_or(wait));
        }
    }

    /// An error that names the model and the URL, with the server's own `words` below it.
    pub fn error(&self, problem: &str, words: &str) -> Error {
        let text = format!("{} at {}: {problem}\n{}", self.model, self.url, words.trim());
        clip(self.hide_key(&text).trim(), 800).into()
    }

    /// Some servers quote the key back. One as short as `ollama` is a placeholder, and stays.
    pub fn hide_key(&self, text: &str) -> String {
        if self.key.len() > 6 { text.replace(&self.key, "[key]") } else { text.to_string() }
    }
}

/// Whether a failure may pass by itself, and what the user can do about it.
fn explain(failure: &Failure) -> (bool, &'static str) {
    match failure {
        StatusCode(401 | 403) | Failure::Http(_) => (false, "Check LLM_API_KEY"),
        StatusCode(404) => (false, "Is LLM_MODEL pulled, and does the URL end in /v1?"),
        StatusCode(code) => (matches!(code, 408 | 429 | 500..), "The request was refused"),
        // A dropped connection is worth another try. With nobody listening, say so at once.
        Io(error) => (error.kind() != ErrorKind::ConnectionRefused, NO_SERVER),
        Timeout(ureq::Timeout::Global) => (false, "For a slow model, raise LLM_TIMEOUT"),
        _ => (false, NO_SERVER),
    }
}

/// A busy server may say how many seconds to wait. We give it half a minute at most.
fn retry_after(headers: &ureq::http::HeaderMap) -> Option<Duration> {
    let seconds: u64 = headers.get("retry-after")?.to_str().ok()?.parse().ok()?;
    Some(Duration::from_secs(seconds.min(30)))
}

/// The user's LLM_EXTRA_BODY, and the switch that turns thinking off. Each server has its own
/// switch, and hosted providers refuse the ones that they don't know.
fn extra_fields(config: &Config, url: &str, qwen: bool) -> Result<Value> {
    let mode = config.choice("LLM_THINK_MODE", &["auto", "on", "off"])?;
    let off = mode == "off" || (mode == "auto" && qwen);
    let mut fields = serde_json::Map::new();
    if off && (url.contains("dashscope") || url.contains("siliconflow")) {
        fields.insert("enable_thinking".into(), json!(false));
    } else if off && (url.starts_with("http:") || qwen) {
        // Ollama reads the first and llama.cpp the second, and each ignores the other.
        fields.insert("reasoning_effort".into(), json!("none"));
        fields.insert("chat_template_kwargs".into(), json!({"enable_thinking": false}));
    }
    let own = serde_json::from_str(config.get("LLM_EXTRA_BODY").unwrap_or("{}"));
    fields.append(&mut own.map_err(|_| "set LLM_EXTRA_BODY to a JSON object, in single quotes")?);
    Ok(Value::Object(fields))
}

/// Left alone, ureq waits for ever, drops an error's body, and sends even localhost to a proxy.
/// Redirects are not followed, since that would turn a POST into a GET.
pub fn http_client(url: &str, seconds: u32) -> ureq::Agent {
    let uri: ureq::http::Uri = url.to_lowercase().parse().unwrap_or_default();
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    let loopback = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    let setup = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0);
    let setup = setup.proxy(if loopback { None } else { ureq::Proxy::try_from_env() });
    let setup = setup.timeout_connect(Some(Duration::from_secs(10)));
    setup.timeout_global(Some(Duration::from_secs(seconds.into()))).build().into()
}
