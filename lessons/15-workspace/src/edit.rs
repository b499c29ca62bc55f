//! `edit_file`: the model quotes the text to change. The core refuses a quote that fits nowhere, or
//! in two places. Here each refusal also says what the next try needs.

use crate::{diff, workspace::Workspace};
use lesson_common::args::flag;
use miniagent::tools::files::read::{LARGEST_FILE, plain_line_ends};
use miniagent::tools::files::{change, rewrite};
use miniagent::{Result, Value, executor::clip, tool::text_arg};
use regex::{NoExpand, Regex};
use std::cell::Cell;

/// The most line numbers, or lines, that an error shows.
const MAX_SHOWN: usize = 10;

pub fn edit_file(workspace: &Workspace, args: &Value) -> Result<String> {
    let name = text_arg(args, "path")?;
    let path = workspace.jail.resolve(&name)?;
    if !path.is_file() {
        return workspace.core.find("edit_file")?.call(args); // its error lists the right names
    }

    // `update` locks the file and keeps a copy. A `Cell` lets our function pass the diff out.
    let shown = Cell::new(String::new());
    let done = change::update(&workspace.jail, &path, |old| {
        let new = edited(old, args)?;
        shown.set(diff::unified(&name, Some(old), Some(&new), 1));
        Ok(new)
    })?;
    Ok(diff::short(&format!("{name}: {done}\n{}", shown.take()), workspace.cap))
}

/// The file's new text, if the quote leaves no doubt about the place.
pub fn edited(text: &str, args: &Value) -> Result<String> {
    let quote = plain_line_ends(&text_arg(args, "old_text")?);
    let pattern = rewrite::pattern_for(&quote)?; // this refuses an empty quote

    // The model never sees a `\r`, so we search a copy in which every line ends in `\n`.
    let plain = plain_line_ends(text);
    let lines = lines_that_match(&plain, &quote);
    match lines.len() {
        0 => Err(not_found(&plain, &quote).into()),
        1 => rewrite::edited(text, args),
        _ if flag(args, "replace_all")? => replace_all(text, &pattern, args),
        _ => Err(ambiguous(&lines).into()),
    }
}

fn replace_all(text: &str, pattern: &Regex, args: &Value) -> Result<String> {
    let new = rewrite::with_line_ends_of(text, &text_arg(args, "new_text")?);
    let growth: usize =
        pattern.find_iter(text).map(|old| new.len().saturating_sub(old.len())).sum();
    if (text.len() + growth) as u64 > LARGEST_FILE {
        return Err("the file would become too large. Replace less".into());
    }

    // Without `NoExpand`, a price such as `$5` would have a special meaning.
    Ok(pattern.replace_all(text, NoExpand(&new)).into_owned())
}

/// The line on which each match starts. It stops counting soon after `MAX_SHOWN`.
fn lines_that_match(text: &str, quote: &str) -> Vec<usize> {
    let mut lines = Vec::new();
    let mut from = 0;
    while let Some(distance) = text[from..].find(quote) {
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
    let numbers: Vec<String> = lines.iter().take(MAX_SHOWN).map(usize::to_string).collect();
    let numbers = numbers.join(", ");
    let more = if lines.len() > MAX_SHOWN { ", and more" } else { "" };
    format!("`old_text` matches at lines {numbers}{more}. Quote more, so that it matches only once")
}

/// Shows the lines most like the quote, since a miss is usually wrong by one space or word.
fn not_found(text: &str, quote: &str) -> String {
    // The quote's longest line says the most about where the model was looking.
    let quoted: Vec<&str> = quote.lines().collect();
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
