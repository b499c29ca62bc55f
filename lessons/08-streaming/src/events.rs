//! Server-sent events: a response that is a series of `data: …` lines.

use std::io::{self, BufRead};

pub(crate) struct Events<R> {
    reader: R,
    /// The lines that are not part of an event stream. `None` once we know that this is one.
    plain: Option<String>,
}

impl<R: BufRead> Events<R> {
    pub fn new(reader: R) -> Events<R> {
        Events { reader, plain: Some(String::new()) }
    }

    /// The next line's data, which is empty if it has none, or `None` at the end. We decode whole
    /// lines, so a character that was split between two reads is in one piece again.
    pub fn next(&mut self) -> io::Result<Option<String>> {
        let mut line = String::new();
        if self.reader.read_line(&mut line)? == 0 {
            return Ok(None);
        }

        let line = line.trim_start_matches('\u{feff}');
        match line.split_once(':') {
            // An error may have a field of its own. Turned into data, it is reported like any other.
            Some(("error", words)) => {
                return Ok(Some(miniagent::json!({"error": words.trim()}).to_string()));
            }
            Some(("data", data)) => {
                self.plain = None;
                return Ok(Some(data.trim().to_string()));
            }
            // A line that starts with a colon is a comment, sent to keep the connection open.
            Some(("" | "event" | "id" | "retry", _)) => {}
            _ => {
                if let Some(plain) = &mut self.plain {
                    plain.push_str(line);
                }
            }
        }
        Ok(Some(String::new()))
    }

    /// The whole body, from a server that ignored `stream` and answered as usual.
    pub fn plain_body(self) -> Option<String> {
        self.plain.filter(|body| !body.trim().is_empty())
    }
}
