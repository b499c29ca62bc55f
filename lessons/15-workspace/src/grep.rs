//! `grep`: search inside files, on every core. It names what it did not search.

use crate::find::{ROOM_FOR_NOTES, Search, note};
use crate::workspace::Workspace;
use lesson_common::args::{flag, optional_text};
use lesson_common::files::{SAVE_AS_UTF8, read_text};
use lesson_common::{paging::page, walk::Entry};
use miniagent::tools::files::read::{LARGEST_FILE, check_is_text};
use miniagent::{Result, Value, executor::clip, json, tool::text_arg};
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const MODES: [&str; 3] = ["content", "files_with_matches", "count"];
/// One line of a minified file could fill the page, so only this much is shown around a match.
const EXCERPT_BYTES: usize = 300;
/// The results are held in memory. This many lines are thousands of pages.
const MAX_LINES: usize = 500_000;

pub fn spec() -> Value {
    json!({"name": "grep", "description": "Find the lines in files that contain a word or regex.",
        "parameters": {"type": "object", "required": ["pattern"], "properties": {
            "pattern": {"type": "string"},
            "path": {"type": "string", "description": "File or folder; default all"},
            "glob": {"type": "string", "description": "File name pattern"},
            "case_insensitive": {"type": "boolean"},
            "output_mode": {"type": "string", "enum": MODES},
            "offset": {"type": "integer"}}}})
}

pub fn grep(workspace: &Workspace, args: &Value) -> Result<String> {
    let regex = regex(args)?;
    let mode = optional_text(args, "output_mode")?.unwrap_or(MODES[0].to_string());
    if !MODES.contains(&mode.as_str()) {
        return Err(format!("`output_mode` is {mode:?}. Use one of {MODES:?}").into());
    }
    let glob = optional_text(args, "glob")?.unwrap_or("*".to_string());
    let files = Search::new(workspace, args)?.only(&glob)?;

    // rayon shares the files among the cores. Each gets a copy of the regex, so that none waits.
    let total = AtomicUsize::new(0);
    let search_one = |regex: &mut Regex, file| search(file, regex, &mode, &total);
    let results: Vec<_> = files.found.par_iter().map_with(regex, search_one).collect();
    if total.into_inner() > MAX_LINES {
        return Err("too many lines match. Narrow the `pattern` or the `path`".into());
    }

    let (mut lines, mut skipped, mut not_utf8) = (Vec::new(), Vec::new(), Vec::new());
    for (Entry { name, .. }, result) in files.found.iter().zip(results) {
        match result {
            Ok((found, has_bad_bytes)) => {
                lines.extend(found);
                if has_bad_bytes {
                    not_utf8.push(name.clone());
                }
            }
            Err(error) => skipped.push(format!("{name} ({error})")),
        }
    }

    let mut text = page(lines, args, workspace.cap.saturating_sub(ROOM_FOR_NOTES))?;
    if text.is_empty() {
        text = format!("No matches in {} file(s).", files.found.len() - skipped.len());
    }
    text += &note("Not searched", &[files.left_out, skipped].concat());
    Ok(text + &note(&format!("Only ASCII was searched. {SAVE_AS_UTF8}"), &not_utf8))
}

fn regex(args: &Value) -> Result<Regex> {
    let mut builder = RegexBuilder::new(&text_arg(args, "pattern")?);
    builder.case_insensitive(flag(args, "case_insensitive")?);

    let advice = "To match a sign such as ( itself, put \\ before it";
    Ok(builder.build().map_err(|error| format!("{error}\n{advice}"))?)
}

/// One file's part of the result, and whether it had bad bytes. `total` counts the lines of all.
fn search(
    file: &Entry,
    regex: &Regex,
    mode: &str,
    total: &AtomicUsize,
) -> Result<(Vec<String>, bool)> {
    let Entry { name, path, .. } = file;
    check_is_text(path).or(Err("not plain text"))?;
    let (text, has_bad_bytes) = read_text(path, LARGEST_FILE)?;

    let mut matches = (1..).zip(text.lines()).filter(|(_, line)| regex.is_match(line)).peekable();
    let lines = match mode {
        _ if matches.peek().is_none() => Vec::new(),
        "files_with_matches" => vec![name.clone()],
        "count" => vec![format!("{name}:{}", matches.count())],
        _ => {
            // Each line counts itself in, until all the files together have too many.
            let kept = matches.take_while(|_| total.fetch_add(1, Relaxed) < MAX_LINES);
            kept.map(|(number, line)| format!("{name}:{number}:{}", excerpt(line, regex))).collect()
        }
    };
    Ok((lines, has_bad_bytes))
}

fn excerpt(line: &str, regex: &Regex) -> String {
    if line.len() <= EXCERPT_BYTES {
        return line.to_string();
    }
    let match_start = regex.find(line).map_or(0, |found| found.start());
    let from = line.floor_char_boundary(match_start.saturating_sub(EXCERPT_BYTES / 3));
    let dots = if from > 0 { "…" } else { "" };
    format!("{dots}{}", clip(&line[from..], EXCERPT_BYTES))
}
