//! The searching behind `grep`: which lines of which files match.

use crate::endings;
use crate::text::{MAX_FILE_BYTES, document_reader};
use lesson_common::walk::Entry;
use miniagent::Result;
use regex::Regex;
use std::{fs::File, io::Read, thread};

/// Most files end within this many bytes, and a large binary file is known by its start.
const FIRST_READ: u64 = 64_000;

/// What a search of one file found.
pub struct Found {
    pub count: usize,
    /// The file is in an older encoding, so only its ASCII characters were understood.
    pub has_bad_bytes: bool,
}

/// Counts each file's matching lines, up to `enough`. Each core takes an equal share of the files.
pub fn search_all(files: &[Entry], regex: &Regex, enough: usize) -> Vec<Result<Found>> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let share_size = files.len().div_ceil(cores).max(1);

    thread::scope(|scope| {
        let mut workers = Vec::new();
        for share in files.chunks(share_size) {
            let regex = regex.clone(); // a regex has scratch space, which threads would wait for
            workers.push(scope.spawn(move || {
                share.iter().map(|file| search(file, &regex, enough)).collect::<Vec<_>>()
            }));
        }
        workers.into_iter().flat_map(|worker| worker.join().expect("a search panicked")).collect()
    })
}

fn search(file: &Entry, regex: &Regex, enough: usize) -> Result<Found> {
    let (text, has_bad_bytes) = read(file)?;
    Ok(Found { count: matching_lines(&text, regex, enough).len(), has_bad_bytes })
}

/// The text with `\n` endings, and whether it had bad bytes. A binary file gives no text.
pub fn read(file: &Entry) -> Result<(String, bool)> {
    if document_reader(&file.path).is_some() {
        return Err("a document".into());
    }

    let mut reader = File::open(&file.path)?.take(MAX_FILE_BYTES + 1);
    let mut bytes = Vec::with_capacity(FIRST_READ as usize);
    reader.by_ref().take(FIRST_READ).read_to_end(&mut bytes)?;

    // Text has no zero bytes, unless it is UTF-16, which starts with a byte order mark.
    if bytes.contains(&0) && encoding_rs::Encoding::for_bom(&bytes).is_none() {
        return Ok((String::new(), false));
    }
    if bytes.len() as u64 == FIRST_READ {
        reader.read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(format!("over {MAX_FILE_BYTES} bytes").into());
    }

    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(&bytes);
    Ok((endings::plain(&text).into_owned(), has_bad_bytes))
}

/// Where each matching line starts and ends. One search of the whole text is far quicker than one
/// for each line, since most lines don't match.
pub fn matching_lines(text: &str, regex: &Regex, enough: usize) -> Vec<(usize, usize)> {
    let mut lines = Vec::new();
    let mut from = 0;
    // Once a match has run over a line's end, as `[^,]*` can, each line is tried by itself.
    let mut line_by_line = false;

    while from < text.len() && lines.len() < enough {
        let mut place = from;
        if !line_by_line {
            let Some(found) = regex.find_at(text, from) else { break };
            line_by_line = found.as_str().contains('\n');
            place = found.start();
        }

        let start = text[..place].rfind('\n').map_or(0, |newline| newline + 1);
        let end = text[place..].find('\n').map_or(text.len(), |distance| place + distance);
        if start < text.len() && regex.is_match(&text[start..end]) {
            lines.push((start, end));
        }
        from = end + 1;
    }
    lines
}
