//! Line endings. Windows ends a line with `\r\n`, and one of Excel's CSV formats with a bare `\r`.
//! A model reads and writes only `\n`, so the tools keep the file's own endings for it.

use crate::text::check_size;
use miniagent::Result;
use std::borrow::Cow;

/// The ending that most lines of `text` have.
pub fn usual(text: &str) -> &'static str {
    let newlines = text.matches('\n').count();
    if newlines == 0 && text.contains('\r') {
        return "\r";
    }
    if text.matches("\r\n").count() * 2 > newlines { "\r\n" } else { "\n" }
}

/// `text` with `\n` for every line ending. A `Cow` is a copy only when something had to change.
pub fn plain(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return Cow::Borrowed(text);
    }
    let ending = if text.contains('\n') { "\r\n" } else { "\r" };
    Cow::Owned(text.replace(ending, "\n"))
}

/// Finds each `old` in the plain copy, and replaces it in the original.
/// Lines that the edit does not touch keep their endings, even in a file that mixes them.
pub fn replace_in_original(text: &str, old: &str, new: &str) -> Result<String> {
    let new = new.replace('\n', usual(text));

    // The places in the plain copy where a `\r` was dropped.
    let mut dropped = Vec::new();
    for (place, _) in text.match_indices("\r\n") {
        dropped.push(place - dropped.len());
    }
    let in_original = |place: usize| place + dropped.partition_point(|&drop| drop < place);

    let mut result = String::new();
    let mut copied = 0;
    for (start, _) in plain(text).match_indices(old) {
        result += &text[copied..in_original(start)];
        result += &new;
        copied = in_original(start + old.len());
        check_size(result.len() as u64)?;
    }
    Ok(result + &text[copied..])
}
