//! Lesson 14: replace old turns with a summary. Check it with `cargo lesson check 14`.
#![allow(unused_imports, unused_variables)] // only until you use them

use miniagent::{Message, Model, Result, Role};

/// Makes a conversation shorter. `messages[0]` is the system message. A *turn* is a user's message
/// and all that follows it, up to the next user's message. `keep` is at least 1.
///
/// - The last `keep` turns stay exactly as they are.
/// - `model` is asked once to summarise the turns before those: see `Model::ask`.
/// - The summary is added to the end of the system message.
/// - With `keep` turns or fewer, nothing changes and `model` is not asked.
pub fn compact(model: &dyn Model, messages: &[Message], keep: usize) -> Result<Vec<Message>> {
    // TODO: this keeps everything.
    Ok(messages.to_vec())
}

#[cfg(test)]
mod checks;
