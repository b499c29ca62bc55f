//! Printing the steps of real work: one line for each call, and one for its result.

use crate::undo::paths;
use lesson_jail::visible;
use miniagent::console::{Console, show};
use miniagent::{Event, Hook, Observation, Result, ToolCall, executor::clip};
use std::io::{Write, stderr};

/// The arguments that say what a call is about, if it names no file.
const SUBJECTS: [&str; 6] = ["command", "pattern", "query", "url", "expression", "task_id"];

pub struct Steps;

impl Hook for Steps {
    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Call(call) => match title(call) {
                Some(title) => show_lines("Act", &title),
                None => show("Act", &call.summary()),
            },
            Event::Observed(call, result) => {
                let title = title(call).unwrap_or(call.function.name.clone());
                show("Observe", &format!("{}: {}", clip(&title, 80), gist(call, result)));
            }
            _ => return Console.watch(event),
        }
        Ok(())
    }
}

/// Such as `read_file slugify.py`.
fn title(call: &ToolCall) -> Option<String> {
    let args = call.arguments().ok()?;
    let subject = match SUBJECTS.iter().find_map(|name| args[name].as_str()) {
        Some(subject) => subject.to_string(),
        None => paths(call).join(", "),
    };
    (!subject.is_empty()).then(|| format!("{} {subject}", call.function.name))
}

fn gist(call: &ToolCall, result: &Observation) -> String {
    let lines: Vec<&str> = result.text.lines().collect();
    // A command's output has been shown as it came, and its first line says how it ended.
    let is_command = ["exec", "write_stdin"].contains(&call.function.name.as_str());
    match lines.as_slice() {
        [first, rest @ ..] if rest.is_empty() || is_command || !result.ok => first.to_string(),
        [page @ .., last] if last.contains("offset=") => format!("{} lines, not all", page.len()),
        _ => format!("{} lines", lines.len()),
    }
}

/// Prints `[label]` and the text. A bar marks each further line, so that none can look like ours.
pub fn show_lines(label: &str, text: &str) {
    if !text.trim().contains('\n') && text.len() <= 300 {
        return show(label, &visible(text.trim()));
    }
    show(label, "");
    for line in text.trim().lines() {
        let _ = writeln!(stderr(), "  | {}", visible(line));
    }
}
