//! The command line, and the task that it gives.

use crate::Result;
use crate::support::printing::show;
use std::io::{IsTerminal, Read, stdin};

const USAGE: &str = "Usage: miniagent [--demo] [-i] [\"task\"] [-]
With no task you get a chat. Settings are in .env.
  -       add standard input to the task, up to 1 MB
  -i      stay in the chat after the task; type help there for its commands
  --demo  use a rule-based stand-in for the model, which needs no server
  --help, --version";
const VERSION: &str = concat!("miniagent ", env!("CARGO_PKG_VERSION"));
const LARGEST_INPUT: usize = 1_000_000;

#[derive(Default)]
pub struct Arguments {
    /// The help or the version, if the user asked for one.
    pub text_to_print: Option<&'static str>,
    pub demo: bool,
    pub chat_afterwards: bool,
    /// Whatever is not an option.
    pub words: Vec<String>,
}

impl Arguments {
    pub fn read() -> Result<Arguments> {
        let mut arguments = Arguments::default();
        for word in std::env::args_os().skip(1) {
            match word.to_str().ok_or("an argument is not valid UTF-8")?.trim() {
                "-h" | "--help" => arguments.text_to_print = Some(USAGE),
                "-V" | "--version" => arguments.text_to_print = Some(VERSION),
                "--demo" => arguments.demo = true,
                "-i" => arguments.chat_afterwards = true,
                word if is_task_word(word) => arguments.words.push(word.to_string()),
                other => return Err(format!("{other:?} is no task or option\n{USAGE}").into()),
            }
        }
        Ok(arguments)
    }
}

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
        let task = format!("{}\n\n{}", task.join(" "), read_input()?);
        return Ok(Some(task.trim_start_matches('\n').to_string()));
    }

    // Reading without being asked could wait without end, so we only say it.
    let is_null = std::fs::canonicalize("/dev/stdin").is_ok_and(|path| path.ends_with("null"));
    if !stay && !stdin().is_terminal() && !is_null {
        show("Note", "piped input is not read. To add it to the task, put - after the task");
    }
    Ok(Some(task.join(" ")))
}

fn read_input() -> Result<String> {
    let mut bytes = Vec::new();
    stdin().take(LARGEST_INPUT as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > LARGEST_INPUT {
        return Err("standard input is over the limit of 1 MB".into());
    }
    match String::from_utf8(bytes) {
        Ok(text) if text.trim().is_empty() => Err("- was given, but the input is empty".into()),
        Ok(text) => Ok(text.trim_start_matches('\u{feff}').to_string()),
        Err(_) => Err("standard input is not UTF-8 text".into()),
    }
}
