//! One result's worth of a document. The executor would cut a long result with no word on how to
//! go on, so each tool stops short of that cap and says what to ask for next.

use lesson_workspace::args::optional_number;
use miniagent::{Result, Value};

/// Bytes set aside for a label, and for the note on how to go on.
const ROOM_FOR_NOTES: usize = 300;
/// However small the cap, every call must get somewhere.
const LEAST_ROOM: usize = 50;

pub struct Output {
    /// What every result starts with.
    pub head: String,
    text: String,
    cap: usize,
    /// Characters of the next piece that an earlier call has shown. It is 0 unless a single page,
    /// paragraph or row is longer than a whole result.
    skip: usize,
}

impl Output {
    pub fn new(args: &Value, cap: usize) -> Result<Output> {
        let skip = optional_number(args, "skip")?.unwrap_or(0);
        Ok(Output { head: String::new(), text: String::new(), cap, skip })
    }

    /// Returns false when the result is full, and this piece is where the next call must start.
    pub fn add(&mut self, label: &str, piece: &str) -> bool {
        let room = self.cap.saturating_sub(self.head.len() + ROOM_FOR_NOTES).max(LEAST_ROOM);
        let rest: String = piece.chars().skip(self.skip).collect();
        let label = if self.skip > 0 { format!("{label}…") } else { label.to_string() };
        if self.text.len() + rest.len() <= room {
            self.text += &format!("{label}{rest}\n");
            self.skip = 0;
            return true;
        }
        if self.text.is_empty() {
            let part = &rest[..rest.floor_char_boundary(room)];
            self.text = format!("{label}{part}\n");
            self.skip += part.chars().count();
        }
        false
    }

    /// The text, when there is no more.
    pub fn finish(self) -> String {
        let text = if self.text.is_empty() { "[nothing here]" } else { self.text.trim_end() };
        self.head + text
    }

    /// The text, and the arguments that fetch what comes after it.
    pub fn continue_with(self, arguments: &str) -> String {
        let skip = if self.skip > 0 { format!(", skip={}", self.skip) } else { String::new() };
        format!("{}{}[There is more. Call again with {arguments}{skip}]", self.head, self.text)
    }
}
