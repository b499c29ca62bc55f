//! `edit_file`: the model quotes the text to change. A quote proves that the model knows what it is
//! changing, so a quote that fits nowhere, or in two places, is refused.

use crate::draft::{Draft, take_turn};
use crate::{Workspace, endings};
use lesson_common::args::{PATH, Synonyms, flag, with_synonyms};
use miniagent::{Jail, Result, Tool, Value, executor::clip, json, tool::text_arg};

/// Other agents use these names for the same arguments, so models have learned them.
pub const OLD_TEXT: Synonyms = ("old_text", &["old_string", "old_str", "old"]);
pub const NEW_TEXT: Synonyms = ("new_text", &["new_string", "new_str", "new"]);

/// The most line numbers, or lines, that an error shows.
const MAX_SHOWN: usize = 10;

pub struct EditFile(pub Workspace);

impl Tool for EditFile {
    fn spec(&self) -> Value {
        json!({"name": "edit_file",
            "description": "Change part of a file: replace old_text with new_text.",
            "parameters": {"type": "object", "required": ["path", "old_text", "new_text"],
                "properties": {
                    "path": {"type": "string", "description": "The file's name"},
                    "old_text": {"type": "string", "description": "Exact text now in the file"},
                    "new_text": {"type": "string"},
                    "replace_all": {"type": "boolean"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let _turn = take_turn();
        let draft = plan(&self.0.jail, args)?;
        draft.save()?;
        Ok(draft.short_diff(self.0.cap))
    }
}

/// Makes the edit in memory. Nothing on disk changes until the draft is saved.
pub fn plan(jail: &Jail, args: &Value) -> Result<Draft> {
    let args = with_synonyms(args, &[PATH, OLD_TEXT, NEW_TEXT]);
    let name = text_arg(&args, "path")?;
    let old = text_arg(&args, "old_text")?;
    let new = text_arg(&args, "new_text")?;
    let replace_all = flag(&args, "replace_all")?;

    let mut draft = Draft::new(jail);
    let text = draft.read(&name)?;
    let edited = replace(&text, &old, &new, replace_all)?;
    draft.write(&name, edited)?;
    Ok(draft)
}

/// `text` with `old` changed to `new`, if the quote leaves no doubt about the place.
pub fn replace(text: &str, old: &str, new: &str, replace_all: bool) -> Result<String> {
    // The model never sees a `\r`, so we compare copies in which every line ends in `\n`.
    let plain = endings::plain(text);
    let old = old.replace("\r\n", "\n");
    let new = new.replace("\r\n", "\n");

    if old.is_empty() {
        return Err("`old_text` is empty. Read the file, and quote the text to change".into());
    }
    if old == new {
        return Err("`old_text` and `new_text` are the same. Put the change in `new_text`".into());
    }

    let lines = lines_that_match(&plain, &old);
    if lines.is_empty() {
        return Err(not_found(&plain, &old).into());
    }
    if lines.len() > 1 && !replace_all {
        return Err(ambiguous(&lines).into());
    }
    endings::replace_in_original(text, &old, &new)
}

/// The line on which each match starts. It stops counting soon after `MAX_SHOWN`.
fn lines_that_match(text: &str, old: &str) -> Vec<usize> {
    let mut lines = Vec::new();
    let mut from = 0;
    while let Some(distance) = text[from..].find(old) {
        let start = from + distance;
        lines.push(text[..start].matches('\n').count() + 1);
        if lines.len() > MAX_SHOWN {
            break;
        }
        // Move on by one character only, because two matches can overlap.
        from = text.ceil_char_boundary(start + 1);
    }
    lines
}

fn ambiguous(lines: &[usize]) -> String {
    let mut numbers = Vec::new();
    for line in lines.iter().take(MAX_SHOWN) {
        numbers.push(line.to_string());
    }
    if lines.len() > MAX_SHOWN {
        numbers.push("and more".to_string());
    }

    let numbers = numbers.join(", ");
    format!("`old_text` matches at lines {numbers}. Quote more, so that it matches only once")
}

/// Shows the lines most like the quote, since a miss is usually wrong by one space or word.
fn not_found(text: &str, old: &str) -> String {
    // The quote's longest line says the most about where the model was looking.
    let quoted: Vec<&str> = old.lines().collect();
    let longest = (0..quoted.len()).max_by_key(|&index| quoted[index].trim().len()).unwrap_or(0);
    let Some(nearest) = nearest_line(text, quoted[longest]) else {
        return "`old_text` is not in the file, nor is anything like it. Read the file".to_string();
    };

    let first = nearest.saturating_sub(longest);
    let count = quoted.len().min(MAX_SHOWN);
    let mut message = "`old_text` is not in the file. The nearest text is:".to_string();
    for (index, line) in text.lines().enumerate().skip(first).take(count) {
        message += &format!("\n{}| {}", index + 1, clip(line, 300));
    }
    message + "\nQuote it exactly, without the line numbers"
}

/// The index of the line that looks most like `wanted`.
fn nearest_line(text: &str, wanted: &str) -> Option<usize> {
    let wanted = clip(wanted, 300);
    let mut nearest = None;
    let mut best = 0.3; // a line that is less alike than this would be a misleading hint
    for (index, line) in text.lines().enumerate() {
        // From 0 to 1: how many pairs of neighbouring characters the two lines share.
        let likeness = strsim::sorensen_dice(&clip(line, 300), &wanted);
        if likeness > best {
            nearest = Some(index);
            best = likeness;
        }
    }
    nearest
}
