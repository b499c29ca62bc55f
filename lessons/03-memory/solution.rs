//! Lesson 3's solution.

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
        let cut = messages.len().saturating_sub(self.size);

        let mut start = 1;
        for (index, message) in messages.iter().enumerate() {
            if message.role == Role::User {
                start = index;
                if index >= cut {
                    break;
                }
            }
        }

        messages.drain(1..start);
        Ok(())
    }
}

#[cfg(test)]
mod checks;
