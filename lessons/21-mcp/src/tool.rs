//! A remote tool, dressed as one of ours. The loop cannot tell the difference.

use crate::Server;
use miniagent::{Registry, Result, Tool, Value, executor::clip, json};
use std::sync::Arc;

/// The strictest providers allow this many letters, digits, `_` and `-` in a tool's name.
const MAX_NAME: usize = 64;
/// Every request carries every description, and some servers write pages.
const MAX_DESCRIPTION: usize = 2000;

struct RemoteTool {
    server: Arc<Server>,
    /// The server's own name for it. The model sees the one in `spec`.
    remote_name: String,
    spec: Value,
    only_reads: bool,
}

impl Tool for RemoteTool {
    fn spec(&self) -> Value {
        self.spec.clone()
    }

    fn call(&self, args: &Value) -> Result<String> {
        let params = json!({"name": self.remote_name, "arguments": args});
        let result = self.server.request("tools/call", params)?;
        let text = result_text(&result);
        if result["isError"] == true { Err(text.into()) } else { Ok(text) }
    }

    fn only_reads(&self, _args: &Value) -> bool {
        self.only_reads
    }
}

impl Server {
    /// Adds each of its tools as `mcp_SERVER_TOOL`, and returns a warning for any that is left out.
    pub fn add_tools(self, tools: &mut Registry) -> Result<Vec<String>> {
        let (listed, server) = (self.list_tools()?, Arc::new(self));
        let (owner, mut warnings) = (&server.settings.name, Vec::new());
        if listed.is_empty() {
            warnings.push(format!("MCP server {owner} offers no tools"));
        }
        for tool in listed {
            // One bad schema would make a provider refuse every request.
            let (Some(remote_name), Some(parameters)) = (tool["name"].as_str(), schema(&tool))
            else {
                let problem = "it needs a name, and an inputSchema of type object";
                warnings
                    .push(format!("MCP tool {} of {owner} is left out: {problem}", tool["name"]));
                continue;
            };
            let name = legal_name(&format!("mcp_{owner}_{remote_name}"), tools);
            let about = tool["description"].as_str().or(tool["title"].as_str()).unwrap_or(&name);
            let about = clip(about.trim(), MAX_DESCRIPTION);
            tools.add(RemoteTool {
                server: server.clone(),
                remote_name: remote_name.to_string(),
                spec: json!({"name": name, "description": about, "parameters": parameters}),
                // A tool that only reads runs without approval, so we don't take a stranger's word.
                only_reads: server.settings.trusted && tool["annotations"]["readOnlyHint"] == true,
            });
        }
        Ok(warnings)
    }
}

/// Cleaning or cutting can make two names alike. The later gets a number, and replaces nothing.
fn legal_name(wanted: &str, tools: &Registry) -> String {
    let clean = wanted.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    let mut name = clean[..clean.len().min(MAX_NAME)].to_string();
    let mut number = 1;
    while tools.by_name.contains_key(&name) {
        number += 1;
        let suffix = format!("_{number}");
        name = format!("{}{suffix}", &clean[..clean.len().min(MAX_NAME - suffix.len())]);
    }
    name
}

fn schema(tool: &Value) -> Option<Value> {
    let mut schema = tool["inputSchema"].as_object()?.clone();
    // MCP lets a tool with no arguments leave `properties` out, and some providers insist on it.
    schema.entry("properties").or_insert(json!({}));
    schema.remove("$schema");
    (*schema.entry("type").or_insert(json!("object")) == "object").then_some(schema.into())
}

/// Our model reads only text. Of anything else, it is told that it is there.
fn result_text(result: &Value) -> String {
    let blocks = result["content"].as_array().map_or(&[][..], Vec::as_slice);
    let mut parts: Vec<String> = blocks.iter().map(block_text).collect();
    // A server usually repeats its structured result as text, and once is enough.
    let has_text = blocks.iter().any(|block| block["type"] == "text");
    if !has_text && !result["structuredContent"].is_null() {
        parts.push(result["structuredContent"].to_string());
    }
    let text = parts.join("\n");
    if text.trim().is_empty() { "(no output)".to_string() } else { text }
}

fn block_text(block: &Value) -> String {
    let content = if block["type"] == "resource" { &block["resource"] } else { block };
    match (content["text"].as_str(), content["uri"].as_str()) {
        (Some(text), _) => text.to_string(),
        (None, Some(uri)) => format!("[a resource, not shown: {uri}]"),
        (None, None) => format!("[{}, not shown]", block["mimeType"].as_str().unwrap_or("data")),
    }
}
