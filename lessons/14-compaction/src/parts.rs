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
    /// How many messages have been given whole. The history can be cut there.
    pub covered: usize,
}

impl Parts<'_> {
    /// Starts after the first `covered` messages.
    pub fn new(messages: &[Message], covered: usize) -> Parts<'_> {
        Parts { messages, read: covered, waiting: String::new(), covered }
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
        Some(part)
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
        // A note from the program has the user's role, but is not the user's wish.
        if message.extra.contains_key("miniagent_from") && message.role == Role::User {
            text += &format!("Program: {}\n", message.content);
        } else if !message.content.is_empty() {
            text += &format!("{:?}: {}\n", message.role, message.content);
        }
        for call in &message.tool_calls {
            text += &format!("Assistant called {}\n", call.summary());
        }
    }
    text
}

/// How many bytes of `text` fit in `room` tokens: whole lines, unless the first is too long.
fn end_of_part(text: &str, room: u64) -> usize {
    // Start from the most that could fit, at four bytes to a token, and take less until it does.
    let mut end = text.floor_char_boundary(room as usize * 4);
    while estimate_text(&text[..end]) > room {
        end = text.floor_char_boundary(end * 9 / 10);
    }
    text[..end].rfind('\n').map_or(end, |line_end| line_end + 1)
}
