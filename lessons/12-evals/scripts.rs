//! Scripted players for the datasets, shared by the demo and the tests. They prove that each case
//! can be passed and can be failed. Their scores say nothing about any model.

use lesson_evals::Dataset;
use lesson_kit::{Scripted, call, say, with_usage};
use miniagent::{Reply, Request, Result, Role, Value, json};
use serde::Deserialize;
use std::{fs, path::Path, path::PathBuf, sync::Arc};

/// One way to do a case. `$RESULT` stands for what the latest tool really returned.
#[derive(Deserialize)]
struct Script {
    id: String,
    calls: Vec<(String, Value)>,
    answer: String,
    /// A mistake that a model might make: this text, replaced by that one.
    mistake: (String, String),
}

/// A file in lesson 12's `data` folder. The crate `real-tool-evals` compiles this function too.
pub fn data(file: &str) -> PathBuf {
    let lesson = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("12-evals");
    lesson.join("data").join(file)
}

/// Plays the dataset `name`, making each script's one mistake if `careless`.
pub fn player(name: &str, careless: bool) -> Result<Arc<Scripted>> {
    let dataset = Dataset::open(&data(&format!("{name}.jsonl")))?;
    let mut scripts: Vec<Script> = Vec::new();
    for line in fs::read_to_string(data(&format!("{name}-scripts.jsonl")))?.lines() {
        scripts.push(serde_json::from_str(line)?);
    }
    Ok(Scripted::from_fn(move |request| {
        let task = request.messages.iter().find(|message| message.role == Role::User);
        let task = &task.ok_or("there is no task")?.content;
        let case = dataset.cases().iter().find(|case| task.contains(&case.prompt));
        let script = case.and_then(|case| scripts.iter().find(|script| script.id == case.id));
        let reply = play(script.ok_or("this case has no script")?, request, careless);
        // Made-up counts, at four bytes to a token.
        let sent = json!([request.messages, request.tools]).to_string().len() as u64 / 4;
        let written = json!(reply.message).to_string().len() as u64 / 4;
        Ok(with_usage(reply, sent, written))
    }))
}

fn play(script: &Script, request: &Request, careless: bool) -> Reply {
    let step = request.messages.iter().filter(|message| message.role == Role::Assistant).count();
    let latest = request.messages.last().map_or("", |message| &message.content);
    let result = latest.trim_start_matches("Observation:").trim();
    // A case's address differs from run to run, so the system prompt gives it.
    let mut words = request.messages[0].content.split_whitespace();
    let site = words.find(|word| word.starts_with("http://")).unwrap_or_default();
    let fill = |text: &str| {
        let (right, wrong) = &script.mistake;
        let text = if careless { text.replace(right, wrong) } else { text.to_string() };
        text.replace("$SITE", site).replace("$RESULT", result)
    };
    // Offered no tools, it is being asked for lesson 9's text.
    let in_text = request.tools.is_empty();
    match script.calls.get(step) {
        Some((name, arguments)) if in_text => {
            say(&format!("Action: {name}\nAction Input: {}", fill_in(arguments, &fill)))
        }
        Some((name, arguments)) => call(name, fill_in(arguments, &fill)),
        None if in_text => say(&format!("Final Answer: {}", fill(&script.answer))),
        None => say(&fill(&script.answer)),
    }
}

fn fill_in(value: &Value, fill: &dyn Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => json!(fill(text)),
        Value::Array(items) => items.iter().map(|item| fill_in(item, fill)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, one)| (key, fill_in(one, fill))).collect()
        }
        other => other.clone(),
    }
}
