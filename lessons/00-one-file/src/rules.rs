//! The rules that play the model. Like a real model, they know only what is in the request.
//! Some of them copy a real model's mistakes, so that the page can show those.

use crate::turn::{Turn, say};
use crate::{jobs, text};
use serde_json::{Value, json};

const HELP: &str = "I am only a few rules. Ask me about hours.txt, note.txt or stock.txt, \
    or add --local for a real model.";
/// An answer repeats only the start of a long file.
const MAX_QUOTED_LINES: usize = 2;

/// The model's message, for a request that has no faults.
pub fn reply(request: &Value) -> Value {
    let turn = Turn::of(request);
    let question = turn.question.to_lowercase();

    if let Some((name, arguments)) = dictated_call(turn.question) {
        return match turn.results.last() {
            None => turn.calls(name, &[arguments.to_string()]),
            Some(result) => say(&format!("The tool said: {}", result.text)),
        };
    }
    if let Some(reply) = jobs::reply(&turn) {
        return reply;
    }

    let mut files = file_names(turn.question);
    if files.is_empty() {
        return say(&small_talk(turn.question, turn.messages));
    }
    if !turn.offers("read_file", &["path"]) {
        return say("I cannot open files. I need a tool named read_file, which takes a path.");
    }

    // Two mistakes: it repeats a call without end, and it forgets the second half of a task.
    if question.contains("again and again") {
        return read(&turn, &files[..1]);
    }
    if question.contains(" then ") {
        files.truncate(1);
    }
    work_on_files(&turn, files)
}

/// Reads the files in the question, then any that those files name, and then answers.
fn work_on_files<'a>(turn: &Turn<'a>, mut files: Vec<&'a str>) -> Value {
    for result in &turn.results {
        files.extend(file_names(result.text));
    }
    files.retain(|file| !turn.results.iter().any(|result| result.arguments["path"] == *file));
    if !files.is_empty() {
        return read(turn, &files);
    }

    let mut lines = Vec::new();
    for result in &turn.results {
        let path = text(&result.arguments["path"]);
        let quoted: Vec<&str> = result.text.lines().take(MAX_QUOTED_LINES).collect();
        let quoted = quoted.join("; ");

        if result.failed() {
            lines.push(format!("I could not read {path}. {}", result.text));
        } else if result.text.lines().count() > MAX_QUOTED_LINES {
            lines.push(format!("{path} begins: {quoted}"));
        } else {
            lines.push(format!("{path} says: {quoted}"));
        }
    }
    say(&lines.join("\n"))
}

fn read(turn: &Turn, files: &[&str]) -> Value {
    let mut arguments = Vec::new();
    for file in files {
        arguments.push(json!({"path": file}).to_string());
    }
    turn.calls("read_file", &arguments)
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
