//! The task that a command line gives.

use crate::{Result, console::show, files};
use std::{fs::canonicalize, io::IsTerminal, io::Read, io::stdin};

/// In bytes. This is more than most models can read at once.
pub(crate) const LARGEST_INPUT: u64 = 1_000_000;

/// A task may start with a minus, as `-5 * 3` does. An option has no space in it.
pub fn is_task_word(word: &str) -> bool {
    word == "-" || word.contains(' ') || (!word.is_empty() && !word.starts_with('-'))
}

/// Joins the words into a task, with standard input below it if one word is `-`.
/// `stay` says that a chat will follow, and will read the input's lines.
pub fn read_task(words: &[String], stay: bool) -> Result<Option<String>> {
    if words.is_empty() {
        return Ok(None);
    }
    let mut task = words.to_vec();
    task.retain(|word| word != "-");

    if task.len() < words.len() {
        let input = read_input(stdin())?;
        if input.trim().is_empty() {
            return Err("- was given, but the input is empty".into());
        }
        return Ok(Some(format!("{}\n\n{input}", task.join(" ")).trim_start().to_string()));
    }

    // Reading without being asked could wait without end, so we only say it.
    // A script often connects the input to /dev/null, which needs no note.
    let is_null = cfg!(unix) && canonicalize("/dev/stdin").is_ok_and(|to| to.ends_with("null"));
    if !stay && !stdin().is_terminal() && !is_null {
        show("Note", "piped input is not read. To add it to the task, put - after the task");
    }
    Ok(Some(task.join(" ")))
}

/// Piped input as text, or an error that says why it is none.
pub(crate) fn read_input(input: impl Read) -> Result<String> {
    let text = files::text_from(input, LARGEST_INPUT);
    let text = text.map_err(|why| format!("cannot use standard input: {why}"))?;
    Ok(text.trim_start_matches(files::BOM).to_string())
}
