//! The HTTP headers of one message. Older revisions want the session and the revision that the
//! handshake gave. The current one repeats parts of the message, so that a gateway can route it.

use base64::{Engine, prelude::BASE64_STANDARD};
use miniagent::Value;
use std::collections::{BTreeMap, HashMap};

#[derive(Default)]
pub struct Headers {
    pub session: Option<String>,
    revision: Option<String>,
    from_settings: BTreeMap<String, String>,
    /// Each tool's schema, which can ask for an argument to be repeated as a header.
    schemas: HashMap<String, Value>,
}

impl Headers {
    pub fn new(from_settings: BTreeMap<String, String>) -> Headers {
        Headers { from_settings, ..Headers::default() }
    }

    /// Notes what later headers need from the answers to `initialize` and `tools/list`.
    pub fn learn(&mut self, answer: &Value) {
        let result = &answer["result"];
        if let Some(revision) = result["protocolVersion"].as_str() {
            self.revision = Some(revision.to_string());
        }
        for tool in result["tools"].as_array().unwrap_or(&Vec::new()) {
            let name = tool["name"].as_str().unwrap_or_default();
            self.schemas.insert(name.to_string(), tool["inputSchema"].clone());
        }
    }

    pub fn for_message(&self, message: &Value) -> Vec<(String, String)> {
        let mut headers = Vec::from_iter(self.from_settings.clone());
        let mut add = |name: &str, value: &str| headers.push((name.to_string(), value.to_string()));
        add("Accept", "application/json, text/event-stream");
        if let Some(session) = &self.session {
            add("Mcp-Session-Id", session);
        }

        let params = &message["params"];
        let Some(current) = params["_meta"]["io.modelcontextprotocol/protocolVersion"].as_str()
        else {
            if let Some(revision) = &self.revision {
                add("MCP-Protocol-Version", revision);
            }
            return headers;
        };

        add("MCP-Protocol-Version", current);
        add("Mcp-Method", message["method"].as_str().unwrap_or_default());
        if let Some(name) = params["name"].as_str() {
            add("Mcp-Name", &encode(name));
            let schema = self.schemas.get(name).unwrap_or(&Value::Null);
            repeat_arguments(schema, &params["arguments"], &mut headers);
        }
        headers
    }

    /// A server's error can quote the key that we sent, and the model must not read that.
    pub fn hide_keys(&self, text: &str) -> String {
        let mut text = text.to_string();
        for value in self.from_settings.values() {
            // The key is the last word, as in `Bearer KEY`. Very short values are not keys.
            let key = value.rsplit(' ').next().unwrap_or_default();
            if key.len() >= 8 {
                text = text.replace(key, "[key]");
            }
        }
        text
    }
}

fn repeat_arguments(schema: &Value, value: &Value, headers: &mut Vec<(String, String)>) {
    if value.is_null() {
        return;
    }
    if let Some(name) = schema["x-mcp-header"].as_str() {
        let text = value.as_str().map_or(value.to_string(), str::to_string);
        headers.push((format!("Mcp-Param-{name}"), encode(&text)));
    }
    if let Some(properties) = schema["properties"].as_object() {
        for (name, property) in properties {
            repeat_arguments(property, &value[name], headers);
        }
    }
}

/// A header holds only plain ASCII. MCP sends all other text, such as a line break, as Base64.
fn encode(text: &str) -> String {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_graphic()) && !text.starts_with("=?");
    if is_plain && !text.is_empty() {
        return text.to_string();
    }
    format!("=?base64?{}?=", BASE64_STANDARD.encode(text))
}
