//! People share traces, so keys are removed before a record is written.

use miniagent::{Config, Value, json};

/// The texts to hide. There is no `Debug`, so they cannot be printed by accident.
#[derive(Clone, Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    /// The keys in the settings, and any `user:password` in an address.
    pub fn of(config: &Config) -> Secrets {
        let mut secrets = Secrets::default();
        for name in ["LLM_API_KEY", "TAVILY_API_KEY", "API_TOKEN"] {
            secrets.add(config.get(name).unwrap_or_default());
        }
        for name in ["LLM_LOCAL_URL", "LLM_REMOTE_URL", "SEARCH_URL", "SEARXNG_URL", "TAVILY_URL"] {
            let host = config.get(name).unwrap_or_default().split('/').nth(2).unwrap_or_default();
            if let Some((login, _)) = host.rsplit_once('@') {
                secrets.0.push(format!("{login}@"));
            }
        }
        secrets
    }

    /// As in the core, a key as short as `ollama` is a placeholder, and stays.
    fn add(&mut self, secret: &str) {
        if secret.len() > 6 {
            // A call's arguments are JSON inside a string, where `"` and `\` are escaped.
            let quoted = json!(secret).to_string();
            self.0.push(quoted[1..quoted.len() - 1].to_string());
            self.0.push(secret.to_string());
        }
    }

    /// Puts `[key]` for each secret in every string of some JSON, however deep.
    pub fn hide_in(&self, value: &mut Value) {
        match value {
            Value::String(text) => {
                for secret in &self.0 {
                    *text = text.replace(secret, "[key]");
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.hide_in(field)),
            _ => {}
        }
    }
}
