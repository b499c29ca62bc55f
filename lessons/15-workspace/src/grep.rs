//! `grep`: search inside files, on every core. It names each file that it could not search, since
//! silence would tell the model that the file holds no match.

use crate::Workspace;
use crate::find::{FOLDER, PATTERN, by_glob};
use crate::search::{Found, matching_lines, read, search_all};
use lesson_common::args::{PATH, Synonyms, flag, optional_text, with_synonyms};
use lesson_common::paging::Page;
use lesson_common::walk::Entry;
use miniagent::{Result, Tool, Value, executor::clip, json, tool::text_arg};
use regex::{Regex, RegexBuilder};

const MODES: [&str; 3] = ["files_with_matches", "content", "count"];
/// One line of a minified file could fill the page, so only this much is shown around a match.
const EXCERPT_BYTES: usize = 300;
/// Bytes set aside for the notes about files that were skipped.
const ROOM_FOR_NOTES: usize = 600;

const SYNONYMS: &[Synonyms] =
    &[PATH, FOLDER, PATTERN, ("glob", &["include"]), ("case_insensitive", &["ignore_case"])];

pub struct Grep(pub Workspace);

impl Tool for Grep {
    fn spec(&self) -> Value {
        json!({"name": "grep", "description": "Find which files contain a word or regex.",
            "parameters": {"type": "object", "required": ["pattern"], "properties": {
                "pattern": {"type": "string"},
                "path": {"type": "string", "description": "File or folder; default all"},
                "glob": {"type": "string", "description": "File name pattern"},
                "case_insensitive": {"type": "boolean"},
                "output_mode": {"type": "string", "enum": MODES,
                    "description": "content shows the lines"},
                "offset": {"type": "integer"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let args = with_synonyms(args, SYNONYMS);
        let regex = regex(&args)?;
        let mode = optional_text(&args, "output_mode")?.unwrap_or(MODES[0].to_string());
        if !MODES.contains(&mode.as_str()) {
            return Err(format!("`output_mode` is {mode:?}. Use one of {MODES:?}").into());
        }
        let start = optional_text(&args, "path")?.unwrap_or_default();
        let files = by_glob(&self.0.jail, &start, optional_text(&args, "glob")?)?;

        // To name a file, its first match is enough.
        let enough = if mode == "files_with_matches" { 1 } else { usize::MAX };
        let results = search_all(&files, &regex, enough);

        let mut page = Page::new(&args, self.0.cap.saturating_sub(ROOM_FOR_NOTES))?;
        for (file, result) in files.iter().zip(&results) {
            let count = match result {
                Ok(found) if found.count > 0 => found.count,
                _ => continue,
            };
            match mode.as_str() {
                "files_with_matches" => page.push(&file.name),
                "count" => page.push(&format!("{}:{count}", file.name)),
                // Only the files that reach this page are read again for their lines.
                _ if page.skips(count) => {}
                _ => show_lines(file, &regex, &mut page)?,
            }
        }

        let mut text = page.finish()?;
        if text.is_empty() {
            text = format!("No matches in {} file(s).", results.iter().flatten().count());
        }
        Ok(text + &notes(&files, &results))
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

fn regex(args: &Value) -> Result<Regex> {
    let mut builder = RegexBuilder::new(&text_arg(args, "pattern")?);
    builder.multi_line(true); // `^` and `$` mean the ends of a line
    builder.case_insensitive(flag(args, "case_insensitive")?);

    let advice = "To match a sign such as ( itself, put \\ before it";
    Ok(builder.build().map_err(|error| format!("{error}\n{advice}"))?)
}

fn notes(files: &[Entry], results: &[Result<Found>]) -> String {
    let mut skipped = Vec::new();
    let mut not_utf8 = Vec::new();
    for (file, result) in files.iter().zip(results) {
        match result {
            Err(error) => skipped.push(format!("{} ({error})", file.name)),
            Ok(found) if found.has_bad_bytes => not_utf8.push(file.name.as_str()),
            Ok(_) => {}
        }
    }

    let mut notes = String::new();
    if !skipped.is_empty() {
        let names = clip(&skipped.join(", "), 200);
        notes += &format!("\n[{} not searched: {names}]", skipped.len());
    }
    if !not_utf8.is_empty() {
        let names = clip(&not_utf8.join(", "), 200);
        notes += &format!("\n[Not UTF-8, so skipped except for ASCII text: {names}. ");
        notes += "Ask the user to save them as UTF-8]";
    }
    notes
}

/// `name:number:text` for each matching line.
fn show_lines(file: &Entry, regex: &Regex, page: &mut Page) -> Result<()> {
    let (text, _) = read(file)?;
    let mut number = 1;
    let mut counted = 0;
    for (start, end) in matching_lines(&text, regex, usize::MAX) {
        number += text[counted..start].matches('\n').count();
        counted = start;
        page.push(&format!("{}:{number}:{}", file.name, excerpt(&text[start..end], regex)));
    }
    Ok(())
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
