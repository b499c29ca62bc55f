//! `search_documents`: the best passages, each under its citation.

use crate::{Library, Passage, terms};
use lesson_workspace::args::{optional_number, optional_text};
use miniagent::{Result, Tool, Value, executor::clip, json, tool::text_arg};
use std::sync::Mutex;

const DEFAULT_LIMIT: usize = 5;
/// Bytes set aside for the note on how to get more.
const ROOM_FOR_NOTE: usize = 100;

pub struct SearchDocuments {
    /// A search may update it, and several threads may call one tool.
    pub library: Mutex<Library>,
    /// The most bytes of one result that the model sees.
    pub cap: usize,
}

impl Tool for SearchDocuments {
    fn spec(&self) -> Value {
        json!({"name": "search_documents",
            "description": "Find passages in the workspace's text, PDF, Word and Excel files. \
                It matches words, not meaning. Cite the file and place in your answer.",
            "parameters": {"type": "object", "required": ["query"], "properties": {
                "query": {"type": "string", "description": "Words that the passage would have"},
                "path": {"type": "string", "description": "A folder or file. Default: all"},
                "limit": {"type": "integer", "description": "Default: 5"},
                "offset": {"type": "integer", "description": "First result. Default: 1"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let query = text_arg(args, "query")?;
        if terms(&query).is_empty() {
            return Err("`query` has no words in it. Give a few to look for".into());
        }
        let folder = optional_text(args, "path")?.unwrap_or(".".to_string());
        let first = optional_number(args, "offset")?.unwrap_or(1).max(1);
        let limit = optional_number(args, "limit")?.filter(|limit| *limit > 0);

        let mut library = self.library.lock().map_err(|_| "an earlier search broke the index")?;
        library.refresh(&folder)?;
        let found = library.search(&query);
        let unread = unread(&library.problems(), self.cap / 8);
        if library.passages().is_empty() {
            let kinds = "text, Markdown, CSV, PDF, Word or Excel";
            return Err(format!("{folder:?} has no {kinds} file with text in it{unread}").into());
        } else if found.is_empty() {
            let advice = "Try other words, in the documents' language, or say that it is not there";
            return Ok(format!("No passage has any of those words. {advice}.{unread}"));
        } else if first > found.len() {
            return Err(format!("`offset` is {first}, but the last is {}", found.len()).into());
        }
        let room = self.cap.saturating_sub(unread.len() + ROOM_FOR_NOTE);
        Ok(list(&found, first, limit.unwrap_or(DEFAULT_LIMIT), room) + &unread)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

/// Whole passages only, as many as fit. Scores are left out: they rank, but they measure nothing.
fn list(found: &[&Passage], first: usize, limit: usize, room: usize) -> String {
    let (mut shown, mut bytes) = (Vec::new(), 0);
    for (index, passage) in found.iter().enumerate().skip(first - 1).take(limit) {
        let under = match passage.heading.as_str() {
            "" => String::new(),
            heading => format!(", under {heading:?}"),
        };
        let entry = format!("[{}] {}{under}\n{}", index + 1, passage.citation(), passage.text);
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

/// Without this note, "not found" would pass for "not there".
fn unread(problems: &[String], room: usize) -> String {
    if problems.is_empty() {
        return String::new();
    }
    let lines: Vec<String> = problems.iter().map(|problem| clip(problem, 200)).collect();
    format!("\n\n[Files not searched in full: {}]\n{}", lines.len(), clip(&lines.join("\n"), room))
}
