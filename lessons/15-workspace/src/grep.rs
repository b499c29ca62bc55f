//! `grep`: search inside files, on every core. It names what it did not search.

use crate::find::{ROOM_FOR_NOTES, Search, note};
use crate::read::{SAVE_AS_UTF8, text_of};
use crate::workspace::Workspace;
use lesson_common::args::{flag, optional_text};
use lesson_common::{paging::page, walk::Entry};
use miniagent::tools::files::read::check_is_text;
use miniagent::{Result, Value, executor::clip, json, tool::text_arg};
use regex::{Regex, RegexBuilder};
use std::thread;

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

#[derive(Default)]
struct Found {
    lines: Vec<String>,
    skipped: Vec<String>,
    not_utf8: Vec<String>,
}

pub fn grep(workspace: &Workspace, args: &Value) -> Result<String> {
    let regex = regex(args)?;
    let mode = optional_text(args, "output_mode")?.unwrap_or(MODES[0].to_string());
    if !MODES.contains(&mode.as_str()) {
        return Err(format!("`output_mode` is {mode:?}. Use one of {MODES:?}").into());
    }
    let glob = optional_text(args, "glob")?.unwrap_or("*".to_string());
    let files = Search::new(workspace, args)?.only(&glob)?;

    let mut all = Found::default();
    for share in search_all(&files.found, &regex, &mode)? {
        all.lines.extend(share.lines);
        all.skipped.extend(share.skipped);
        all.not_utf8.extend(share.not_utf8);
    }

    let mut text = page(all.lines, args, workspace.cap.saturating_sub(ROOM_FOR_NOTES))?;
    if text.is_empty() {
        text = format!("No matches in {} file(s).", files.found.len() - all.skipped.len());
    }
    text += &note("Not searched", &[files.left_out, all.skipped].concat());
    Ok(text + &note(&format!("Only ASCII was searched. {SAVE_AS_UTF8}"), &all.not_utf8))
}

fn regex(args: &Value) -> Result<Regex> {
    let mut builder = RegexBuilder::new(&text_arg(args, "pattern")?);
    builder.case_insensitive(flag(args, "case_insensitive")?);

    let advice = "To match a sign such as ( itself, put \\ before it";
    Ok(builder.build().map_err(|error| format!("{error}\n{advice}"))?)
}

/// Each core takes an equal share of the files.
fn search_all(files: &[Entry], regex: &Regex, mode: &str) -> Result<Vec<Found>> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for share in files.chunks(files.len().div_ceil(cores).max(1)) {
            let regex = regex.clone(); // a regex has scratch space, which threads would wait for
            workers.push(scope.spawn(move || search(share, &regex, mode)));
        }
        workers.into_iter().map(|worker| worker.join().expect("a search panicked")).collect()
    })
}

fn search(files: &[Entry], regex: &Regex, mode: &str) -> Result<Found> {
    let mut found = Found::default();
    for Entry { name, path, .. } in files {
        let is_text = check_is_text(path).or(Err("not plain text".into()));
        let (text, has_bad_bytes) = match is_text.and_then(|()| text_of(path)) {
            Ok(read) => read,
            Err(error) => {
                found.skipped.push(format!("{name} ({error})"));
                continue;
            }
        };
        if has_bad_bytes {
            found.not_utf8.push(name.clone());
        }

        let mut matches =
            (1..).zip(text.lines()).filter(|(_, line)| regex.is_match(line)).peekable();
        match mode {
            _ if matches.peek().is_none() => {}
            "files_with_matches" => found.lines.push(name.clone()),
            "count" => found.lines.push(format!("{name}:{}", matches.count())),
            _ => {
                for (number, line) in matches.take(MAX_LINES + 1) {
                    found.lines.push(format!("{name}:{number}:{}", excerpt(line, regex)));
                }
            }
        }
        if found.lines.len() > MAX_LINES {
            return Err("too many lines match. Narrow the `pattern` or the `path`".into());
        }
    }
    Ok(found)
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
