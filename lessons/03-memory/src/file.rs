//! The file of notes. A person may edit it, and two agents may share it.

use miniagent::{Result, files};
use std::io::Write;
use std::path::Path;

/// Every request carries every note. This is about 4,000 tokens, or a few hundred short facts.
const MAX_BYTES: u64 = 16_000;
const BULLETS: [&str; 3] = ["-", "*", "•"];

pub fn read_facts(path: &Path) -> Result<Vec<String>> {
    Ok(facts_in(&read(path)?))
}

/// Returns `false` if the fact is the newest one already.
/// It only appends, so whatever a person typed into the file stays as they typed it.
pub fn add_fact(path: &Path, fact: &str) -> Result<bool> {
    // `append` makes a file that only its owner can read.
    let mut file = files::append(path)?;

    // Two agents take turns by this lock. Windows would let nobody read a locked file,
    // so the lock is a file of its own.
    let lock = files::append(&path.with_added_extension("lock"))?;
    lock.lock()?;

    // Only the newest fact counts here: an old fact, said again, may overrule a later one.
    let text = read(path)?;
    if facts_in(&text).last() == Some(&fact.to_string()) {
        return Ok(false);
    }

    // A person's last line may have no line break yet.
    let mut line = format!("- {fact}\n");
    if !text.is_empty() && !text.ends_with('\n') {
        line.insert(0, '\n');
    }

    let new_size = file.metadata()?.len() + line.len() as u64;
    if new_size > MAX_BYTES {
        let path = path.display();
        return Err(format!("the notes are full. Ask the user to shorten {path}").into());
    }
    file.write_all(line.as_bytes())?;
    Ok(true)
}

/// A missing file has no notes.
fn read(path: &Path) -> Result<String> {
    if !path.exists() {
        return Ok(String::new());
    }

    let text = files::read_text(path, MAX_BYTES);
    text.map_err(|why| format!("cannot read notes in {}: {why}", path.display()).into())
}

/// Empty lines are skipped, and a line's bullet is optional.
fn facts_in(text: &str) -> Vec<String> {
    let mut facts = Vec::new();
    for line in text.split(['\n', '\r']) {
        let line = one_line(line);
        let (first_word, rest) = line.split_once(' ').unwrap_or((&line, ""));

        let fact = if BULLETS.contains(&first_word) { rest } else { &line };
        if !fact.is_empty() {
            facts.push(fact.to_string());
        }
    }
    facts
}

/// A fact with a line break in it would be read as two, or look like a new part of the prompt.
pub fn one_line(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ")
}
