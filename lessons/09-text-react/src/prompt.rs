//! What the model is told. A small model copies whatever it is shown. So it gets no
//! JSON schema, and no placeholder such as "your answer": only lines that are good to copy.

use miniagent::{Message, Role, Value};

const FORMAT: &str = r#"To use a tool, reply with its Action line and its Action Input line,
with your own values, and then stop.
The result will come back as an Observation. Never write one yourself.
When the Observations show that the whole task is done, reply with "Final Answer:" and your answer.
Until then, start each reply with "Action:"."#;

const AGAIN: &str = r#"If the task is done, reply with "Final Answer:" and your answer.
Otherwise reply with the next Action and its Action Input."#;

/// One finished task, as the user and the model take turns. Its tools are made up, so that a
/// model which copies it can do no harm.
const EXAMPLE: [(Role, &str); 6] = [
    (Role::User, "An example first, with made-up tools: find the code of door 4, and open it."),
    (Role::Assistant, "Action: find_code\nAction Input: {\"door\": \"4\"}"),
    (Role::User, "Observation: 7731"),
    (Role::Assistant, "Action: open_door\nAction Input: {\"door\": \"4\", \"code\": \"7731\"}"),
    (Role::User, "Observation: Done: open 4"),
    (Role::Assistant, "Final Answer: Door 4 is open. Its code is 7731."),
];

/// Puts the example after the system prompt. Small models follow an example better than a rule.
pub fn add_example(messages: &mut Vec<Message>) {
    for (index, (role, text)) in EXAMPLE.into_iter().enumerate() {
        messages.insert(1 + index, Message::new(role, text));
    }
}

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
