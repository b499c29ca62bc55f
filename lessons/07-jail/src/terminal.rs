//! Asking the person at the terminal.

use crate::question::{Answer, Question};
use miniagent::{Result, Stop, Value};
use rustyline::{Behavior, Config, DefaultEditor, error::ReadlineError};
use std::io::{IsTerminal, Write, stderr, stdin, stdout};

/// A piped line is the next task, not consent. And nobody can agree to what they cannot see.
pub fn someone_is_at_terminal() -> bool {
    stdin().is_terminal() && stderr().is_terminal()
}

/// Shows the whole call, and waits for an answer.
pub fn ask_at_terminal(question: &Question) -> Result<Answer> {
    if !someone_is_at_terminal() {
        return Ok(Answer::Nobody);
    }

    // While we hold these locks, no other thread can print into the question.
    let _screen = (stdout().lock(), stderr().lock());

    let tool = &question.call.function.name;
    let mut request = tool.clone();
    if let Some(subagent) = &question.subagent {
        let name = format!("{} ({})", subagent.task_id, subagent.label);
        let folder = dunce::simplified(&subagent.folder.root).display();
        let heading = format!("Subagent {name} asks, in {folder}:");
        writeln!(stderr(), "\n{}", visible(&heading))?;
        request = format!("{tool} for {name}");
    }
    if question.is_asked_again {
        writeln!(stderr(), "The file has changed, so the call would now do this:")?;
    }

    match &question.diff {
        Some(diff) => show_diff(diff)?,
        None => show_arguments(&question.call.arguments()?)?,
    }
    let choices = format!("[y]es, [a]lways for any {tool} call, [n]o, or say what to do instead");
    read_answer(&visible(&format!("Allow {request}? {choices}: ")))
}

fn read_answer(prompt: &str) -> Result<Answer> {
    let setup = Config::builder().behavior(Behavior::PreferTerm).build();
    let line = match DefaultEditor::with_config(setup)?.readline(prompt) {
        Err(ReadlineError::Interrupted) => return Err(Stop("you pressed Ctrl-C".into()).into()),
        Err(ReadlineError::Eof) => return Ok(Answer::Nobody),
        line => line?,
    };
    Ok(match line.trim().to_lowercase().as_str() {
        "y" | "yes" => Answer::Yes,
        "a" | "always" => Answer::Always,
        "n" | "no" | "" => Answer::No,
        _ => Answer::NoBecause(line.trim().to_string()),
    })
}

/// In full, and as the tool will get them. The `[Act]` line is cut short.
fn show_arguments(arguments: &Value) -> Result<()> {
    // The longest come first. So a short one, such as the path, is still in view at the question.
    let mut arguments: Vec<_> = arguments.as_object().into_iter().flatten().collect();
    arguments.sort_by_key(|(_, value)| value.to_string().len());
    for (name, value) in arguments.into_iter().rev() {
        show_argument(name, value)?;
    }
    Ok(())
}

/// Text is shown as text, not as JSON. A bar marks each of its lines, so that none of them can
/// look like another argument or like our question.
fn show_argument(name: &str, value: &Value) -> Result<()> {
    let text = match value {
        Value::String(text) => text.clone(),
        other => format!("{other:#}"),
    };
    if !text.contains('\n') {
        writeln!(stderr(), "  {}: {}", visible(name), visible(&text))?;
        return Ok(());
    }

    writeln!(stderr(), "  {}:", visible(name))?;
    for line in text.split_terminator('\n') {
        writeln!(stderr(), "  | {}", visible(line))?;
    }
    Ok(())
}

/// Added lines are green, and removed lines are red.
fn show_diff(diff: &str) -> Result<()> {
    let use_colour = std::env::var("NO_COLOR").unwrap_or_default().is_empty();
    for line in diff.lines() {
        let line = visible(line);
        match line.chars().next() {
            Some('+') if use_colour => writeln!(stderr(), "  \x1b[32m{line}\x1b[0m")?,
            Some('-') if use_colour => writeln!(stderr(), "  \x1b[31m{line}\x1b[0m")?,
            _ => writeln!(stderr(), "  {line}")?,
        }
    }
    Ok(())
}

/// Spells out the characters that move the cursor, reverse a line or have no width. A model writes
/// the text of a call, and with these it could make one call look like another. Tabs stay.
pub fn visible(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        let is_control = character.is_control() && character != '\t';
        let is_invisible = matches!(
            character,
            '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}'
        );
        if is_control || is_invisible {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}
