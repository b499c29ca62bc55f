//! Lesson 3: write a hook that shortens a request safely. Check it with `cargo lesson check 3`.
#![allow(unused)] // only until you fill the gap

use miniagent::{Hook, Message, Result, Role};

/// A hook that shortens each request. It keeps the system message, and after that:
/// - as many of the last `size` messages as it can, starting at a user's message;
/// - but always the latest question, and everything after that question.
pub struct KeepRecent {
    pub size: usize,
}

impl Hook for KeepRecent {
    /// `messages[0]` is the system message.
    fn edit(&mut self, messages: &mut Vec<Message>) -> Result<()> {
        // TODO: find the index of the first message to keep.
        // Then remove the messages between the system message and that one.
        Ok(())
    }
}

#[cfg(test)]
mod checks;
