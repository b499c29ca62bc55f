//! The terminal. Answers go to stdout and all else to stderr, so that answers can be piped.
//! `println!` panics when a pipe has closed, which is why you see `writeln!` here.

use crate::{Agent, Event, Hook, Outcome, Result, executor::clip, hook::emit};
use rustyline::{Behavior, DefaultEditor, error::ReadlineError};
use std::io::{ErrorKind::BrokenPipe, IsTerminal, Write, stderr, stdin, stdout};

/// The hook that prints each step.
pub struct Console;

impl Hook for Console {
    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Plan(steps) => steps.iter().for_each(|step| show("Plan", step)),
            Event::Step(number) => show(&format!("Step {number}"), ""),
            Event::Replied(reply) if reply.cut_short => show("Warning", "the reply was cut short"),
            Event::Call(call) => show("Act", &call.summary()),
            Event::Observed(_, observation) => show("Observe", &observation.text),
            Event::Cleared => show("Memory", "cleared"),
            Event::Warning(text) => show("Warning", text),
            _ => {}
        }
        Ok(())
    }
}

/// One line of progress: `[label] text`.
pub fn show(label: &str, text: &str) {
    let colour = stderr().is_terminal() && std::env::var("NO_COLOR").unwrap_or_default().is_empty();
    let label = if colour { format!("\x1b[36m[{label}]\x1b[0m") } else { format!("[{label}]") };
    let line = format!("{label} {}", harmless(&clip(text.trim(), 300)).replace('\n', " ⏎ "));
    let _ = writeln!(stderr(), "{}", line.trim_end());
}

/// A terminal obeys control characters, and a file or a web page can contain them.
pub fn harmless(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && c != '\n' && c != '\t', "�")
}

/// Prints how a run ended, and returns the exit status that goes with it.
pub fn report(outcome: &Outcome) -> u8 {
    let problem = match outcome {
        Outcome::Answered(answer) => match writeln!(stdout(), "{}", harmless(answer)) {
            Err(error) if error.kind() != BrokenPipe => format!("Error: {error}"),
            _ => return 0,
        },
        Outcome::StepLimit(steps) => format!("No answer after {steps} steps. Raise MAX_STEPS?"),
        Outcome::Stopped(reason) => format!("Stopped: {reason}"),
        Outcome::Failed(error) => format!("Error: {error}"),
    };
    let _ = writeln!(stderr(), "{}", harmless(&problem));
    1
}

/// Reads tasks until `exit`. `turn` works on each and shows its outcome, usually with [`report`].
pub fn repl(agent: &mut Agent, mut turn: impl FnMut(&mut Agent, &str) -> u8) -> Result<()> {
    // A person's prompt goes to the terminal even if stdout is a file. Piped lines need none.
    let typed = stdin().is_terminal();
    let behavior = if typed { Behavior::PreferTerm } else { Behavior::Stdio };
    let setup = rustyline::Config::builder().behavior(behavior).auto_add_history(true);
    let mut editor = DefaultEditor::with_config(setup.build())?;
    loop {
        let line = match editor.readline(if typed { "You> " } else { "" }) {
            Err(ReadlineError::Interrupted) => continue, // Ctrl-C
            Err(ReadlineError::Eof) => return Ok(()),    // Ctrl-D
            line => line?,
        };
        match line.trim().to_lowercase().as_str() {
            "" => {}
            "exit" | "quit" => return Ok(()),
            "clear" => {
                agent.memory.messages.clear();
                agent.memory.save()?;
                emit(&mut agent.hooks, Event::Cleared)?;
            }
            _ => _ = turn(agent, line.trim()),
        }
    }
}
