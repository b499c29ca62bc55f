//! Reading a file or a folder, one page at a time.

use crate::{Jail, Result, Value, executor::OUTPUT_CAP, files, tool::number_arg};
use std::{fs, path::Path};

/// The largest file that a tool reads or changes, in bytes. That is over a thousand pages.
pub const LARGEST_FILE: u64 = 10_000_000;

/// A page and its last line must fit in one result, or the executor would cut them.
pub const PAGE: usize = OUTPUT_CAP - 200;

/// Text under one of these names would be a file that its program cannot open.
const NOT_TEXT: &str = "doc docx xls xlsx xlsm ppt pptx odt ods odp pdf zip png jpg jpeg gif webp";

/// Refuses a document or a picture by its name, which works for a new file too.
pub fn check_is_text(path: &Path) -> Result<()> {
    let ending = path.extension().unwrap_or_default();
    if NOT_TEXT.split(' ').any(|known| ending.eq_ignore_ascii_case(known)) {
        return Err("this tool handles only plain text, such as .txt, .md or .csv".into());
    }
    Ok(())
}

/// A file's text as a model sees it: no byte order mark, and `\n` after each line.
pub fn text(path: &Path) -> Result<String> {
    check_is_text(path)?;
    Ok(plain_line_ends(&files::read_text(path, LARGEST_FILE)?))
}

/// Windows ends a line with `\r\n`, and one of Excel's CSV formats with `\r` alone.
pub fn plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// What a folder holds, as whole paths, since a model copies a name as it sees it.
/// A folder's name ends in a slash.
pub fn names(jail: &Jail, folder: &Path) -> Result<Vec<String>> {
    if folder.is_file() {
        return Err("it is a file, not a folder. Read it instead".into());
    }
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();

        // The model does not even learn the names of the files that are closed to it.
        if !jail.is_closed(&path) {
            names.push(jail.name_of(&path) + if path.is_dir() { "/" } else { "" });
        }
    }
    // The system gives the names in any order, and that would move the pages.
    names.sort();
    Ok(names)
}

/// As much of `text` as fits, from the line `offset`. Only a line that is longer
/// than a page is cut, and `column` is then the byte to go on from. Both count from 1.
pub fn page(text: &str, args: &Value) -> Result<String> {
    let first = number_arg(args, "offset")?.unwrap_or(1).max(1);
    let total = text.lines().count();

    // An empty result would leave the model to guess what happened.
    if total == 0 {
        return Ok("(empty)".to_string());
    }
    if first > total {
        return Err(format!("the last line is {total}. Call again without `offset`").into());
    }

    // Small models pass a `column` for no reason, and must not lose the start of a short line.
    let is_long = text.lines().nth(first - 1).is_some_and(|line| line.len() > PAGE / 2);
    let column = number_arg(args, "column")?.filter(|_| is_long).unwrap_or(1).max(1);

    // The bytes before the first line that is wanted. `floor_char_boundary` steps back
    // from the middle of a character, where Rust would refuse to cut a text.
    let skipped: usize = text.split_inclusive('\n').take(first - 1).map(str::len).sum();
    let rest = &text[text.floor_char_boundary(skipped.saturating_add(column - 1))..];
    if rest.len() <= PAGE {
        return Ok(rest.to_string());
    }

    // End at the last line end that fits, and say how to go on.
    let most = &rest[..rest.floor_char_boundary(PAGE)];
    let (shown, next) = match most.rsplit_once('\n') {
        Some((lines, _)) => (lines, format!("offset={}", first + most.matches('\n').count())),
        None => (most, format!("offset={first}, column={}", column + most.len())),
    };
    Ok(format!("{shown}\n[There are {total} lines. For more, use {next}]"))
}
