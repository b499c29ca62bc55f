//! Lesson 3's solution.

use miniagent::{Hook, Message, Result, Role};

const REMOVED: &str = "(This old result was removed. Call the tool again if you need it.)";

/// A hook that makes each request shorter. It puts `REMOVED` in place of the text of each tool
/// result from before the latest question, unless that would make the result longer.
pub struct ShortenOldResults;

impl Hook for ShortenOldResults {
    fn edit(&mut self, messages: &mut Vec<Message>) -> Result<()> {
        let mut latest_question = 0;
        for (index, message) in messages.iter().enumerate() {
            if message.role == Role::User {
                latest_question = index;
            }
        }

        // Each result stays in its place, because its call needs it.
        for message in &mut messages[..latest_question] {
            if message.role == Role::Tool && message.content.len() > REMOVED.len() {
                message.content = REMOVED.to_string();
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod checks;
