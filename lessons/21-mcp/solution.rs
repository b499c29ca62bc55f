//! Lesson 21's solution.

use miniagent::{Result, Tool, Value, json};
use std::io::{BufRead, Write};
use std::sync::{Arc, Mutex};

/// Our ends of the server's pipes.
pub struct Client {
    pub from_server: Box<dyn BufRead + Send>,
    pub to_server: Box<dyn Write + Send>,
    pub last_id: u64,
}

impl Client {
    /// Writes one message, as one line.
    pub fn send(&mut self, mut message: Value) -> Result<()> {
        message["jsonrpc"] = json!("2.0");
        Ok(writeln!(self.to_server, "{message}")?)
    }

    /// Waits for the server's next message.
    fn receive(&mut self) -> Result<Value> {
        let mut line = String::new();
        if self.from_server.read_line(&mut line)? == 0 {
            return Err("the server quit".into());
        }
        Ok(line.parse()?)
    }

    /// Sends a request with a new id, and returns the `result` of its answer.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({"id": id, "method": method, "params": params}))?;

        loop {
            let message = self.receive()?;
            if message["method"] == "ping" {
                self.send(json!({"id": message["id"], "result": {}}))?;
            }
            if !message["method"].is_null() || message["id"] != id {
                continue;
            }

            if !message["error"].is_null() {
                return Err(message["error"].to_string().into());
            }
            return Ok(message["result"].clone());
        }
    }
}

/// One of the server's tools, as one of ours.
pub struct RemoteTool {
    pub client: Arc<Mutex<Client>>,
    /// The server's own name for the tool. The model sees the name in `spec`.
    pub remote_name: String,
    pub spec: Value,
}

impl Tool for RemoteTool {
    fn spec(&self) -> Value {
        self.spec.clone()
    }

    fn call(&self, args: &Value) -> Result<String> {
        let mut client = self.client.lock().map_err(|_| "an earlier call panicked")?;
        let params = json!({"name": self.remote_name, "arguments": args});
        let result = client.request("tools/call", params)?;

        let mut lines = Vec::new();
        for block in result["content"].as_array().ok_or("the result has no content")? {
            lines.push(block["text"].as_str().unwrap_or("[not text]"));
        }

        let text = lines.join("\n");
        if result["isError"] == true { Err(text.into()) } else { Ok(text) }
    }
}

#[cfg(test)]
mod checks;
