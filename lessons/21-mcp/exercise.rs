//! Lesson 21: an MCP client. Check it with `cargo lesson check 21`.
#![allow(dead_code, unused_mut, unused_variables)] // only until you have written both parts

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
        // TODO 1: send {"id": …, "method": …, "params": …}. Then receive messages in a loop:
        // - answer a "ping" with {"id": ITS_ID, "result": {}};
        // - skip any other message with a `method`, and answers to other requests;
        // - at our answer, return its `result`, or an `Err` that holds its `error`.
        Err("`request` in exercise.rs is not written yet".into())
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
        // TODO 2: request "tools/call" with {"name": …, "arguments": …}. The result looks like
        // {"content": [{"type": "text", "text": "12 tins"}], "isError": false}.
        // Return the text of every block, one on each line, as an `Err` if `isError` is true.
        Err("`call` in exercise.rs is not written yet".into())
    }
}

#[cfg(test)]
mod checks;
