//! A remote tool, wrapped as one of ours. The loop cannot tell the difference.

use crate::{Server, schema};
use lesson_common::tool::FnTool;
use miniagent::{Registry, Result, Value, executor::clip, json};
use std::sync::Arc;

/// The strictest providers allow this many letters, digits, `_` and `-` in a tool's name.
const MAX_NAME: usize = 64;
/// Every request carries every description, and some servers write pages.
const MAX_DESCRIPTION: usize = 2000;

impl Server {
    /// Adds each of its tools as `mcp_SERVER_TOOL`, and returns a warning for any that is left out.
    pub fn add_tools(self, tools: &mut Registry) -> Result<Vec<String>> {
        let listed = self.list_tools()?;
        let server = Arc::new(self);
        let owner = &server.settings.name;

        let mut warnings = Vec::new();
        if listed.is_empty() {
            warnings.push(format!("MCP server {owner} offers no tools"));
        }
        for entry in listed {
            match remote_tool(server.clone(), &entry, tools) {
                Some(tool) => tools.add(tool),
                None => {
                    let name = &entry["name"];
                    let problem = "it needs a name, and an inputSchema of type object";
                    warnings.push(format!("MCP tool {name} of {owner} is left out: {problem}"));
                }
            }
        }
        Ok(warnings)
    }
}

/// From one entry of the server's list.
fn remote_tool(server: Arc<Server>, entry: &Value, tools: &Registry) -> Option<FnTool> {
    // This is the server's own name for it. The model sees the one in `spec`.
    let remote_name = entry["name"].as_str()?.to_string();
    let parameters = schema::parameters(&entry["inputSchema"])?;
    let name = legal_name(&format!("mcp_{}_{remote_name}", server.settings.name), tools);
    let about = entry["description"].as_str().or(entry["title"].as_str()).unwrap_or(&name);
    let about = clip(about.trim(), MAX_DESCRIPTION);
    let spec = json!({"name": name, "description": about, "parameters": parameters});

    // A tool that only reads runs without approval, so we believe only a trusted server.
    let only_reads = server.settings.trusted && entry["annotations"]["readOnlyHint"] == true;

    let call = move |args: &Value| {
        let mut args = args.clone();
        schema::convert(&mut args, &[&parameters], &parameters);

        let params = json!({"name": remote_name, "arguments": args});
        let result = server.request("tools/call", params)?;
        let text = result_text(&result);
        if result["isError"] == true { Err(text.into()) } else { Ok(text) }
    };
    Some(FnTool { spec, call: Box::new(call), only_reads: Box::new(move |_| only_reads) })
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

/// Our model reads only text. For an image or a file, it reads a note that there was one.
fn result_text(result: &Value) -> String {
    let mut parts = Vec::new();
    for block in result["content"].as_array().unwrap_or(&Vec::new()) {
        parts.push(block_text(block));
    }

    // A server often repeats its structured result as text, and once is enough.
    let structured = &result["structuredContent"];
    if !structured.is_null() && !parts.iter().any(|part| repeats(part, structured)) {
        parts.push(structured.to_string());
    }

    let text = parts.join("\n");
    if text.trim().is_empty() { "(no output)".to_string() } else { text }
}

fn repeats(text: &str, structured: &Value) -> bool {
    let parsed = text.parse().unwrap_or_else(|_| json!(text));
    // Python's servers wrap a plain value as {"result": value}.
    parsed == *structured || json!({"result": parsed}) == *structured
}

fn block_text(block: &Value) -> String {
    let content = if block["type"] == "resource" { &block["resource"] } else { block };
    match (content["text"].as_str(), content["uri"].as_str()) {
        (Some(text), _) => text.to_string(),
        (None, Some(uri)) => format!("[a resource, not shown: {uri}]"),
        (None, None) => format!("[{}, not shown]", block["mimeType"].as_str().unwrap_or("data")),
    }
}
