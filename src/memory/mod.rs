//! The conversation. All of it is kept, and a recent part of it is sent.

mod file;

use crate::{Message, Result, Role, ToolCall};
use file::MemoryFile;
use std::collections::{HashSet, VecDeque};

/// A list of messages, and perhaps a file to save the list in.
#[derive(Default)]
pub struct Memory {
    /// Oldest first. Add to it with [`crate::Agent::commit`].
    pub messages: Vec<Message>,
    /// Where to save. `None` saves nothing.
    file: Option<MemoryFile>,
}

impl Memory {
    /// Starts from stored messages. It fails unless each call is followed by its result.
    pub fn from_messages(messages: Vec<Message>) -> Result<Memory> {
        // The ids of the calls whose results must come next.
        let mut waiting = VecDeque::new();

        // Other programs save their system message first. It is kept, and never sent.
        for message in messages.iter().skip_while(|message| message.role == Role::System) {
            let expected_id = waiting.pop_front();
            let is_in_place = match message.role {
                Role::Tool => expected_id.is_some() && message.tool_call_id == expected_id,
                role => expected_id.is_none() && role != Role::System,
            };
            if !is_in_place {
                return Err("it has a call, a result or a system message out of order".into());
            }
            waiting.extend(message.tool_calls.iter().map(|call| call.id.clone()));
        }

        if !waiting.is_empty() {
            return Err("it ends with a tool call apart from its result".into());
        }
        Ok(Memory { messages, file: None })
    }

    /// Continues the conversation in a file, or starts a new file. If the file
    /// holds anything else, this fails, so that `save` cannot destroy it.
    pub fn open(path: &std::path::Path) -> Result<Memory> {
        let file = MemoryFile::lock(path)?;
        let mut memory = Memory::from_messages(file.read()?)?;
        memory.file = Some(file);
        Ok(memory)
    }

    /// Writes the whole list again. For long histories, lesson 23 uses a database.
    pub fn save(&self) -> Result<()> {
        match &self.file {
            Some(file) => file.write(&self.messages),
            None => Ok(()),
        }
    }

    /// A result finds its call by id. So each new call needs an id that no other call has.
    pub fn give_unique_ids(&self, calls: &mut [ToolCall]) {
        let earlier = self.messages.iter().filter_map(|message| message.tool_call_id.clone());
        let mut taken: HashSet<String> = earlier.collect();

        for call in calls {
            let mut number = taken.len();
            while call.id.is_empty() || taken.contains(&call.id) {
                number += 1;
                call.id = format!("call_{number}");
            }
            taken.insert(call.id.clone());
        }
    }
}

/// About the last `size` messages. The window starts at a question, so no result
/// loses its call. To find that question, it goes back from the cut.
pub fn window(messages: &[Message], size: usize) -> &[Message] {
    let cut = messages_to_skip(messages.len(), size);

    // `start` ends at the last question that is not after the cut, or else at the first.
    let mut start = None;
    for (index, message) in messages.iter().enumerate() {
        if message.role == Role::User && (index <= cut || start.is_none()) {
            start = Some(index);
        }
    }
    &messages[start.unwrap_or(0)..]
}

/// The simple answer is `length - size`. But then each request would start with
/// a different message, and a server could never reuse its work on the last one.
/// So the window stays in place for a while, and then jumps a whole block.
///
/// With a `size` of 50, a block is 20, and the cut leaves 40 to 59 messages:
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

    // `saturating_sub` subtracts, but stops at zero. `/` rounds down to whole blocks.
    length.saturating_sub(fewest_to_send) / block * block
}
