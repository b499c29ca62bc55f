//! From records to the rows that every view shows. A call and its ending become one row.

use crate::{Entry, Record};
use miniagent::{Message, Usage, Value, json};
use std::collections::HashMap;

#[derive(Default)]
pub struct Row {
    /// `user`, `model`, `tool`, `note` or `end`.
    pub kind: &'static str,
    pub label: String,
    pub summary: String,
    pub failed: bool,
    pub start_ms: u64,
    pub end_ms: u64,
    /// How long the work took, if it ended.
    pub ms: Option<u64>,
    pub usage: Option<Usage>,
    /// Each has a title and the full text.
    pub panels: Vec<(String, String)>,
}

/// `cut` says that the file ended in half a line.
pub fn rows(records: &[Record], cut: bool) -> Vec<Row> {
    let mut rows = Vec::new();
    // Where to find the row of each call that has begun and not ended.
    let mut open = HashMap::new();
    for record in records {
        if let Some(row) = begin(record) {
            open.insert(call_name(&record.entry), rows.len());
            rows.push(row);
        } else if let Some(name) = call_name(&record.entry)
            && let Some(place) = open.remove(&Some(name))
        {
            finish(&mut rows[place], record);
        }
    }

    for row in &mut rows {
        if row.ms.is_none() && matches!(row.kind, "model" | "tool") {
            row.summary += "(never finished)";
            row.failed = true;
        }
    }

    if cut {
        let start_ms = records.last().map_or(0, |record| record.at_ms);
        let row = said("note", "The last line was cut short, and is left out.");
        rows.push(Row { start_ms, end_ms: start_ms, failed: true, ..row });
    }
    rows
}

/// What a call's two records have in common.
fn call_name(entry: &Entry) -> Option<String> {
    match entry {
        Entry::Request { number, .. }
        | Entry::Reply { number, .. }
        | Entry::NoReply { number, .. } => Some(format!("model {number}")),
        Entry::Call { id, .. } | Entry::Result { id, .. } => Some(format!("tool {id}")),
        _ => None,
    }
}

fn begin(record: &Record) -> Option<Row> {
    let row = match &record.entry {
        Entry::User { text } => said("user", text),
        Entry::Note { text } => said("note", text),
        Entry::End { outcome, text } => {
            Row { failed: outcome != "answered", ..said("end", &format!("{outcome}: {text}")) }
        }
        Entry::Request { number, strategy, messages, tools } => {
            let panels = request_panels(strategy, messages, tools);
            Row { kind: "model", label: format!("model {number}"), panels, ..Row::default() }
        }
        Entry::Call { name, arguments, .. } => Row {
            kind: "tool",
            label: "tool".into(),
            summary: format!("{name}({}) → ", shorten(arguments, 100)),
            panels: vec![("Arguments".into(), arguments.clone())],
            ..Row::default()
        },
        _ => return None,
    };
    Some(Row { start_ms: record.at_ms, end_ms: record.at_ms, ..row })
}

fn finish(row: &mut Row, record: &Record) {
    row.end_ms = record.at_ms;
    match &record.entry {
        Entry::Reply { ms, message, usage, cut_short, .. } => {
            row.ms = Some(*ms);
            row.usage = *usage;
            row.failed = *cut_short;

            row.summary = reply_summary(message);
            if *cut_short {
                row.summary.insert_str(0, "(cut short) ");
            }
            let title = if *cut_short { "Reply (cut short)" } else { "Reply" };
            row.panels.push((title.into(), message_text(message)));
        }
        Entry::NoReply { ms, error, .. } => {
            row.ms = Some(*ms);
            row.failed = true;
            row.summary = format!("no reply: {error}");
            row.panels.push(("Error".into(), error.clone()));
        }
        Entry::Result { ms, ok, text, .. } => {
            // The record's own time is the end of the whole batch. If it does not say when this
            // call began, the bar starts where the model asked for the call.
            row.start_ms = record.started_ms.unwrap_or(row.start_ms);
            row.end_ms = row.start_ms.saturating_add(*ms);

            row.ms = Some(*ms);
            row.failed = !ok;
            row.summary += text.trim();
            row.panels.push(("Result".into(), text.clone()));
        }
        _ => {}
    }
}

fn reply_summary(message: &Message) -> String {
    if message.tool_calls.is_empty() {
        return format!("says: {}", message.content);
    }
    let names: Vec<&str> = message.tool_calls.iter().map(|call| &*call.function.name).collect();
    format!("calls {}", names.join(", "))
}

fn said(kind: &'static str, text: &str) -> Row {
    let panels = vec![("Text".to_string(), text.to_string())];
    Row { kind, label: kind.into(), summary: text.into(), panels, ..Row::default() }
}

fn request_panels(strategy: &str, messages: &[Message], tools: &[Value]) -> Vec<(String, String)> {
    let texts: Vec<String> = messages.iter().map(message_text).collect();
    let title = format!("Request ({strategy}, messages: {})", messages.len());
    let mut panels = vec![(title, texts.join("\n\n"))];
    if !tools.is_empty() {
        let specs: Vec<String> = tools.iter().map(Value::to_string).collect();
        panels.push((format!("Tools offered: {}", tools.len()), specs.join("\n\n")));
    }
    panels
}

fn message_text(message: &Message) -> String {
    let mut text = format!("[{:?}] {}", message.role, message.content).trim_end().to_string();
    for call in &message.tool_calls {
        text += &format!("\n  {}", call.summary());
    }
    // Some servers put the model's reasoning here.
    if !message.extra.is_empty() {
        text += &format!("\n  {}", json!(message.extra));
    }
    text
}

/// Not the core's `clip`: in a trace, its `[cut: …]` must always mean that the model lost text.
pub fn shorten(text: &str, letters: usize) -> String {
    match text.char_indices().nth(letters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_string(),
    }
}
