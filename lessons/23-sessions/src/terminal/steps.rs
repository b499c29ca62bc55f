//! Printing the steps of real work: one line for each call, and one for its result.

use lesson_jail::{Approval, visible};
use miniagent::console::{Console, show};
use miniagent::{Event, Hook, Observation, Result, ToolCall, executor::clip};
use std::io::{Write, stderr};

/// The arguments that say what a call is about. The first that it has is shown.
const SUBJECTS: [&str; 7] = ["command", "pattern", "query", "url", "expression", "path", "task_id"];

/// The first line of their result says what happened. Output or a diff follows it.
const DOERS: [&str; 5] = ["exec", "write_stdin", "write_file", "edit_file", "apply_patch"];

pub struct Steps(pub Approval);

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

                // Nobody was asked about this change, so nobody has seen its diff yet.
                let is_edit = ["edit_file", "apply_patch"].contains(&call.function.name.as_str());
                if is_edit && result.ok && !self.0.would_ask(call) {
                    result.text.lines().skip(1).for_each(show_barred);
                }
            }
            _ => return Console.watch(event),
        }
        Ok(())
    }
}

/// Such as `read_file slugify.py`.
fn title(call: &ToolCall) -> Option<String> {
    let args = call.arguments().ok()?;
    let subject = SUBJECTS.iter().find_map(|name| args[name].as_str())?;
    Some(format!("{} {subject}", call.function.name))
}

fn gist(call: &ToolCall, result: &Observation) -> String {
    // A file tool's result starts with the path, which the title has already.
    let args = call.arguments().unwrap_or_default();
    let path = format!("{}: ", args["path"].as_str().unwrap_or_default());
    let lines: Vec<&str> = result.text.trim_start_matches(&path).lines().collect();
    let first_says_all = !result.ok || DOERS.contains(&call.function.name.as_str());
    match lines.as_slice() {
        [first, rest @ ..] if rest.is_empty() || first_says_all => first.to_string(),
        [page @ .., last] if last.contains("offset=") => format!("{} lines, not all", page.len()),
        _ => format!("{} lines", lines.len()),
    }
}

/// Prints `[label]` and the whole text.
pub fn show_lines(label: &str, text: &str) {
    if !text.trim().contains('\n') && text.len() <= 300 {
        return show(label, &visible(text.trim()));
    }
    show(label, "");
    text.trim().lines().for_each(show_barred);
}

/// The bar keeps a line from looking like one of ours.
fn show_barred(line: &str) {
    let _ = writeln!(stderr(), "  | {}", visible(line));
}
