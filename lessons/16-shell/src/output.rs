//! A command's output, in bounded memory. The start says what began to go wrong and the end says
//! how it finished, so we drop the middle.

use std::collections::VecDeque;

#[derive(Clone)]
pub struct Output {
    /// The most bytes kept at each end.
    keep: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: u64,
}

impl Output {
    pub fn new(keep: usize) -> Output {
        Output { keep, head: Vec::new(), tail: VecDeque::new(), dropped: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let room = self.keep - self.head.len();
        let (first, rest) = bytes.split_at(room.min(bytes.len()));
        self.head.extend(first);
        self.tail.extend(rest);

        let extra = self.tail.len().saturating_sub(self.keep);
        self.tail.drain(..extra);
        self.dropped += extra as u64;
    }

    /// All that has come since the last time.
    pub fn take(&mut self) -> String {
        let Output { mut head, tail, dropped, .. } =
            std::mem::replace(self, Output::new(self.keep));
        if dropped > 0 {
            let advice = "To see them, send the output to a file and read that";
            head.extend(format!("\n[{dropped} bytes left out. {advice}]\n").as_bytes());
        }
        head.extend(tail);

        // An invalid byte becomes `?`. The usual mark is three bytes long, and would pass the limit.
        String::from_utf8_lossy(&head).replace(char::REPLACEMENT_CHARACTER, "?")
    }
}
