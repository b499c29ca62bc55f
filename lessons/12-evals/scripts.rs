//! Scripted players for the datasets, shared by the demo and the tests. They prove that each case
//! can be passed and can be failed. Their scores say nothing about any model.

use lesson_evals::Dataset;
use lesson_kit::{Scripted, call, say, with_usage};
use miniagent::{Reply, Request, Result, Role, Value, json};
use serde::Deserialize;
use std::{fs, path::PathBuf, sync::Arc};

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
    lesson_kit::root().join("lessons/12-evals/data").join(file)
}

/// Plays the dataset `name`, making each script's one mistake if `careless`.
pub fn player(name: &str, careless: bool) -> Result<Arc<Scripted>> {
    let dataset = Dataset::open(&data(&format!("{name}.jsonl")))?;
    let mut scripts: Vec<Script> = Vec::new();
    for line in fs::read_to_string(data(&format!("{name}-scripts.jsonl")))?.lines() {
        scripts.push(serde_json::from_str(line)?);
    }
    Ok(Scripted::from_fn(move |request| {
        let (id, step) = case_and_step(&dataset, request).ok_or("there is no task")?;
        let script = scripts.iter().find(|script| script.id == id);
        let reply = play(script.ok_or("this case has no script")?, step, request, careless);
        // Made-up counts, at four bytes to a token.
        let sent = json!([request.messages, request.tools]).to_string().len() as u64 / 4;
        let written = json!(reply.message).to_string().len() as u64 / 4;
        Ok(with_usage(reply, sent, written))
    }))
}

/// The id of the case that is being played, and the number of replies since its task.
/// The task is not always the first question, since lesson 9 puts an example before it.
fn case_and_step(dataset: &Dataset, request: &Request) -> Option<(String, usize)> {
    for (index, message) in request.messages.iter().enumerate() {
        let case = dataset.cases().iter().find(|case| message.content.contains(&case.prompt));
        if let Some(case) = case {
            let later = &request.messages[index..];
            let replies = later.iter().filter(|message| message.role == Role::Assistant).count();
            return Some((case.id.clone(), replies));
        }
    }
    None
}

fn play(script: &Script, step: usize, request: &Request, careless: bool) -> Reply {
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
        Some((name, arguments)) => call(&fill(name), fill_in(arguments, &fill)),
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
