//! Lays a request out for reading. This file is not about agents, so you can skip it.

use miniagent::{Value, json};

/// The same JSON, with each message and each tool on a line of its own.
pub fn one_item_a_line(body: &Value) -> String {
    let mut fields = Vec::new();
    if let Some(object) = body.as_object() {
        for (name, value) in object {
            fields.push(format!("{}: {}", json!(name), laid_out(value)));
        }
    }

    // In `format!`, a doubled brace stands for one real brace.
    format!("{{{}}}", fields.join(",\n "))
}

fn laid_out(value: &Value) -> String {
    let Some(items) = value.as_array() else {
        return value.to_string();
    };

    let mut lines = Vec::new();
    for item in items {
        lines.push(format!("  {item}"));
    }
    format!("[\n{}]", lines.join(",\n"))
}
