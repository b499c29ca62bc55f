//! Asking the person at the terminal.

use crate::{Answer, kind};
use miniagent::{Result, Stop, ToolCall};
use rustyline::{Behavior, Config, DefaultEditor, error::ReadlineError};
use std::io::{IsTerminal, Write, stderr, stdin};

pub fn ask(call: &ToolCall) -> Result<Answer> {
    // A piped line is the next task, not consent. Nor can anyone agree to what they can't see.
    if !stdin().is_terminal() || !stderr().is_terminal() {
        return Ok(Answer::Nobody);
    }
    // In full, and as the tool will get them. The `[Act]` line is cut short.
    for (name, value) in call.arguments()?.as_object().into_iter().flatten() {
        writeln!(stderr(), "  {}", visible(&format!("{name}: {value}")))?;
    }
    let prompt = format!("Allow {}? [y]es, [n]o, [a]lways: ", visible(&kind(call)));
    let setup = Config::builder().behavior(Behavior::PreferTerm).build();
    let mut editor = DefaultEditor::with_config(setup)?;
    loop {
        let line = match editor.readline(&prompt) {
            Err(ReadlineError::Interrupted) => return Err(Stop("you pressed Ctrl-C".into()).into()),
            Err(ReadlineError::Eof) => return Ok(Answer::Nobody),
            line => line?,
        };
        match line.trim().to_lowercase().as_str() {
            "y" | "yes" => return Ok(Answer::Yes),
            "n" | "no" | "" => return Ok(Answer::No),
            "a" | "always" => return Ok(Answer::Always),
            _ => writeln!(stderr(), "Type y, n or a. Ctrl-C stops the task.")?,
        }
    }
}

/// The model wrote this text. Characters that move the cursor, or that turn a line round, could
/// make one call look like another, so they are spelled out.
fn visible(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        let turns = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || turns {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}
