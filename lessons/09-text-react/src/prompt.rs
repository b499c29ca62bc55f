//! What the model is told. A small model copies whatever it is shown. So it gets no
//! JSON schema, and no placeholder such as "your answer": only lines that are good to copy.

use miniagent::Value;

const FORMAT: &str = "To use a tool, reply with an Action line and an Action Input line, as \
    shown above, and then stop. Use one tool in each reply. \
    The result will come back as an Observation. Never write one yourself.
When the whole task is done, or needs no tool, start your reply with Final Answer:";

const AGAIN: &str = "If the task is done, write Final Answer: before your answer. \
    Otherwise reply with the next Action and its Action Input.";

pub(crate) fn reminder(problem: &str) -> String {
    format!("I could not use that: {problem}. So no tool ran. {AGAIN}")
}

pub(crate) fn instructions(tools: &[Value]) -> String {
    let mut text = "Your tools:\n\n".to_string();
    for spec in tools {
        text += &describe(spec);
    }
    text + FORMAT
}

/// A tool's description, and then the two lines that call it.
fn describe(spec: &Value) -> String {
    let name = spec["name"].as_str().unwrap_or_default();
    let description = spec["description"].as_str().unwrap_or_default();
    let mut text = format!("\"{name}\": {description}");

    let schema = &spec["parameters"];
    let required = schema["required"].as_array().cloned().unwrap_or_default();

    let mut fields = Vec::new();
    for (argument, details) in schema["properties"].as_object().cloned().unwrap_or_default() {
        let is_required = required.contains(&Value::from(argument.as_str()));
        if is_required {
            let value = if details["type"] == "string" { "\"...\"" } else { "..." };
            fields.push(format!("\"{argument}\": {value}"));
        }
        text += &note(&argument, &details, is_required);
    }
    format!("{text}\nAction: {name}\nAction Input: {{{}}}\n\n", fields.join(", "))
}

/// What the two lines cannot show about one argument.
fn note(argument: &str, details: &Value, is_required: bool) -> String {
    let mut facts = Vec::new();
    if !is_required {
        facts.push("optional".to_string());
    }
    for (key, value) in details.as_object().cloned().unwrap_or_default() {
        match (key.as_str(), value.as_str()) {
            ("type", Some("string")) => {}
            ("type" | "description", Some(text)) => facts.push(text.to_string()),
            _ => facts.push(format!("{key} {value}")),
        }
    }

    if facts.is_empty() {
        return String::new();
    }
    format!(" ({argument}: {})", facts.join(", "))
}
