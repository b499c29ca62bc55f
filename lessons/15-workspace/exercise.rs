//! Lesson 15: an edit that cannot change the wrong place. Check it with `cargo lesson check 15`.
#![allow(unused_variables)] // only until you use the arguments

use miniagent::{Jail, Result, Tool, Value, json};
use miniagent::{tool::text_arg, tools::files::change};

pub struct EditFile(pub Jail);

impl Tool for EditFile {
    fn spec(&self) -> Value {
        json!({"name": "edit_file",
            "description": "Change part of a file: replace old_text with new_text.",
            "parameters": {"type": "object", "required": ["path", "old_text", "new_text"],
                "properties": {
                    "path": {"type": "string", "description": "The file's name"},
                    "old_text": {"type": "string", "description": "Exact text now in the file"},
                    "new_text": {"type": "string"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let path = self.0.resolve(&text_arg(args, "path")?)?;
        let old = text_arg(args, "old_text")?;
        let new = text_arg(args, "new_text")?;

        // The core's `update` reads the file, keeps a copy, and writes what `replace` returns.
        change::update(&self.0, &path, |text| replace(text, &old, &new))
    }
}

/// `text` with the quote `old` changed to `new`.
/// The lines of `text` all end in `\n`, or all in `\r\n`. `old` and `new` use only `\n`.
fn replace(text: &str, old: &str, new: &str) -> Result<String> {
    // TODO: make the edit if the quote matches in exactly one place, and keep the line endings.
    // Otherwise return an error that tells the model what to do. If the quote matches in several
    // places, the error gives their line numbers, counted from 1. An empty quote is an error too.
    Err("`replace` in exercise.rs is not written yet".into())
}

#[cfg(test)]
mod checks;
