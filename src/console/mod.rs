//! An agent in a terminal. Answers go to stdout and all else to stderr, so an answer
//! can be piped. `println!` panics when a pipe has closed, so we use `writeln!`.

mod chat;
pub mod task;

pub use chat::{Keyboard, command, repl};

use crate::{Event, Hook, Outcome, Result, executor::clip};
use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};

/// The hook that prints each step.
pub struct Console;

impl Hook for Console {
    /// It only looks, and never stops the run. `_` stands for the events that we do not show.
    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Plan(steps) => steps.iter().for_each(|step| show("Plan", step)),
            Event::Step(number) => show(&format!("Step {number}"), ""),
            Event::Call(call) => show("Act", &call.summary()),
            Event::Observed(_, observation) => show("Observe", &observation.text),
            Event::Cleared => show("Memory", "cleared"),
            Event::Warning(text) => show("Warning", text),
            _ => {}
        }
        Ok(())
    }
}

/// Prints how a run ended, and returns the exit status that goes with it.
pub fn report(outcome: &Outcome) -> u8 {
    let problem = match outcome {
        // Only an answer goes to stdout, and only an answer is a success.
        Outcome::Answered(answer) => return print_answer(answer),
        Outcome::StepLimit(steps) => format!("No answer after {steps} steps. Raise MAX_STEPS?"),
        Outcome::Stopped(reason) => format!("Stopped: {reason}"),
        Outcome::Failed(error) => format!("Error: {error}"),
    };
    print_error(&problem)
}

/// One line of progress: `[label] text`.
pub fn show(label: &str, text: &str) {
    let mut label = format!("[{label}]");

    // Colour is for a person. A file or a pipe gets none, and NO_COLOR switches it off.
    if stderr().is_terminal() && std::env::var("NO_COLOR").unwrap_or_default().is_empty() {
        label = format!("\x1b[36m{label}\x1b[0m"); // cyan, and back to normal
    }

    // We keep it to one short line, so a file's text cannot pass for a step of ours.
    let text = clip(&harmless(text.trim()), 300).replace('\n', " ⏎ ");
    let _ = writeln!(stderr(), "{}", format!("{label} {text}").trim_end());
}

/// Prints on stdout, and returns the exit status.
pub fn print_answer(text: &str) -> u8 {
    match writeln!(stdout(), "{}", harmless(text)) {
        // A closed pipe is no failure: a reader such as `head` has all that it wants.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => print_error(&error.to_string()),
        _ => 0,
    }
}

/// Prints on stderr, and returns the exit status of a failed run.
pub fn print_error(text: &str) -> u8 {
    let _ = writeln!(stderr(), "{}", harmless(text));
    1
}

/// A terminal obeys control characters, and a file or a web page can contain them.
pub fn harmless(text: &str) -> String {
    let is_harmful = |letter: char| letter.is_control() && letter != '\n' && letter != '\t';
    text.replace("\r\n", "\n").replace(is_harmful, "�")
}
