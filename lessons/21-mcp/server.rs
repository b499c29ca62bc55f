//! A whole MCP server, for Fern Tea's stockroom. The demo and `run.rs` each start a second copy of
//! themselves with `--serve`, and that copy is the server.

use miniagent::{Result, Value, json};
use std::io::{Write, stdin, stdout};

const STOCK: [(&str, u32); 2] = [("sencha", 12), ("assam", 3)];

/// With `old`, it acts as a server from before revision 2026-07-28.
pub fn serve(old: bool) -> Result<()> {
    for line in stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let id = &request["id"];
        let params = &request["params"];
        let Some(method) = request["method"].as_str() else { continue };
        if id.is_null() {
            continue; // a notification gets no answer
        }

        if old && method == "tools/call" {
            let log = json!({"level": "info", "data": "counting"});
            send(json!({"method": "notifications/message", "params": log}))?;
        }

        let mut result = match method {
            "server/discover" if !old => {
                json!({"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}})
            }
            "initialize" if old => json!({"protocolVersion": "2025-11-25",
                "capabilities": {"tools": {}, "logging": {}},
                "serverInfo": {"name": "stockroom", "version": "1"}}),
            "ping" if old => json!({}),
            "tools/list" => json!({"tools": tools()}),
            "tools/call" => call(params),
            _ => {
                send(json!({"id": id, "error": {"code": -32601, "message": "Method not found"}}))?;
                continue;
            }
        };

        if !old {
            result["resultType"] = json!("complete");
        }
        if !old && method != "tools/call" {
            result["ttlMs"] = json!(0); // how long a client may keep this answer
            result["cacheScope"] = json!("public");
        }
        send(json!({"id": id, "result": result}))?;
    }
    Ok(())
}

fn tools() -> Value {
    json!([
        {"name": "stock.count", "description": "How many tins of a tea we have.",
            "annotations": {"readOnlyHint": true},
            "inputSchema": {"type": "object", "required": ["tea"],
                "properties": {"tea": {"type": "string"}}}},
        {"name": "label.print", "description": "Print shelf labels. It crashes, for the demo.",
            "inputSchema": {"type": "object"}}
    ])
}

fn call(params: &Value) -> Value {
    if params["name"] == "label.print" {
        eprintln!("printer on fire");
        std::process::exit(1);
    }
    let found = STOCK.iter().find(|(tea, _)| params["arguments"]["tea"] == *tea);
    let text = match found {
        Some((_, tins)) => format!("{tins} tins"),
        None => "we stock only sencha and assam".to_string(),
    };
    json!({"content": [{"type": "text", "text": text}], "isError": found.is_none()})
}

fn send(mut message: Value) -> Result<()> {
    message["jsonrpc"] = json!("2.0");
    Ok(writeln!(stdout(), "{message}")?)
}
