//! `grep`: search inside files, on every core.

use crate::args::{flag, optional_text};
use crate::read::{MAX_FILE_BYTES, has_cr_endings};
use crate::{Entry, Workspace, find::files, page::Page};
use miniagent::{Result, Tool, Value, executor::clip, json, tool::text_arg};
use regex::bytes::{Regex, RegexBuilder};
use std::io::{self, Read};
use std::{fs::File, thread};

const MODES: [&str; 3] = ["files_with_matches", "content", "count"];
/// One line of a minified file could fill the page, so only this much is shown around a match.
const EXCERPT_BYTES: usize = 300;
/// Bytes set aside for the note about files that were not searched.
const ROOM_FOR_NOTE: usize = 300;

pub struct Grep(pub Workspace);

impl Tool for Grep {
    fn spec(&self) -> Value {
        json!({"name": "grep", "description": "Search the lines of text files with a regex.",
            "parameters": {"type": "object", "required": ["pattern"], "properties": {
                "pattern": {"type": "string"},
                "path": {"type": "string", "description": "File or folder to search"},
                "glob": {"type": "string", "description": "Only these files: *.csv"},
                "case_insensitive": {"type": "boolean"},
                "output_mode": {"type": "string", "enum": MODES,
                    "description": "Default files_with_matches; content shows the lines"},
                "offset": {"type": "integer"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let regex = regex(args)?;
        let mode = optional_text(args, "output_mode")?.unwrap_or(MODES[0].to_string());
        if !MODES.contains(&mode.as_str()) {
            return Err(format!("`output_mode` is {mode:?}. Use one of {MODES:?}").into());
        }
        let files = files(&self.0.jail, args, optional_text(args, "glob")?)?;
        // To name a file, its first match is enough.
        let enough = if mode == "files_with_matches" { 1 } else { usize::MAX };
        let mut page = Page::new(args, self.0.cap.saturating_sub(ROOM_FOR_NOTE))?;
        let mut skipped = Vec::new();
        for (file, count) in files.iter().zip(count_in_all(&files, &regex, enough)) {
            match count {
                Ok(0) => {}
                Ok(_) if mode == "files_with_matches" => page.push(&file.name),
                Ok(count) if mode == "count" => page.push(&format!("{}:{count}", file.name)),
                // Only the files that reach this page are read again for their lines.
                Ok(count) if page.skips(count) => {}
                Ok(_) => show_lines(file, &regex, &mut page)?,
                Err(error) => skipped.push(format!("{} ({error})", file.name)),
            }
        }

        let mut text = page.finish()?;
        if text.is_empty() {
            text = format!("No matches in {} file(s).", files.len() - skipped.len());
        }
        // Silence here would tell the model that those files hold no match.
        if !skipped.is_empty() {
            let names = clip(&skipped.join(", "), 200);
            text += &format!("\n[{} not searched: {names}]", skipped.len());
        }
        Ok(text)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

fn regex(args: &Value) -> Result<Regex> {
    let mut builder = RegexBuilder::new(&text_arg(args, "pattern")?);
    // With these, `^` and `$` mean the ends of a line, in a Windows file too.
    builder.multi_line(true).crlf(true).case_insensitive(flag(args, "case_insensitive")?);
    let advice = |error| format!("{error}\nTo match a sign such as ( itself, put \\ before it");
    Ok(builder.build().map_err(advice)?)
}

/// How many lines match in each file, up to `enough`. Each core takes an equal share of the files.
fn count_in_all(files: &[Entry], regex: &Regex, enough: usize) -> Vec<io::Result<usize>> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for share in files.chunks(files.len().div_ceil(cores).max(1)) {
            let regex = regex.clone(); // a regex has scratch space, which threads would queue for
            workers.push(scope.spawn(move || {
                let count = |file| Ok(matching_lines(&read(file)?, &regex, enough).len());
                share.iter().map(count).collect::<Vec<_>>()
            }));
        }
        workers.into_iter().flat_map(|worker| worker.join().expect("a search panicked")).collect()
    })
}

/// The bytes to search. A zero byte marks a binary file, which has no lines, so that gives none.
fn read(file: &Entry) -> io::Result<Vec<u8>> {
    let mut file = File::open(&file.path)?.take(MAX_FILE_BYTES + 1);
    let mut bytes = Vec::with_capacity(64_000);
    // Most files end within this first read, and a large binary is known by its start.
    let more = file.by_ref().take(64_000).read_to_end(&mut bytes)? == 64_000;
    if more && !bytes.contains(&0) {
        file.read_to_end(&mut bytes)?;
    }
    if bytes.contains(&0) {
        bytes.clear();
    } else if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("over {MAX_FILE_BYTES} bytes")));
    } else if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..3); // the byte order mark would come between `^` and the first word
    }
    if has_cr_endings(&bytes) {
        bytes = bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect();
    }
    Ok(bytes)
}

/// Where each matching line starts and ends. One search of the whole text is far quicker than one
/// for each line, since most lines don't match.
fn matching_lines(text: &[u8], regex: &Regex, enough: usize) -> Vec<(usize, usize)> {
    let is_newline = |byte: &u8| *byte == b'\n';
    let mut lines = Vec::new();
    let mut from = 0;
    // Once a match has run over a line's end, as `[^,]*` can, each line is tried by itself.
    let mut line_by_line = false;
    while from < text.len() && lines.len() < enough {
        let mut at = from;
        if !line_by_line {
            let Some(found) = regex.find_at(text, from) else { break };
            line_by_line = found.as_bytes().contains(&b'\n');
            at = found.start();
        }
        let start = text[..at].iter().rposition(is_newline).map_or(0, |place| place + 1);
        let end = text[at..].iter().position(is_newline).map_or(text.len(), |place| at + place);
        let line = text[start..end].strip_suffix(b"\r").unwrap_or(&text[start..end]);
        if start < text.len() && regex.is_match(line) {
            lines.push((start, start + line.len()));
        }
        from = end + 1;
    }
    lines
}

/// `name:number:text` for each matching line.
fn show_lines(file: &Entry, regex: &Regex, page: &mut Page) -> Result<()> {
    let text = read(file)?;
    let (mut number, mut counted) = (1, 0);
    for (start, end) in matching_lines(&text, regex, usize::MAX) {
        number += text[counted..start].iter().filter(|byte| **byte == b'\n').count();
        counted = start;
        page.push(&format!("{}:{number}:{}", file.name, excerpt(&text[start..end], regex)));
    }
    Ok(())
}

fn excerpt(line: &[u8], regex: &Regex) -> String {
    let line = String::from_utf8_lossy(line);
    if line.len() <= EXCERPT_BYTES {
        return line.into_owned();
    }
    let at = regex.find(line.as_bytes()).map_or(0, |found| found.start());
    let from = line.floor_char_boundary(at.saturating_sub(EXCERPT_BYTES / 3));
    format!("{}{}", if from > 0 { "…" } else { "" }, clip(&line[from..], EXCERPT_BYTES))
}
