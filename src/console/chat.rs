//! The chat, or *REPL*: read a line, work on it, print the answer, and loop.

use super::show;
use super::task::{LARGEST_INPUT, read_input};
use crate::{Agent, Event, Result};
use rustyline::{Behavior, DefaultEditor, error::ReadlineError};
use std::io::{BufRead, IsTerminal, Read, stdin};

const HELP: &str = "type a task, clear to forget the conversation, or exit (or Ctrl-D) to leave";

/// Reads tasks until `exit`. `turn` works on each, and returns its exit status.
/// A chat goes on after a failed turn, but its own status is then 1.
pub fn repl(agent: &mut Agent, mut turn: impl FnMut(&mut Agent, &str) -> u8) -> Result<u8> {
    let mut keyboard = Keyboard::new()?;
    let mut status = 0;

    // `while let` ends when `read` gives `None`, at the end of the input.
    while let Some(line) = keyboard.read()? {
        match command(&line, &["", "help", "clear", "exit", "quit"]).as_deref() {
            // It is no command, so it is a task.
            None => status = status.max(turn(agent, &line)),
            Some("") => {} // an empty line
            Some("exit" | "quit") => break,
            Some("help") => show("Help", HELP),
            Some("clear") => {
                agent.memory.messages.clear();
                agent.memory.save()?;

                // A hook may hold something about the old conversation, such as a summary.
                agent.tell_hooks(Event::Cleared)?;
            }
            Some(other) => show("Help", &format!("there is no command /{other}. You can {HELP}")),
        }
    }
    Ok(status)
}

/// The command that a line gives, in lower case, or `None` if the line is a task.
/// One of the `known` words needs no slash. With a slash, any single word is a command.
pub fn command(line: &str, known: &[&str]) -> Option<String> {
    let word = line.strip_prefix('/').unwrap_or(line).to_lowercase();

    // `/cost` is a command, even an unknown one. `/etc/hosts is what?` is a task.
    let is_slash_word = line.starts_with('/') && word.chars().all(char::is_alphabetic);
    if is_slash_word || known.contains(&word.as_str()) { Some(word) } else { None }
}

/// Where the lines come from: a person, who gets arrow keys and a history, or a pipe.
pub struct Keyboard {
    /// It is public, so that lesson 23 can fill its history.
    pub editor: DefaultEditor,
}

impl Keyboard {
    pub fn new() -> Result<Keyboard> {
        // With `PreferTerm`, the prompt reaches the person even if stdout is a file.
        let setup = rustyline::Config::builder().behavior(Behavior::PreferTerm);
        Ok(Keyboard { editor: DefaultEditor::with_config(setup.auto_add_history(true).build())? })
    }

    /// The next line, without spaces around it, or `None` at the end of the input.
    pub fn read(&mut self) -> Result<Option<String>> {
        if !stdin().is_terminal() {
            // `take` stops just past the limit, so a huge line cannot fill the memory.
            let mut line = Vec::new();
            if stdin().lock().take(LARGEST_INPUT + 1).read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
            return Ok(Some(read_input(line.as_slice())?.trim().to_string()));
        }

        match self.editor.readline("You> ") {
            Err(ReadlineError::Interrupted) => Ok(Some(String::new())), // Ctrl-C drops the line
            Err(ReadlineError::Eof) => Ok(None),                        // Ctrl-D
            line => Ok(Some(line?.trim().to_string())),
        }
    }
}
