//! Server-sent events. An event is one or more `data:` lines, and then a blank line.

use std::io::{self, BufRead, Lines};

/// The next thing in a stream.
#[derive(Debug, PartialEq)]
pub enum Part {
    /// The data of one whole event.
    Data(String),
    /// A line that is not part of any event, such as plain JSON or `error: …`.
    Other(String),
    /// A comment, a name, an id or a blank line. The caller can use it to check for a stop.
    Nothing,
}

/// Decodes whole lines, so a character that was split between two reads is in one piece again.
pub struct Events<R> {
    lines: Lines<R>,
    /// The `data:` lines of the event that has not ended yet.
    data: Vec<String>,
}

impl<R: BufRead> Events<R> {
    pub fn new(reader: R) -> Events<R> {
        Events { lines: reader.lines(), data: Vec::new() }
    }

    fn read(&mut self, line: &str) -> Part {
        if line.is_empty() {
            return self.end_event().unwrap_or(Part::Nothing);
        }
        match line.split_once(':') {
            Some(("data", data)) => self.data.push(data.trim().to_string()),
            Some(("" | "event" | "id" | "retry", _)) => {}
            _ => return Part::Other(line.to_string()),
        }
        Part::Nothing
    }

    fn end_event(&mut self) -> Option<Part> {
        let data = std::mem::take(&mut self.data).join("\n");
        if data.trim().is_empty() { None } else { Some(Part::Data(data)) }
    }
}

impl<R: BufRead> Iterator for Events<R> {
    type Item = io::Result<Part>;

    fn next(&mut self) -> Option<io::Result<Part>> {
        match self.lines.next() {
            Some(Ok(line)) => Some(Ok(self.read(line.trim_start_matches('\u{feff}')))),
            Some(Err(error)) => Some(Err(error)),
            // Some servers leave out the blank line after their last event.
            None => self.end_event().map(Ok),
        }
    }
}
