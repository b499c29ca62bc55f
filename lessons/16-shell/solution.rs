//! Lesson 16's solution.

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
        if self.head.len() < self.keep {
            self.head.push(line);
            return;
        }
        self.tail.push_back(line);
        if self.tail.len() > self.keep {
            self.tail.pop_front();
            self.dropped += 1;
        }
    }
}

mod checks;
