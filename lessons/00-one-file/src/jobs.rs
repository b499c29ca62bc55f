//! The stand-in's rules for part 2. Each job is a fixed list of steps.
//! A step goes on only if the result before it is one that a model could use.

use crate::project;
use crate::turn::{Turn, say};
use serde_json::{Value, json};

/// Each tool of part 2, with its arguments.
type Need = (&'static str, &'static [&'static str]);
const LIST: Need = ("list_files", &["path"]);
const EDIT: Need = ("edit_file", &["path", "old_text", "new_text"]);
const RUN: Need = ("run_command", &["command"]);

/// The model's message, if the question asks for one of these jobs.
pub fn reply(turn: &Turn) -> Option<Value> {
    let question = turn.question.to_lowercase();
    let words: Vec<&str> = question.trim_end_matches(['.', '?']).split_whitespace().collect();

    let (needs, reply): (&[Need], Value) = match words[..] {
        ["what", "files", ..] => (&[LIST], list_files(turn)),
        ["set", tea, "to", tins, ..] => (&[EDIT], set_stock(turn, tea, tins)),
        ["run", _, ..] => (&[RUN], run_command(turn)),
        _ if question.contains("failing test") => (&[RUN, EDIT], fix_the_test(turn)),
        _ => return None,
    };

    for (name, arguments) in needs {
        if !turn.offers(name, arguments) {
            let arguments = arguments.join(", ");
            return Some(say(&format!("I cannot. I need the tool {name}({arguments}).")));
        }
    }
    Some(reply)
}

fn list_files(turn: &Turn) -> Value {
    match turn.results.last() {
        None => turn.call("list_files", json!({"path": "."})),
        Some(result) => say(&format!("The folder holds: {}", result.text)),
    }
}

/// It copies a real model's mistake: it edits a file that it has not read.
fn set_stock(turn: &Turn, tea: &str, tins: &str) -> Value {
    let edit = |old: &str, new: &str| {
        turn.call("edit_file", json!({"path": "stock.txt", "old_text": old, "new_text": new}))
    };

    match &turn.results[..] {
        [] => edit(&format!("{tea}: 0"), &format!("{tea}: {tins}")),
        [guess] if guess.failed() && guess.text.to_lowercase().contains("read") => {
            turn.call("read_file", json!({"path": "stock.txt"}))
        }
        [_, stock] => match stock.text.split(", ").find(|item| item.starts_with(tea)) {
            Some(item) => edit(item, &format!("{tea} {tins} tins")),
            None => say(&format!("stock.txt has no {tea}.")),
        },
        [.., last] if last.failed() => say(&format!("I give up. {}", last.text)),
        _ => say("Done."),
    }
}

fn run_command(turn: &Turn) -> Value {
    let (_, command) = turn.question.split_once(char::is_whitespace).unwrap_or_default();
    match turn.results.last() {
        None => turn.call("run_command", json!({"command": command.trim()})),
        Some(result) if result.failed() => say(&format!("It did not run. {}", result.text)),
        Some(_) => say("I ran it."),
    }
}

fn fix_the_test(turn: &Turn) -> Value {
    let test = turn.call("run_command", json!({"command": "cargo test"}));
    let edit = json!({"path": project::FILE, "old_text": project::BUG, "new_text": project::FIX});

    match &turn.results[..] {
        [.., last] if last.failed() => say(&format!("I give up. {}", last.text)),
        [] => test,
        [report] if report.text.contains("FAILED") => {
            turn.call("read_file", json!({"path": project::FILE}))
        }
        [_] => say("I see no failing test. Did you add --finale?"),
        [_, _code] => turn.call("edit_file", edit),
        [_, _, _edited] => test,
        [.., report] if report.text.contains("test result: ok") => {
            say("The test passes. Delivery was taken off the price, and now it is added.")
        }
        _ => say("The test still fails."),
    }
}
