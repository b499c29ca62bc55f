//! A long history as text, given in parts that fit the summariser's context.

use crate::cut::can_cut_at;
use lesson_common::tokens::estimate_text;
use miniagent::{Message, Role};

pub(crate) struct Parts<'a> {
    messages: &'a [Message],
    /// How many messages have been turned into text.
    read: usize,
    /// Text that has not been given yet.
    waiting: String,
    /// How many messages have been given whole.
    covered: usize,
    parts_given: usize,
}

impl Parts<'_> {
    /// Starts after the first `covered` messages.
    pub fn new(messages: &[Message], covered: usize) -> Parts<'_> {
        Parts { messages, read: covered, waiting: String::new(), covered, parts_given: 0 }
    }

    /// At most `room` tokens: whole steps, or a piece of one step that is too long.
    pub fn next(&mut self, room: u64) -> Option<String> {
        if self.covered == self.messages.len() {
            return None;
        }
        self.read_steps(room);

        let end = end_of_part(&self.waiting, room);
        let part = self.waiting.drain(..end).collect();
        if self.waiting.is_empty() {
            self.covered = self.read;
        }
        self.parts_given += 1;
        Some(part)
    }

    /// How many messages the parts so far have covered. The history can be cut there.
    pub fn covered(&self) -> usize {
        self.covered
    }

    /// A line for the user about the latest part, unless that part is the only one.
    pub fn progress(&self) -> Option<String> {
        let total = self.messages.len();
        if self.parts_given == 1 && self.covered == total {
            return None;
        }
        Some(format!(
            "summarising part {}, up to message {} of {total}",
            self.parts_given, self.read
        ))
    }

    fn read_steps(&mut self, room: u64) {
        let mut tokens = estimate_text(&self.waiting);

        while self.read < self.messages.len() {
            // A step is a message and the results that follow it.
            let mut end = self.read + 1;
            while end < self.messages.len() && !can_cut_at(self.messages, end) {
                end += 1;
            }

            let step = transcript(&self.messages[self.read..end]);
            tokens += estimate_text(&step);
            if tokens > room && !self.waiting.is_empty() {
                return;
            }
            self.waiting += &step;
            self.read = end;
        }
    }
}

/// As one text. Sent as real messages, they would tempt the model to continue the task.
fn transcript(messages: &[Message]) -> String {
    let mut text = String::new();
    for message in messages {
        if !message.content.is_empty() {
            text += &format!("{}: {}\n", speaker(message), message.content);
        }
        for call in &message.tool_calls {
            text += &format!("Assistant called {}\n", call.summary());
        }
    }
    text
}

/// A note from the program has the user's role, but must not be summarised as the user's wish.
fn speaker(message: &Message) -> &str {
    match message.role {
        Role::User if message.extra.contains_key("miniagent_from") => "Program",
        Role::User => "User",
        Role::Assistant => "Assistant",
        Role::Tool => "Tool",
        Role::System => "System",
    }
}

/// How many bytes of `text` fit in `room` tokens: whole lines, unless the first is too long.
fn end_of_part(text: &str, room: u64) -> usize {
    if estimate_text(text) <= room {
        return text.len();
    }

    let mut end = 0;
    let mut tokens = 0;
    for line in text.split_inclusive('\n') {
        tokens += estimate_text(line);
        if tokens > room {
            break;
        }
        end += line.len();
    }
    if end > 0 {
        return end;
    }

    // Start from the most that could fit, at four bytes to a token, and take less until it does.
    end = text.floor_char_boundary(room as usize * 4);
    while estimate_text(&text[..end]) > room {
        end = text.floor_char_boundary(end * 9 / 10);
    }
    end
}
