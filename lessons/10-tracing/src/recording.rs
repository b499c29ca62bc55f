//! The reader: a trace file back in memory, its totals, and the ways to show it.

use crate::{Entry, Record, html, markdown, rows::rows, rows::shorten};
use lesson_common::files::read_bytes;
use miniagent::{Result, Usage, console::harmless, files};
use serde::{Deserialize, Serialize};
use std::{fmt, path::Path, path::PathBuf};

/// Thousands of calls with long conversations. A browser would not open the page of a larger one.
const LARGEST_FILE: u64 = 200_000_000;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Recording {
    pub records: Vec<Record>,
    /// The file ended in half a line, which is left out.
    pub cut: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Totals {
    pub model_calls: u64,
    pub tool_calls: u64,
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
    /// Replies that came with no token counts. If there are any, the two sums are too low.
    pub uncounted_replies: u64,
}

impl Recording {
    pub fn open(path: &Path) -> Result<Recording> {
        let recording = read_bytes(path, LARGEST_FILE).and_then(|bytes| Recording::parse(&bytes));
        Ok(recording.map_err(|error| format!("cannot open {}: {error}", path.display()))?)
    }

    /// It takes bytes, because a crash can cut the last line in the middle of a character.
    pub fn parse(bytes: &[u8]) -> Result<Recording> {
        let text = String::from_utf8_lossy(bytes);
        let lines: Vec<&str> = text.trim_start_matches('\u{feff}').trim_end().lines().collect();
        let mut recording = Recording::default();
        for (index, line) in lines.iter().enumerate() {
            match serde_json::from_str(line) {
                Ok(record) => recording.records.push(record),
                Err(_) if line.trim().is_empty() => {}
                // A crash can cut only the last line. Damage elsewhere must be reported.
                Err(error) if error.is_eof() && index + 1 == lines.len() => recording.cut = true,
                Err(error) => {
                    let number = index + 1;
                    let problem = error.to_string().replace("line 1 column", "column");
                    return Err(format!("line {number} is not a trace record: {problem}").into());
                }
            }
        }
        Ok(recording)
    }

    pub fn totals(&self) -> Totals {
        let mut totals = Totals::default();
        let mut tokens = Usage::default();
        for record in &self.records {
            match &record.entry {
                Entry::Request { .. } => totals.model_calls += 1,
                Entry::Call { .. } => totals.tool_calls += 1,
                Entry::Reply { usage: None, .. } => totals.uncounted_replies += 1,
                Entry::Reply { usage: Some(usage), .. } => tokens += *usage,
                _ => {}
            }
        }

        totals.prompt_tokens = tokens.prompt_tokens;
        totals.completion_tokens = tokens.completion_tokens;
        totals
    }

    /// One short line for each thing that happened, safe to print on a terminal.
    pub fn outline(&self) -> String {
        let mut lines = Vec::new();
        for row in rows(&self.records, self.cut) {
            let line = format!("{:<9}{}", row.label, shorten(&row.summary, 120));
            lines.push(harmless(&line).replace('\n', " ⏎ "));
        }
        lines.join("\n")
    }

    /// The records as one JSON array, for programs that don't read JSON Lines.
    pub fn json(&self) -> String {
        format!("{:#}\n", miniagent::json!(self.records))
    }

    pub fn markdown(&self) -> String {
        markdown::document(&self.caption(), &rows(&self.records, self.cut))
    }

    /// One file that loads nothing else and runs no script.
    pub fn html(&self) -> String {
        html::page(&self.caption(), &rows(&self.records, self.cut))
    }

    /// Writes the `.html`, `.md` and `.json` beside the trace at `path`, and returns the first.
    pub fn export(&self, path: &Path) -> Result<PathBuf> {
        // Only `.jsonl` is swapped for the new ending, or a trace named `a.json` would be lost.
        let is_jsonl = path.extension().is_some_and(|ending| ending == "jsonl");
        let stem = if is_jsonl { path.with_extension("") } else { path.to_path_buf() };
        let exports = [("html", self.html()), ("md", self.markdown()), ("json", self.json())];
        for (ending, text) in exports {
            let path = stem.with_added_extension(ending);
            let written = files::replace(&path, &text);
            written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        }
        Ok(stem.with_added_extension("html"))
    }

    /// The line below the title of an export.
    fn caption(&self) -> String {
        let model = match self.records.first().map(|record| &record.entry) {
            Some(Entry::Start { model: Some(model), .. }) => model,
            _ => "not named",
        };
        format!("Model: {model}. {}.", self.totals())
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Model calls: {}. Tool calls: {}. ", self.model_calls, self.tool_calls)?;
        write!(out, "Tokens: {} in, {} out", self.prompt_tokens, self.completion_tokens)?;
        if self.uncounted_replies > 0 {
            write!(out, " (replies with no count: {})", self.uncounted_replies)?;
        }
        Ok(())
    }
}
