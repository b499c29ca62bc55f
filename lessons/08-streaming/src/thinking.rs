//! Keeps `<think>…</think>` off the screen, though a tag may arrive as `<th`, and then `ink>`.
//! The rule is that of the core's `strip_thinking`: only a text that starts with a tag has thinking.

use miniagent::guards::thinking::THINKING_TAGS;

#[derive(Default)]
pub(crate) struct Thinking {
    place: Place,
    /// The text that may be a part of a tag. It stays short, so no piece is read many times.
    waiting: String,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Start,
    /// It holds the tag that ends the thinking.
    Inside(&'static str),
    AfterThinking,
    Answer,
}

impl Thinking {
    /// Takes the next piece, and returns what can be shown now.
    pub fn hide(&mut self, piece: &str) -> String {
        self.waiting += piece;
        if self.place == Place::Start {
            self.look_for_opener();
        }
        if let Place::Inside(closer) = self.place {
            self.look_for_closer(closer);
        }
        if self.place == Place::AfterThinking && !self.waiting.trim().is_empty() {
            self.waiting = self.waiting.trim_start().to_string();
            self.place = Place::Answer;
        }
        if self.place == Place::Answer { std::mem::take(&mut self.waiting) } else { String::new() }
    }

    /// At the end of the stream, half of a tag is only text.
    pub fn rest(self) -> String {
        if self.place == Place::Start { self.waiting } else { String::new() }
    }

    fn look_for_opener(&mut self) {
        self.waiting = self.waiting.trim_start().to_string();
        self.place = Place::Answer;
        for (opener, closer) in THINKING_TAGS {
            if self.waiting.starts_with(opener) {
                self.place = Place::Inside(closer);
            } else if opener.starts_with(&self.waiting) {
                self.place = Place::Start; // too early to tell
            }
        }
    }

    fn look_for_closer(&mut self, closer: &str) {
        let mut used = self.waiting.len().saturating_sub(closer.len());
        if let Some(start) = self.waiting.find(closer) {
            used = start + closer.len();
            self.place = Place::AfterThinking;
        }
        self.waiting.drain(..self.waiting.floor_char_boundary(used));
    }
}
