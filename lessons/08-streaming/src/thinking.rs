//! Keeps `<think>…</think>` off the screen, though a tag may arrive as `<th`, and then `ink>`.
//! The core's `strip_thinking` decides what is thinking. This file only waits for whole tags.

use miniagent::guards::thinking::{THINKING_TAGS, strip_thinking};

#[derive(Default)]
pub(crate) struct Thinking {
    /// Every piece so far.
    text: String,
    /// The answer, as far as it is on the screen.
    shown: String,
}

impl Thinking {
    /// Takes the next piece, and returns what can be shown now.
    pub fn hide(&mut self, piece: &str) -> String {
        self.text += piece;

        // Text that may be a tag waits. So does a whole tag, as the next letter may be a quote.
        let mut end = self.text.len();
        if let Some(start) = self.text.rfind('<') {
            let tail = &self.text[start..];
            for (opener, closer) in THINKING_TAGS {
                if opener.starts_with(tail) || closer.starts_with(tail) {
                    end = start;
                }
            }
        }
        self.show_up_to(end)
    }

    /// At the end of the stream, nothing needs to wait any more.
    pub fn rest(mut self) -> String {
        self.show_up_to(self.text.len())
    }

    fn show_up_to(&mut self, end: usize) -> String {
        let text = &self.text[..end];
        let mut answer = strip_thinking(text).to_string();

        // `strip_thinking` drops the spaces at the end, but more words may follow them.
        if !answer.is_empty() {
            answer += &text[text.trim_end().len()..];
        }

        let new_text = match answer.strip_prefix(&self.shown) {
            Some(more) => more.to_string(),
            // With no opener, we showed the thinking as an answer. The real one gets a new line.
            None => format!("\n{answer}"),
        };
        self.shown = answer;
        new_text
    }
}
