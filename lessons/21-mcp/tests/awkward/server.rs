//! An MCP server that is awkward on request. Its argument says how it starts, and each of its
//! tools misbehaves in one way. It is also strict: it refuses whatever the protocol forbids.

use miniagent::{Value, json};
use std::{io::stdin, process::exit};

const TOOLS: [&str; 12] = [
    "echo", "answer", "heard", "chatter", "ask", "hold", "release", "die", "flood", "deaf", "env",
    "pid",
];

#[derive(Default)]
struct Awkward {
    mode: String,
    heard: Vec<Value>,
    /// The id of a call that has not been answered yet.
    held: Value,
}

fn main() {
    let mut server = Awkward { mode: std::env::args().nth(1).unwrap(), ..Awkward::default() };
    for line in stdin().lines() {
        let message: Value = line.unwrap().parse().unwrap();
        assert_eq!(message["jsonrpc"], "2.0");
        server.heard.push(message.clone());
        if message["method"].is_null() {
            // The client has answered our request, so the call that made it can end.
            send(json!({"id": server.held, "result": text(&message.to_string())}));
        } else if !message["id"].is_null()
            && let Some(mut answer) = server.answer(&message)
        {
            answer["id"] = message["id"].clone();
            send(answer);
        }
    }
}

impl Awkward {
    fn answer(&mut self, request: &Value) -> Option<Value> {
        let (mode, params) = (self.mode.as_str(), &request["params"]);
        let (old, meta) = (mode.starts_with("old"), &params["_meta"]);
        let current = meta["io.modelcontextprotocol/protocolVersion"] == "2026-07-28"
            && meta["io.modelcontextprotocol/clientCapabilities"].is_object();
        let ready = self.heard.iter().any(|heard| heard["method"] == "notifications/initialized");
        let capabilities = if mode == "toolless" { json!({}) } else { json!({"tools": {}}) };
        let result = match (request["method"].as_str()?, mode) {
            (_, "mute") | ("server/discover", "old-silent") => return None,
            ("server/discover", "slow") if self.heard.len() == 1 => return None,
            ("server/discover", "old-fragile") | (_, "broken") => die(),
            ("server/discover", "future") => {
                let data = json!({"supported": ["2099-01-01"], "requested": "2026-07-28"});
                return Some(json!({"error": {"code": -32022, "message": "no", "data": data}}));
            }
            ("server/discover", _) if !old && current => {
                json!({"supportedVersions": ["2026-07-28"], "capabilities": capabilities})
            }
            ("initialize", _) if old && params["protocolVersion"] == "2025-11-25" => {
                let known = mode.strip_prefix("old=").unwrap_or("2025-11-25");
                json!({"protocolVersion": known, "capabilities": capabilities})
            }
            ("tools/list", _) if mode != "toolless" && (ready || current && !old) => {
                list(mode, params["cursor"].as_str())
            }
            ("tools/call", _) if ready || current && !old => return self.call(request),
            _ => return Some(json!({"error": {"code": -32602, "message": "not now"}})),
        };
        Some(json!({"result": result}))
    }

    fn call(&mut self, request: &Value) -> Option<Value> {
        let args = &request["params"]["arguments"];
        let words = match request["params"]["name"].as_str()? {
            "echo" if args["cut"] == true => {
                println!(r#"{{"id":{},"result":{{"content":"\ud83c"}}}}"#, request["id"]);
                return None;
            }
            "echo" => args.to_string(),
            "answer" => return Some(args.clone()),
            "heard" => json!(self.heard).to_string(),
            "env" => json!(std::env::vars().collect::<Vec<_>>()).to_string(),
            "pid" => std::process::id().to_string(),
            "chatter" => {
                println!("Starting up!\n\n42\r");
                eprintln!("{}", "more than a pipe holds ".repeat(50_000));
                send(json!({"method": "notifications/progress", "params": {"progress": 1}}));
                send(json!({"id": 999, "result": text("somebody else's")}));
                "yours".to_string()
            }
            name @ ("ask" | "hold") => {
                self.held = request["id"].clone();
                if name == "ask" {
                    send(json!({"id": self.held, "method": args["method"]}));
                }
                return None;
            }
            "release" => {
                send(json!({"id": self.held, "result": text("held")}));
                "released".to_string()
            }
            "die" => die(),
            "flood" => "a".repeat(32_000_000),
            "deaf" => {
                send(json!({"id": request["id"], "result": text("no longer listening")}));
                std::thread::sleep(std::time::Duration::from_secs(600));
                exit(0)
            }
            other => format!("called {other}"),
        };
        if words.len() > 1_000_000 {
            println!("{words}");
            return None;
        }
        Some(json!({"result": text(&words)}))
    }
}

fn list(mode: &str, cursor: Option<&str>) -> Value {
    let tool = |name: &str| {
        json!({"name": name, "inputSchema": {"type": "object"},
            "annotations": {"readOnlyHint": name == "echo"}})
    };
    let tools = |names: &[&str]| names.iter().map(|name| tool(name)).collect::<Value>();
    match (mode, cursor) {
        ("endless", _) => json!({"tools": [], "nextCursor": "again"}),
        ("names", _) => {
            let (first, second) = ("x".repeat(100) + "1", "x".repeat(100) + "2");
            json!({"tools": [tool("a.b"), tool("a/b"), tool("库存"), tool(&first), tool(&second),
                {"name": "listy", "inputSchema": {"type": "array"}}, {"inputSchema": {}}]})
        }
        (_, None) => json!({"tools": tools(&TOOLS[..4]), "nextCursor": ""}),
        (_, Some("")) => json!({"tools": [], "nextCursor": "last"}),
        (_, Some(_)) => json!({"tools": tools(&TOOLS[4..])}),
    }
}

fn text(words: &str) -> Value {
    json!({"content": [{"type": "text", "text": words}]})
}

fn send(mut message: Value) {
    message["jsonrpc"] = json!("2.0");
    println!("{message}");
}

fn die() -> ! {
    eprintln!("out of tea");
    exit(1)
}
