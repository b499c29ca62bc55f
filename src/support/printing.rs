//! Printing. Answers go to stdout and all else to stderr, so an answer can be piped.
//! `println!` panics when a pipe has closed, so this file uses `writeln!`.

use crate::ToolCall;
use crate::support::clipping::clip;
use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};

/// One line of progress: `[label] text`.
pub fn show(label: &str, text: &str) {
    let mut label = format!("[{label}]");
    let colour_allowed = std::env::var("NO_COLOR").unwrap_or_default().is_empty();
    if colour_allowed && stderr().is_terminal() {
        label = format!("\x1b[36m{label}\x1b[0m");
    }

    let text = harmless(&clip(text.trim(), 300)).replace('\n', " ⏎ ");
    let _ = writeln!(stderr(), "{}", format!("{label} {text}").trim_end());
}

/// Prints on stdout, and returns the exit status.
pub fn print_answer(text: &str) -> u8 {
    match writeln!(stdout(), "{}", harmless(text)) {
        Ok(()) => 0,
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => 0,
        Err(error) => print_error(&format!("Error: {error}")),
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

impl ToolCall {
    /// For showing to a person: `calculator({"expression":"6*7"})`.
    pub fn summary(&self) -> String {
        format!("{}({})", self.function.name, self.function.arguments)
    }
}
