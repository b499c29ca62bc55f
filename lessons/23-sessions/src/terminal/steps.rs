//! Printing the steps of real work. The core's console puts everything on one short line, and a
//! diff or a test's output cannot be read like that.

use lesson_jail::{Approval, visible};
use miniagent::console::{Console, harmless, show};
use miniagent::{Event, Hook, Observation, Result, ToolCall};
use std::io::{Write, stderr};

const FILE_TOOLS: [&str; 3] = ["write_file", "edit_file", "apply_patch"];
const SHELL_TOOLS: [&str; 2] = ["exec", "write_stdin"];

/// Of a long text we show the start and the end. A test's result is at the end.
const FIRST_LINES: usize = 15;
const LAST_LINES: usize = 25;

pub struct Steps {
    approval: Approval,
    /// The ids of the calls in this step that a question has shown in full.
    asked: Vec<String>,
}

impl Hook for Steps {
    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Call(call) => self.show_call(call),
            Event::Observed(call, observation) => self.show_result(call, observation),
            Event::Committed(_) => self.asked.clear(),
            _ => return Console.watch(event),
        }
        Ok(())
    }
}

impl Steps {
    pub fn new(approval: Approval) -> Steps {
        Steps { approval, asked: Vec::new() }
    }

    fn show_call(&mut self, call: &ToolCall) {
        let name = call.function.name.as_str();
        let is_asked = self.approval.would_ask(call) && lesson_jail::someone_is_at_terminal();
        if is_asked {
            self.asked.push(call.id.clone());
        }

        match lesson_shell::command_of(call) {
            Some(_) if is_asked => show("Act", name),
            Some(command) => {
                show("Act", name);
                for line in command.lines() {
                    let _ = writeln!(stderr(), "  $ {}", visible(line));
                }
            }
            None if FILE_TOOLS.contains(&name) => show("Act", &format!("{name} {}", paths(call))),
            None => show("Act", &call.summary()),
        }
    }

    fn show_result(&self, call: &ToolCall, observation: &Observation) {
        let name = call.function.name.as_str();
        let is_file_change = FILE_TOOLS.contains(&name);

        if is_file_change && observation.ok && self.asked.contains(&call.id) {
            // The person has just read this diff.
            show("Observe", &format!("Done: {name} {}", paths(call)));
        } else if is_file_change || SHELL_TOOLS.contains(&name) {
            show_lines("Observe", &observation.text);
        } else {
            show("Observe", &observation.text);
        }
    }
}

/// The files that a call names, with commas between them.
fn paths(call: &ToolCall) -> String {
    let arguments = call.arguments().unwrap_or_default();
    let mut paths: Vec<&str> = arguments["path"].as_str().into_iter().collect();
    for edit in arguments["edits"].as_array().into_iter().flatten() {
        paths.extend(edit["path"].as_str());
    }
    paths.dedup();
    paths.join(", ")
}

/// Prints `[label]`, and the text as lines. A bar marks each one, so that none can look like ours.
pub fn show_lines(label: &str, text: &str) {
    let text = harmless(text);
    let lines: Vec<&str> = text.trim_end().lines().collect();
    if lines.len() <= 1 && text.len() <= 300 {
        return show(label, &text);
    }

    show(label, "");
    let left_out = lines.len().saturating_sub(FIRST_LINES + LAST_LINES);
    for (index, line) in lines.iter().enumerate() {
        if index < FIRST_LINES || index >= FIRST_LINES + left_out {
            let _ = writeln!(stderr(), "  | {line}");
        } else if index == FIRST_LINES {
            let _ = writeln!(stderr(), "  … {left_out} lines are not shown");
        }
    }
}
