//! The conversation. All of it is kept, and a recent part of it is sent.

use crate::support::history;
use crate::{Message, Result, Role, files};
use std::fs::File;
use std::path::{Path, PathBuf};

/// A list of messages, and perhaps a file to save the list in.
#[derive(Default)]
pub struct Memory {
    /// Oldest first. Add to it with [`crate::Agent::commit`].
    pub messages: Vec<Message>,
    /// Where to save. `None` saves nothing.
    path: Option<PathBuf>,
    /// While we hold this open file, no other miniagent can use `path`.
    _lock: Option<File>,
}

impl Memory {
    /// Starts from messages that were stored elsewhere, such as in a database.
    pub fn from_messages(messages: Vec<Message>) -> Result<Memory> {
        // This fails unless each tool call is followed by its result.
        history::check_order(&messages)?;
        Ok(Memory { messages, path: None, _lock: None })
    }

    /// Continues the conversation in a file, or starts a new file. If the file
    /// holds anything else, this fails, so that `save` cannot destroy it.
    pub fn open(path: &Path) -> Result<Memory> {
        let lock = files::create_and_lock(path)?;
        let text = files::read_text(path, files::LARGEST_FILE)?;

        // A new file is empty, and an empty text is not JSON.
        let mut messages = Vec::new();
        if !text.trim().is_empty() {
            match serde_json::from_str(&text) {
                Ok(saved) => messages = saved,
                Err(error) => return Err(format!("it is not a conversation: {error}").into()),
            }
        }

        history::check_order(&messages)?;

        // `canonicalize` gives the full path, which works from any folder.
        Ok(Memory { messages, path: Some(path.canonicalize()?), _lock: Some(lock) })
    }

    /// Writes the whole list again. For long histories, lesson 23 uses a database.
    pub fn save(&self) -> Result<()> {
        let Some(path) = &self.path else {
            return Ok(());
        };

        // `replace` never leaves half a file, even if the program is killed.
        let text = serde_json::to_string_pretty(&self.messages)?;
        if let Err(error) = files::replace(path, &text) {
            return Err(format!("could not save {}: {error}", path.display()).into());
        }
        Ok(())
    }
}

/// About the last `size` messages. The window starts at a question, so no
/// result loses its call. It always holds the latest question.
pub fn window(messages: &[Message], size: usize) -> &[Message] {
    let cut = messages_to_skip(messages.len(), size);

    // Stop at the first question that is not before the cut. If there is none,
    // `start` ends at the latest question.
    let mut start = 0;
    for (index, message) in messages.iter().enumerate() {
        if message.role == Role::User {
            start = index;
            if index >= cut {
                break;
            }
        }
    }
    &messages[start..]
}

/// The simple answer is `length - size`. But then each request would start with
/// a different message, and a server could never reuse its work on the last one.
/// So the window stays in place for a while, and then jumps a whole block.
///
/// With a `size` of 50, a block is 20, and we send 40 to 59 messages:
///
/// | length   | skipped |
/// |----------|---------|
/// | up to 59 | 0       |
/// | 60 to 79 | 20      |
/// | 80 to 99 | 40      |
fn messages_to_skip(length: usize, size: usize) -> usize {
    // A larger block means fewer jumps, but a size that varies more. Two fifths
    // of `size` lets about nine requests in ten start like the one before.
    let block = usize::max(size / 5 * 2, 1);
    let fewest_to_send = size.saturating_sub(block / 2);

    // `saturating_sub` subtracts, but stops at zero. `/` rounds down.
    let spare = length.saturating_sub(fewest_to_send);
    let whole_blocks = spare / block;
    whole_blocks * block
}
