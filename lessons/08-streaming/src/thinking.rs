//! Keeps `<think>…</think>` off the screen, though a tag may arrive as `<th`, and then `ink>`.
//! This only decides what is shown early. The answer itself is cleaned by the core, at the end.

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

#[derive(Default)]
pub(crate) struct Thinking {
    /// Text that may be the start of a tag. The next piece will tell.
    held: String,
    place: Place,
}

#[derive(Default, PartialEq)]
enum Place {
    #[default]
    Start,
    Thought,
    Answer,
}

impl Thinking {
    /// Takes the next piece, and returns what can be shown now.
    pub fn hide(&mut self, piece: &str) -> String {
        let mut shown = String::new();
        self.held += piece;
        if let Some((_, after)) = self.held.rsplit_once(CLOSE) {
            // With no opener we took the thinking for an answer. The real one gets a new line.
            if self.place == Place::Answer {
                shown.push('\n');
            }
            self.held = after.to_string();
            self.place = Place::Start;
        }
        if self.place == Place::Start {
            self.held = self.held.trim_start().to_string();
            if self.held.starts_with(OPEN) {
                self.place = Place::Thought;
            } else if OPEN.starts_with(&self.held) || CLOSE.starts_with(&self.held) {
                return shown;
            } else {
                self.place = Place::Answer;
            }
        }
        let half_a_tag = self.held.rfind('<').filter(|&at| CLOSE.starts_with(&self.held[at..]));
        let certain = self.held.drain(..half_a_tag.unwrap_or(self.held.len()));
        if self.place == Place::Answer {
            shown.extend(certain);
        }
        shown
    }

    /// At the end of the stream, what looked like half a tag was only text.
    pub fn rest(self) -> String {
        if self.place == Place::Thought { String::new() } else { self.held }
    }
}
