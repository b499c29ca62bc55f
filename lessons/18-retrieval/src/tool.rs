//! `search_documents`: the best passages, each under its citation.

use crate::{Embedder, Library, Passage, terms};
use lesson_common::args::optional_text;
use miniagent::tool::number_arg;
use miniagent::{Result, Tool, Value, executor::clip, json, tool::text_arg};
use std::sync::Mutex;

const DEFAULT_LIMIT: usize = 5;
/// Bytes set aside for the note on how to get more.
const ROOM_FOR_NOTE: usize = 100;

pub struct SearchDocuments {
    /// A search may update it, and several threads may call one tool.
    pub library: Mutex<Library>,
    pub embedder: Option<Embedder>,
    /// The most bytes of one result that the model sees.
    pub cap: usize,
}

impl SearchDocuments {
    /// The passages, and a note for the model if the search by meaning failed.
    fn find<'a>(&self, library: &'a Library, query: &str) -> Result<(Vec<&'a Passage>, &str)> {
        let Some(embedder) = &self.embedder else { return Ok((library.search(query), "")) };
        let error = match library.search_with(query, embedder) {
            Ok(found) => return Ok((found, "")),
            Err(error) => error,
        };

        embedder.stop.check()?;
        let warning = format!("searching by words only, since EMBEDDING_MODEL failed: {error}");
        (embedder.notify)("Warning", &warning);
        Ok((library.search(query), "\n\n[Search by meaning failed. Only words were matched]"))
    }
}

impl Tool for SearchDocuments {
    fn spec(&self) -> Value {
        let matches = if self.embedder.is_some() { "words and meaning" } else { "words only" };
        let description = format!(
            "Search the user's documents (text, PDF, Word, Excel) to answer a question. \
            It matches {matches}. Name the file in your answer."
        );
        json!({"name": "search_documents", "description": description,
            "parameters": {"type": "object", "required": ["query"], "properties": {
                "query": {"type": "string", "description": "What to look for"},
                "path": {"type": "string", "description": "Leave out to search every folder"},
                "limit": {"type": "integer"},
                "offset": {"type": "integer", "description": "Only when a result says so"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let query = text_arg(args, "query")?;
        if terms(&query).is_empty() {
            return Err("`query` has no words in it. Give a few to look for".into());
        }
        let folder = optional_text(args, "path")?.unwrap_or(".".to_string());
        let first = number_arg(args, "offset")?.unwrap_or(1).max(1);
        let limit = number_arg(args, "limit")?.filter(|limit| *limit > 0);

        let mut library = self.library.lock().map_err(|_| "an earlier search broke the index")?;
        library.refresh(&folder)?;
        let unread = unread(&library.problems(), self.cap / 8);
        if library.passages().is_empty() {
            let kinds = "text, Markdown, CSV, PDF, Word or Excel";
            let advice = "Try another `path`, or say that there is nothing to search";
            return Err(
                format!("{folder:?} has no {kinds} file with text. {advice}{unread}").into()
            );
        }

        let (found, fallback) = self.find(&library, &query)?;
        let notes = format!("{fallback}{unread}");
        let count = found.len();
        if count == 0 {
            let advice = "Try other words, in the documents' language, or say that it is not there";
            return Ok(format!("No passage has any of those words. {advice}.{notes}"));
        } else if first > count {
            return Err(
                format!("`offset` is {first}, but the last is {count}. Leave it out").into()
            );
        }

        let room = self.cap.saturating_sub(notes.len() + ROOM_FOR_NOTE);
        Ok(list(&found, first, limit.unwrap_or(DEFAULT_LIMIT), room) + &notes)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

/// Whole passages only, as many as fit. Scores are left out: they rank, but they measure nothing.
fn list(found: &[&Passage], first: usize, limit: usize, room: usize) -> String {
    let (mut shown, mut bytes) = (Vec::new(), 0);
    for (index, passage) in found.iter().enumerate().skip(first - 1).take(limit) {
        let mut entry = format!("[{}] {}", index + 1, passage.citation());
        if !passage.heading.is_empty() {
            entry += &format!(", under {:?}", passage.heading);
        }
        if !passage.header.is_empty() {
            entry += &format!("\n[top row] {}", passage.header);
        }
        entry += &format!("\n{}", passage.text);

        bytes += entry.len() + 2;
        if bytes > room && !shown.is_empty() {
            break;
        }
        shown.push(clip(&entry, room));
    }
    let next = first + shown.len();
    if next <= found.len() {
        let rest = found.len() - next + 1;
        shown.push(format!("[Weaker matches: {rest}. For those, use offset={next}]"));
    }
    shown.join("\n\n")
}

/// Without this note, "not found" would look like "not there".
fn unread(problems: &[String], room: usize) -> String {
    if problems.is_empty() {
        return String::new();
    }
    let lines: Vec<String> = problems.iter().map(|problem| clip(problem, 200)).collect();
    format!("\n\n[Files not searched in full: {}]\n{}", lines.len(), clip(&lines.join("\n"), room))
}
