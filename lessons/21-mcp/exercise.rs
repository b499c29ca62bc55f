//! Lesson 21: find our answer among the server's messages. Check it with `cargo lesson check 21`.

#[allow(unused_imports)] // only until you use `json!`
use miniagent::{Result, Value, json};

/// We sent the request `id`, and `incoming` is what the server has sent since. Returns the
/// `result` of our answer. Whatever we must say to the server meanwhile goes in `outgoing`.
#[allow(unused_variables, clippy::ptr_arg)] // only until you use `id` and `outgoing`
fn wait_for(id: u64, incoming: Vec<Value>, outgoing: &mut Vec<Value>) -> Result<Value> {
    // TODO: this takes the first message for the answer. Go through them in order instead:
    // - answer a "ping" with {"jsonrpc": "2.0", "id": ITS_ID, "result": {}};
    // - pass over any other message with a `method`, and answers to other requests;
    // - at our answer, return its `result`, or an `Err` that holds its `error`.
    match incoming.first() {
        Some(message) => Ok(message["result"].clone()),
        None => Err("the server quit".into()),
    }
}

mod checks;
