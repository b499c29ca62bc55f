//! From a file's old text and a call's arguments to the file's new text.
//! Nothing here touches the disk, so lesson 15 can show a change before it is made.
//!
//! A model sees no byte order mark and no `\r`. So we keep both for it.

use super::read::{PAGE, plain_line_ends};
use crate::{Result, Value, files::BOM, tool::text_arg};
use regex::Regex;

/// `write_file`: all of the text is new.
pub fn written(old: &str, args: &Value) -> Result<String> {
    // A model that has read one page would write back only that page.
    if plain_line_ends(old).trim_start_matches(BOM).len() > PAGE {
        let problem = "it is longer than one page, so writing it whole would lose text";
        return Err(format!("{problem}. Use edit_file to change a part of it").into());
    }

    let new = with_line_ends_of(old, &content(args)?);
    let lacks_mark = old.starts_with(BOM) && !new.starts_with(BOM);
    Ok(if lacks_mark { format!("{BOM}{new}") } else { new })
}

/// `append_file`. Models leave out line breaks, which would join two lines.
pub fn appended(old: &str, args: &Value) -> Result<String> {
    let at_line_start = old.trim_start_matches(BOM).is_empty() || old.ends_with(['\n', '\r']);
    let start = if at_line_start { "" } else { "\n" };
    let added = format!("{start}{}\n", text_arg(args, "line")?.trim_matches(['\r', '\n']));
    Ok(old.to_string() + &with_line_ends_of(old, &added))
}

/// `edit_file`. The model quotes the text to change, and the quote must fit in one place.
pub fn edited(old: &str, args: &Value) -> Result<String> {
    let quote = pattern_for(&text_arg(args, "old_text")?)?;
    let new_text = with_line_ends_of(old, &text_arg(args, "new_text")?);
    let missing = "`old_text` is not in the file. Read the file, and copy the text exactly";
    let place = quote.find(old).ok_or(missing)?;

    // A model that heard "done" here would tell the user that the file is fixed.
    if place.as_str() == new_text {
        return Err("`old_text` and `new_text` are the same. Put the change in `new_text`".into());
    }

    // A second match may overlap the first, so we look again from its next character.
    // A `\r\n` counts as one character.
    let step = if place.as_str().starts_with("\r\n") { 2 } else { 1 };
    if quote.is_match_at(old, old.ceil_char_boundary(place.start() + step)) {
        return Err("`old_text` is in the file more than once. Quote more of the text".into());
    }

    // All before and after the quote is copied, byte for byte.
    Ok([&old[..place.start()], &new_text, &old[place.end()..]].concat())
}

/// A pattern that matches `quote` exactly, with any kind of line end.
pub fn pattern_for(quote: &str) -> Result<Regex> {
    if quote.is_empty() {
        return Err("`old_text` is empty. Read the file, and quote the text to change".into());
    }

    // `escape` makes characters such as `.` and `*` stand for themselves.
    let pattern = regex::escape(&plain_line_ends(quote)).replace('\n', r"(?:\r\n|\n|\r)");
    Ok(Regex::new(&pattern).or(Err("`old_text` is too long. Change less at a time"))?)
}

/// `new`, with the kind of line end that `old` has first.
pub fn with_line_ends_of(old: &str, new: &str) -> String {
    match old.find(['\r', '\n']).map(|place| &old[place..]) {
        Some(rest) if rest.starts_with("\r\n") => plain_line_ends(new).replace('\n', "\r\n"),
        Some(rest) => plain_line_ends(new).replace('\n', &rest[..1]),
        None => new.to_string(),
    }
}

/// A missing `content` is an error. Taken as empty, it would erase the file.
fn content(args: &Value) -> Result<String> {
    match &args["content"] {
        // For a JSON file, a model may send the JSON itself, and not a text that holds it.
        Value::Object(_) | Value::Array(_) => Ok(format!("{:#}\n", args["content"])),
        _ => text_arg(args, "content"),
    }
}
