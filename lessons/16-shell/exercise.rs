//! Lesson 16: keep both ends of a long output. Check it with `cargo lesson check 16`.

use std::collections::VecDeque;

/// Holds the first `keep` lines and the last `keep` lines of any amount of output.
#[derive(Default)]
struct Ends {
    keep: usize,
    head: Vec<String>,
    tail: VecDeque<String>,
    dropped: usize,
}

impl Ends {
    /// Called for each line as the command prints it.
    fn push(&mut self, line: String) {
        // TODO: this keeps only the start, and a test's verdict comes last. Once `head` is full,
        // keep the latest `keep` lines in `tail`. Count in `dropped` those that are in neither.
        if self.head.len() < self.keep {
            self.head.push(line);
        } else {
            self.dropped += 1;
        }
    }
}

mod checks;
