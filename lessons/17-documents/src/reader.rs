//! The idea of lesson 17: write what a person would see, and say what is missing.
//!
//! A model cannot open the file to check. So the result must tell the model when something was
//! left out, when there is more, and when the file could not be read at all.

use crate::file::{self, Kind};
use crate::{Document, Place, docx, pdf, xlsx};
use lesson_common::paging;
use miniagent::tool::number_arg;
use miniagent::{Jail, Result, Tool, Value, json, tool::text_arg};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{path::Path, thread, time::Duration};

/// Enough for a long book, even in a debug build.
const TIME_LIMIT: Duration = Duration::from_secs(300);
/// About ten thousand full pages.
const MAX_TEXT_BYTES: usize = 50_000_000;
/// A parser calls itself for each level of nesting, so a thread's usual 2 MB may be too little.
const STACK_BYTES: usize = 256 * 1024 * 1024;
/// Bytes set aside for a label, and for the note on how to get more.
const ROOM_FOR_NOTES: usize = 300;
/// However small the cap is, every call must make progress.
const LEAST_ROOM: usize = 50;

pub struct Reader {
    pub name: &'static str,
    pub description: &'static str,
    pub jail: Jail,
    /// The most bytes of one result that the model sees.
    pub cap: usize,
}

impl Tool for Reader {
    fn spec(&self) -> Value {
        json!({"name": self.name, "description": self.description,
            "parameters": {"type": "object", "required": ["path"], "properties": {
                "path": {"type": "string"},
                "pages": {"type": "string", "description": "PDF pages. Default: all"},
                "sheet": {"type": "string", "description": "Excel sheet. Default: the first"},
                "range": {"type": "string", "description": "Excel cells. Default: all"},
                "offset": {"type": "integer"},
                "skip": {"type": "integer"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let name = text_arg(args, "path")?;
        let path = self.jail.resolve(&name)?;
        let first = number_arg(args, "offset")?.unwrap_or(1);
        let skip = number_arg(args, "skip")?.unwrap_or(0);

        // We read more than fits, so that we know where the next call must start.
        let room = skip.saturating_add(self.cap + LEAST_ROOM + 1);
        let document = fill(&path, args.clone(), Document { first, room, ..Document::default() });
        let document = document.map_err(|error| format!("{name}: {error}"))?;
        if first > document.last.max(1) {
            return Err(format!("`offset` is {first}, but the last is {}", document.last).into());
        }

        let notes = notes(&document);
        let room = self.cap.saturating_sub(notes.len() + ROOM_FOR_NOTES).max(LEAST_ROOM);
        Ok(notes + &pieces(&document, args, skip, room))
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

/// The brackets separate our words from the document's words.
fn notes(document: &Document) -> String {
    let mut text = String::new();
    for note in &document.notes {
        text += &format!("[{note}]\n");
    }
    if !document.left_out.is_empty() {
        let left_out = Vec::from_iter(document.left_out.clone());
        text += &format!("[Left out: {}]\n", left_out.join("; "));
    }
    text
}

/// As many pieces as fit in `room`. An earlier call has shown `skip` bytes of the first piece.
fn pieces(document: &Document, args: &Value, mut skip: usize, room: usize) -> String {
    let mut text = String::new();
    for piece in &document.pieces {
        let mut label = match piece.place {
            Place::Page(page) => format!("[page {page} of {}]\n", document.last),
            Place::Row { row, .. } => format!("[row {row}] "),
            _ => String::new(),
        };
        if skip > 0 {
            label += "…";
        }

        let (part, rest) = paging::part(&piece.text, skip, room);
        if rest.is_none() && text.len() + part.len() <= room {
            text += &format!("{label}{part}\n");
            skip = 0;
            continue;
        }

        // A piece that does not fit even by itself must be cut. We cut after a line if we can,
        // so that a table's row stays whole.
        if text.is_empty() {
            let end = part.rfind('\n').map_or(part.len(), |position| position + 1);
            text = format!("{label}{}\n", &part[..end]);
            skip += end;
        }
        return text + &how_to_continue(args, piece.place.number(), skip);
    }
    if text.is_empty() { "[nothing here]".to_string() } else { text.trim_end().to_string() }
}

fn how_to_continue(args: &Value, offset: usize, skip: usize) -> String {
    let mut next = format!("offset={offset}");
    if skip > 0 {
        next += &format!(", skip={skip}");
    }
    for name in ["pages", "sheet", "range"] {
        if !args[name].is_null() {
            next += &format!(", {name}={}", args[name]);
        }
    }
    format!("[There is more. Call again with {next}]")
}

/// The whole of a file, for a program: a .pdf, .docx or .xlsx file, or else text. It opens whatever
/// path it is given, so put a model's path through the jail first.
pub fn read(path: &Path) -> Result<Document> {
    let mut document = Document { room: MAX_TEXT_BYTES, ..Document::default() };
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("pdf" | "docx" | "xlsx" | "xlsm") => document = fill(path, Value::Null, document)?,
        _ => file::read_lines(path, &mut document)?,
    }
    if document.is_full() {
        return Err("too large: over 50 MB of text, or 2 million lines. Ask for a part".into());
    }
    Ok(document)
}

/// Reads the part of the file that `args` asks for. Null asks for every page and every sheet.
fn fill(path: &Path, args: Value, mut document: Document) -> Result<Document> {
    let path = path.to_path_buf();
    guarded(TIME_LIMIT, move || {
        match file::open(&path)? {
            Kind::Pdf(bytes) => pdf::read(bytes, &args, &mut document)?,
            Kind::Word(archive) => docx::read(archive, &mut document)?,
            Kind::Excel(archive) => xlsx::read(archive, &args, &mut document)?,
        }
        Ok(document)
    })
}

/// Runs a parser on a thread of its own, so that a panic or a hang becomes an error.
pub fn guarded<T: Send + 'static>(
    limit: Duration,
    parse: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    let builder = thread::Builder::new().stack_size(STACK_BYTES);
    builder.spawn(move || sender.send(parse()).ok())?;

    let problem = match receiver.recv_timeout(limit) {
        Ok(result) => return result,
        // Rust cannot kill a thread. A late one keeps running, but we stop waiting.
        Err(RecvTimeoutError::Timeout) => format!("timed out after {} s", limit.as_secs()),
        // A panic ended the thread before it sent anything.
        Err(RecvTimeoutError::Disconnected) => "crashed".to_string(),
    };
    let advice = "The file is damaged or too complex. Do not try again. Ask for a simpler copy";
    Err(format!("the reader {problem}. {advice}").into())
}
