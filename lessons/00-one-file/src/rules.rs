//! The rules that play the model. Like a real model, they know only what is in the request.
//! Some of them copy a real model's mistakes, so that the page can show those.

use crate::{items, text};
use serde_json::{Value, json};

const HELP: &str = "I am only a few rules. Ask me about hours.txt, note.txt or stock.txt, \
    or add --live for a real model.";

/// The model's message, for a request that has no faults.
pub fn reply(request: &Value) -> Value {
    let messages = items(&request["messages"]);
    let start = messages.iter().rposition(|message| message["role"] == "user").unwrap_or(0);
    let question = text(&messages[start]["content"]).trim();
    let results = results(&messages[start..]);

    if let Some((name, arguments)) = dictated_call(question) {
        return match results.last() {
            None => call(messages, name, &[arguments.to_string()]),
            Some(result) => say(&format!("The tool said: {}", result.text)),
        };
    }

    let mut files = file_names(question);
    if files.is_empty() {
        return say(&small_talk(question, messages));
    }
    if !offers_read_file(request) {
        return say("I cannot open files. I need a tool named read_file, which takes a path.");
    }

    // Two mistakes: it repeats a call without end, and it forgets the second half of a task.
    if question.to_lowercase().contains("again and again") {
        return read(messages, &files[..1]);
    }
    if question.to_lowercase().contains(" then ") {
        files.truncate(1);
    }
    work_on_files(messages, files, &results)
}

/// What came back from one call.
struct ToolResult<'a> {
    path: String,
    text: &'a str,
}

fn results(turn: &[Value]) -> Vec<ToolResult<'_>> {
    let mut results = Vec::new();
    for call in turn.iter().flat_map(|message| items(&message["tool_calls"])) {
        let arguments = text(&call["function"]["arguments"]);
        let arguments: Value = serde_json::from_str(arguments).unwrap_or_default();
        let path = text(&arguments["path"]).to_string();

        if let Some(result) = turn.iter().find(|message| message["tool_call_id"] == call["id"]) {
            results.push(ToolResult { path, text: text(&result["content"]).trim() });
        }
    }
    results
}

/// Reads the files in the question, then any that those files name, and then answers.
fn work_on_files<'a>(
    messages: &[Value],
    mut files: Vec<&'a str>,
    results: &[ToolResult<'a>],
) -> Value {
    for result in results {
        files.extend(file_names(result.text));
    }
    files.retain(|file| !results.iter().any(|result| result.path == *file));
    if !files.is_empty() {
        return read(messages, &files);
    }

    let mut lines = Vec::new();
    for ToolResult { path, text } in results {
        if text.to_lowercase().starts_with("error") {
            lines.push(format!("I could not read {path}. {text}"));
        } else {
            lines.push(format!("{path} says: {text}"));
        }
    }
    say(&lines.join("\n"))
}

/// `Call NAME {JSON}` makes exactly that call, so that a learner can try a tool of their own.
fn dictated_call(question: &str) -> Option<(&str, &str)> {
    let (verb, rest) = question.split_once(' ')?;
    if !verb.eq_ignore_ascii_case("call") {
        return None;
    }
    Some(rest.trim().split_once(' ').unwrap_or((rest.trim(), "{}")))
}

fn small_talk(question: &str, messages: &[Value]) -> String {
    let question = question.to_lowercase();
    let first_word = question.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();

    if let Some(thing) = question.strip_prefix("what is my ") {
        return recall(thing.trim_end_matches(['?', '？', '.', ' ']), messages);
    }
    match first_word {
        "hello" | "hi" | "你好" => "Hello! How can I help?".to_string(),
        "my" => "Noted.".to_string(),
        "who" if messages[0]["role"] == "system" => {
            format!("My instructions say: {}", text(&messages[0]["content"]))
        }
        "who" => "I don't know. Nobody gave me instructions.".to_string(),
        // Two more mistakes: its thinking is in its answer, and it guesses.
        "think" => "<think>The user wants a tea. Sencha is popular.</think>Try sencha.".to_string(),
        _ if question.starts_with("what time") => "It is 10:30.".to_string(),
        _ => HELP.to_string(),
    }
}

/// Looks for "my THING is …" in what the user has said.
fn recall(thing: &str, messages: &[Value]) -> String {
    for message in messages.iter().rev().filter(|message| message["role"] == "user") {
        let said = text(&message["content"]).to_lowercase();
        if let Some((_, value)) = said.split_once(&format!("my {thing} is ")) {
            return format!("Your {thing} is {value}");
        }
    }
    "You haven't told me.".to_string()
}

/// The words that look like a file's name, without the punctuation around them.
fn file_names(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for word in text.split(|c: char| !c.is_ascii_alphanumeric() && !"./_-".contains(c)) {
        let word = word.trim_end_matches('.');
        let is_file = [".txt", ".csv", ".md"].iter().any(|ending| word.ends_with(ending));
        if is_file && !names.contains(&word) {
            names.push(word);
        }
    }
    names
}

fn offers_read_file(request: &Value) -> bool {
    items(&request["tools"]).iter().any(|tool| {
        let function = &tool["function"];
        function["name"] == "read_file" && function["parameters"]["properties"]["path"].is_object()
    })
}

fn say(words: &str) -> Value {
    json!({"role": "assistant", "content": words})
}

fn read(messages: &[Value], files: &[&str]) -> Value {
    let mut arguments = Vec::new();
    for file in files {
        arguments.push(json!({"path": file}).to_string());
    }
    call(messages, "read_file", &arguments)
}

/// A reply that calls one tool, once for each of `arguments`.
fn call(messages: &[Value], name: &str, arguments: &[String]) -> Value {
    let earlier_calls = messages.iter().filter(|message| message["role"] == "tool").count();

    let mut calls = Vec::new();
    for (index, arguments) in arguments.iter().enumerate() {
        calls.push(json!({
            "id": format!("call_{}", earlier_calls + index + 1),
            "type": "function",
            "function": {"name": name, "arguments": arguments}
        }));
    }
    json!({"role": "assistant", "content": null, "tool_calls": calls})
}
