//! From the settings to a [`Client`], with the fields that its provider takes.

use crate::support::http::{host, http_client, is_loopback};
use crate::{Client, Config, Result, Value, json};

const NO_LOCAL_SERVER: &str = "Start Ollama (`ollama serve`) and pull the model (`ollama pull`), \
    or set LLM_MODE=remote and LLM_REMOTE_URL for a remote provider";
const NO_REMOTE_SERVER: &str = "Check LLM_REMOTE_URL, your network and your proxy";

/// SiliconFlow refuses its switch on some Qwen models. These take it.
const SILICONFLOW_THINKERS: [&str; 3] = ["qwen/qwen3-8b", "qwen/qwen3-14b", "qwen/qwen3-32b"];

impl Client {
    /// Checks the settings. Nothing is sent until the first `chat`.
    pub fn new(config: &Config) -> Result<Client> {
        let (base, advice) = match config.choice("LLM_MODE", &["local", "remote"])? {
            "local" => (config.url("LLM_LOCAL_URL", "http://localhost:11434/v1")?, NO_LOCAL_SERVER),
            _ => (config.url("LLM_REMOTE_URL", "")?, NO_REMOTE_SERVER),
        };
        let url = chat_url(&base);
        let model = config.get("LLM_MODEL").unwrap_or("qwen3:8b").to_string();
        let key = config.get("LLM_API_KEY").unwrap_or("ollama").to_string();
        let http = http_client(&url, config.positive("LLM_TIMEOUT", "600")?);

        // The user's own fields come last, so they win.
        let mut extra = thinking_switch(config, &url, &model.to_lowercase())?;
        let own = config.get("LLM_EXTRA_BODY").unwrap_or("{}");
        let Ok(Value::Object(own)) = serde_json::from_str(own) else {
            return Err("set LLM_EXTRA_BODY to a JSON object, in single quotes".into());
        };
        for (name, value) in own {
            extra[name] = value;
        }
        Ok(Client { url, model, no_server_advice: advice.to_string(), key, extra, http })
    }

    /// Whether the settings give this field a value, or remove it with `null`.
    pub fn sets_field(&self, name: &str) -> bool {
        self.extra.get(name).is_some()
    }
}

/// People paste the address with or without its end, and some need a query.
fn chat_url(base: &str) -> String {
    let (path, query) = base.split_at(base.find('?').unwrap_or(base.len()));
    let path = path.trim_end_matches('/').trim_end_matches("/chat/completions");
    format!("{path}/chat/completions{query}")
}

/// The fields that switch thinking off. Each server has its own, and a hosted
/// provider refuses a request with one that it does not know.
fn thinking_switch(config: &Config, url: &str, model: &str) -> Result<Value> {
    let mode = config.choice("LLM_THINK_MODE", &["auto", "on", "off"])?;
    let always_thinks = model.contains("thinking") || model.contains("qwq");
    let off_by_default = model.contains("qwen") && !always_thinks;
    if mode == "on" || (mode == "auto" && !off_by_default) {
        return Ok(json!({}));
    }

    let host = host(url);
    let is_known_model = mode == "off" || SILICONFLOW_THINKERS.contains(&model);
    if host.contains("dashscope") || (host.contains("siliconflow") && is_known_model) {
        return Ok(json!({"enable_thinking": false}));
    }

    // Hosted providers all use https, so plain http is a server that the user runs.
    // Ollama reads the first field, llama.cpp the second, and each ignores the other.
    let is_own_server = is_loopback(url) || url.starts_with("http://");
    if is_own_server {
        let for_llama_cpp = json!({"enable_thinking": false});
        return Ok(json!({"reasoning_effort": "none", "chat_template_kwargs": for_llama_cpp}));
    }
    Ok(json!({}))
}
