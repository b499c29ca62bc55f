//! An agent in a terminal: its steps, its ending, and the chat.

use crate::{Agent, Event, Hook, Memory, Outcome, Result};
use rustyline::{Behavior, DefaultEditor, error::ReadlineError};
use std::io::{IsTerminal, stdin};
use std::path::Path;

pub use crate::support::printing::{harmless, print_answer, print_error, show};

const COMMANDS: &str =
    "type a task, clear to forget the conversation, or exit (or Ctrl-D) to leave";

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

/// Prints how a run ended, and returns the exit status that goes with it.
pub fn report(outcome: &Outcome) -> u8 {
    let problem = match outcome {
        Outcome::Answered(answer) => return print_answer(answer),
        Outcome::StepLimit(steps) => format!("No answer after {steps} steps. Raise MAX_STEPS?"),
        Outcome::Stopped(reason) => format!("Stopped: {reason}"),
        Outcome::Failed(error) => format!("Error: {error}"),
    };
    print_error(&problem)
}

/// Reads tasks until `exit`. `turn` works on each, and usually ends with [`report`].
pub fn repl(agent: &mut Agent, mut turn: impl FnMut(&mut Agent, &str) -> u8) -> Result<()> {
    // A person's prompt goes to the terminal even if stdout is a file. A pipe needs none.
    let typed = stdin().is_terminal();
    let prompt = if typed { "You> " } else { "" };
    let behavior = if typed { Behavior::PreferTerm } else { Behavior::Stdio };
    let setup = rustyline::Config::builder().behavior(behavior).auto_add_history(true);
    let mut editor = DefaultEditor::with_config(setup.build())?;

    loop {
        let line = match editor.readline(prompt) {
            Err(ReadlineError::Interrupted) => continue, // Ctrl-C
            Err(ReadlineError::Eof) => return Ok(()),    // Ctrl-D
            line => line?,
        };

        match line.trim().to_lowercase().as_str() {
            "" => {}
            "exit" | "quit" => return Ok(()),
            "help" => show("Help", COMMANDS),
            "clear" => {
                agent.memory.messages.clear();
                agent.memory.save()?;
                agent.tell_hooks(Event::Cleared)?;
            }
            _ => {
                // A chat goes on after a failed turn, so the status is not used.
                turn(agent, line.trim());
            }
        }
    }
}

/// The conversation in this file. If we cannot use the file, we leave it as it
/// is, and the agent works with a memory that is not saved.
pub(crate) fn open_memory(path: &str) -> Memory {
    match Memory::open(Path::new(path)) {
        Ok(memory) => {
            if !memory.messages.is_empty() {
                let advice = "To start again, type clear in the chat, or delete that file";
                show("Memory", &format!("continuing the conversation in {path}. {advice}"));
            }
            memory
        }
        Err(error) => {
            show("Warning", &format!("not saving to {path}: {error}"));
            Memory::default()
        }
    }
}
