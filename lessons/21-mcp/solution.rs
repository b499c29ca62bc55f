//! Lesson 21's solution.

use miniagent::{Result, Value, json};

/// We sent the request `id`, and `incoming` is what the server has sent since. Returns the
/// `result` of our answer. Whatever we must say to the server meanwhile goes in `outgoing`.
fn wait_for(id: u64, incoming: Vec<Value>, outgoing: &mut Vec<Value>) -> Result<Value> {
    for message in incoming {
        if message["method"] == "ping" {
            outgoing.push(json!({"jsonrpc": "2.0", "id": message["id"], "result": {}}));
        } else if message["method"].is_null() && message["id"] == id {
            if !message["error"].is_null() {
                return Err(message["error"].to_string().into());
            }
            return Ok(message["result"].clone());
        }
    }
    Err("the server quit".into())
}

mod checks;
