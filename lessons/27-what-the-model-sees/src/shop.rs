//! Lesson 0's request, and its one tool.

use serde_json::{Value, json};

pub const QUESTION: &str = "What does hours.txt say?";

/// What lesson 0's agent sends for a question, after stage 3.
pub fn request(question: &str) -> Value {
    json!({
        "messages": [
            {"role": "system", "content": "You are the assistant of Fern Tea, a tea shop."},
            {"role": "user", "content": question}
        ],
        "tools": [{
            "type": "function",
            "function": {
                "name": "read_file",
                "description": "Read a text file of the shop.",
                "parameters": {
                    "type": "object",
                    "properties": {"path": {"type": "string", "description": "The file's name"}},
                    "required": ["path"]
                }
            }
        }]
    })
}

/// The shop's two files are here in the code, so a call can reach nothing on your disk.
pub fn run_tool(name: &str, arguments: &str) -> &'static str {
    let arguments: Value = arguments.parse().unwrap_or_default();
    match (name, arguments["path"].as_str()) {
        ("read_file", Some("hours.txt")) => "We open Tuesday to Sunday, from 9 to 18.",
        ("read_file", Some("stock.txt")) => "jasmine 12 tins, oolong 0 tins, sencha 7 tins",
        ("read_file", _) => "Error: no such file. The shop has hours.txt and stock.txt",
        _ => "Error: no such tool. Use read_file",
    }
}
