//! Replacing a piece of text that the model quotes. A quote proves that the model knows what it is
//! changing, so one that fits nowhere, or in two places, is refused.

use crate::read::has_cr_endings;
use miniagent::{Result, executor::clip};
use std::collections::HashSet;

/// The most line numbers, or lines, that an error shows.
const MAX_SHOWN: usize = 10;

/// `text` with `old` changed to `new`. Lines that the edit does not touch keep their endings.
pub fn replace(text: &str, old: &str, new: &str, all: bool) -> Result<String> {
    if has_cr_endings(text.as_bytes()) {
        let edited = replace(&text.replace('\r', "\n"), old, new, all)?;
        return Ok(edited.replace('\n', "\r"));
    }
    // The model never sees a `\r`, so the search is made in a copy that has none.
    let plain = text.replace("\r\n", "\n");
    let old = old.replace("\r\n", "\n");
    let new = new.replace("\r\n", "\n");
    if old.is_empty() {
        return Err("`old_text` is empty. Quote the text to change, or use write_file".into());
    }
    if old == new {
        return Err("`old_text` and `new_text` are the same, so nothing would change".into());
    }
    match plain.find(&old) {
        None => return Err(not_found(&plain, &old).into()),
        first if !all && first != plain.rfind(&old) => return Err(ambiguous(&plain, &old).into()),
        _ => {}
    }

    // Where each `\r` was dropped, so that a place in the copy can be found in the original.
    let breaks = text.match_indices("\r\n").enumerate();
    let dropped: Vec<usize> = breaks.map(|(count, (at, _))| at - count).collect();
    let original = |place: usize| place + dropped.partition_point(|at| *at < place);
    let mostly_crlf = dropped.len() * 2 > plain.matches('\n').count();
    let new = if mostly_crlf { new.replace('\n', "\r\n") } else { new };

    let mut result = String::new();
    let mut copied = 0;
    for (at, _) in plain.match_indices(&old) {
        result += &text[copied..original(at)];
        result += &new;
        copied = original(at + old.len());
        crate::draft::check_size(&result)?;
    }
    Ok(result + &text[copied..])
}

fn ambiguous(text: &str, old: &str) -> String {
    let mut lines = Vec::new();
    let mut from = 0;
    while let Some(distance) = text[from..].find(old) {
        if lines.len() == MAX_SHOWN {
            lines.push("and more".to_string());
            break;
        }
        let at = from + distance;
        lines.push((text[..at].matches('\n').count() + 1).to_string());
        from = text.ceil_char_boundary(at + 1); // not past the match: two matches can overlap
    }
    let lines = lines.join(", ");
    format!("`old_text` matches at lines {lines}. Quote more, so that it matches only once")
}

/// Shows the lines most like the quote, since a miss is usually a space or a word out.
fn not_found(text: &str, old: &str) -> String {
    let quoted = old.lines().enumerate();
    let (place, longest) = quoted.max_by_key(|(_, line)| line.trim().len()).unwrap_or_default();
    let wanted = letter_pairs(longest);
    let mut nearest = None;
    let mut best = 0.3; // any less alike, and a hint would only mislead
    for (index, line) in text.lines().enumerate() {
        let pairs = letter_pairs(line);
        let shared = pairs.intersection(&wanted).count();
        let likeness = 2.0 * shared as f64 / (pairs.len() + wanted.len()).max(1) as f64;
        if likeness > best {
            (nearest, best) = (Some(index), likeness);
        }
    }
    let Some(index) = nearest else {
        return "`old_text` is not in the file, nor is anything like it. Read the file".to_string();
    };
    let mut message = "`old_text` is not in the file. The nearest text is:".to_string();
    let from_there = (1..).zip(text.lines()).skip(index.saturating_sub(place));
    for (number, line) in from_there.take(old.lines().count().min(MAX_SHOWN)) {
        message += &format!("\n{number}| {}", clip(line, 300));
    }
    message + "\nQuote it exactly, without the line numbers"
}

/// Each two neighbouring characters. Lines that share many of these look alike, in any language.
fn letter_pairs(line: &str) -> HashSet<(char, char)> {
    let line = line.trim();
    line.chars().zip(line.chars().skip(1)).take(300).collect()
}
