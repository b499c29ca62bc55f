//! Lesson 15's solution.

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
    if old.is_empty() {
        return Err("`old_text` is empty. Quote the text to change".into());
    }

    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let old = old.replace('\n', ending);
    let new = new.replace('\n', ending);

    let mut lines = Vec::new();
    for (start, _) in text.match_indices(&old) {
        lines.push(text[..start].matches('\n').count() + 1);
    }

    match lines.len() {
        0 => Err("`old_text` is not in the file. Read the file, and quote it exactly".into()),
        1 => Ok(text.replace(&old, &new)),
        _ => Err(format!("`old_text` matches at lines {lines:?}. Quote more").into()),
    }
}

#[cfg(test)]
mod checks;
