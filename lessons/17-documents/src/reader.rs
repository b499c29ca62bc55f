//! The idea of lesson 17: a reader is right, or it says that it is not.
//!
//! A model cannot open the file to check. So the result must tell the model when something was
//! left out, when there is more, and when the file could not be read at all.

use lesson_common::args::{PATH, optional_number, with_synonyms};
use lesson_common::paging;
use miniagent::{Jail, Result, Tool, Value, tool::text_arg};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{path::Path, thread, time::Duration};

/// For one call, which reads a few pages.
const TIME_LIMIT: Duration = Duration::from_secs(120);
/// A parser calls itself for each level of nesting, so a thread's usual 2 MB may be too little.
const STACK_BYTES: usize = 256 * 1024 * 1024;
/// Bytes set aside for a label, and for the note on how to get more.
const ROOM_FOR_NOTES: usize = 300;
/// However small the cap is, every call must make progress.
const LEAST_ROOM: usize = 50;

/// The two things that differ between PDF, Word and Excel. Each field holds a function.
pub struct Format {
    pub spec: fn() -> Value,
    pub read: fn(&Path, &Value, Output) -> Result<String>,
}

/// A tool that reads one format.
pub struct Reader {
    pub format: Format,
    pub jail: Jail,
    /// The most bytes of one result that the model sees.
    pub cap: usize,
}

impl Tool for Reader {
    fn spec(&self) -> Value {
        (self.format.spec)()
    }

    fn call(&self, args: &Value) -> Result<String> {
        let args = with_synonyms(args, &[PATH, ("pages", &["page"]), ("sheet", &["sheet_name"])]);
        let name = text_arg(&args, "path")?;
        let path = self.jail.resolve(&name)?;

        let skip = optional_number(&args, "skip")?.unwrap_or(0);
        let output = Output { notes: String::new(), text: String::new(), cap: self.cap, skip };

        let read = self.format.read;
        match guarded(TIME_LIMIT, move || read(&path, &args, output)) {
            Ok(text) => Ok(text),
            Err(error) => Err(format!("{name}: {error}").into()),
        }
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

/// One result: some notes, and then as many pieces as fit. A piece is a page, paragraph or row.
pub struct Output {
    notes: String,
    text: String,
    cap: usize,
    /// Bytes of the next piece that an earlier call has shown. It is 0 unless one piece is longer
    /// than a whole result.
    skip: usize,
}

impl Output {
    /// Tells the model something about the file, such as what was left out. The brackets separate
    /// our words from the document's words.
    pub fn note(&mut self, note: &str) {
        self.notes += &format!("[{note}]\n");
    }

    /// Returns false when the result is full. The next call must then start at this piece.
    pub fn add(&mut self, label: &str, piece: &str) -> bool {
        let room = self.cap.saturating_sub(self.notes.len() + ROOM_FOR_NOTES).max(LEAST_ROOM);
        let label = if self.skip > 0 { format!("{label}…") } else { label.to_string() };
        let (part, next) = paging::part(piece, self.skip, room);

        let fits = next.is_none() && self.text.len() + part.len() <= room;
        if fits {
            self.text += &format!("{label}{part}\n");
            self.skip = 0;
            return true;
        }

        // A piece that does not fit even by itself must be cut. We cut after a line if we can,
        // so that a table's row stays whole.
        if self.text.is_empty() {
            let end = part.rfind('\n').map_or(part.len(), |position| position + 1);
            self.text = format!("{label}{}\n", &part[..end]);
            self.skip += end;
        }
        false
    }

    /// The result, when there is no more.
    pub fn finish(self) -> String {
        let text = if self.text.is_empty() { "[nothing here]" } else { self.text.trim_end() };
        self.notes + text
    }

    /// The result, and the arguments that fetch what comes after it.
    pub fn continue_with(self, arguments: &str) -> String {
        let skip = if self.skip > 0 { format!(", skip={}", self.skip) } else { String::new() };
        format!("{}{}[There is more. Call again with {arguments}{skip}]", self.notes, self.text)
    }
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
