//! The conversation. All of it is kept, and a [`window`] of it is sent.

use crate::{Message, Result, Role, ToolCall, files};
use std::{collections::HashSet, collections::VecDeque, fs::File, path::Path, path::PathBuf};

#[derive(Default)]
pub struct Memory {
    /// The whole conversation, oldest first. Add to it with [`crate::Agent::commit`].
    pub messages: Vec<Message>,
    /// Where to save, and the lock that we hold. The system frees the lock however we exit.
    file: Option<(PathBuf, File)>,
}

impl Memory {
    /// Starts from messages stored elsewhere, if each call is followed by its result.
    pub fn from_messages(messages: Vec<Message>) -> Result<Memory> {
        // The ids of the calls whose results must come next.
        let mut waiting = VecDeque::new();
        let in_order = messages.iter().all(|message| {
            let expected = waiting.pop_front();
            waiting.extend(message.tool_calls.iter().map(|call| &call.id));
            let role_fits = (message.role == Role::Tool) == expected.is_some();
            role_fits && message.role != Role::System && message.tool_call_id.as_ref() == expected
        });
        if !in_order || !waiting.is_empty() {
            return Err("it has a system message, or a tool call apart from its result".into());
        }
        Ok(Memory { messages, file: None })
    }

    /// Carries on from a file and saves to it. Fails rather than overwrite what isn't ours.
    pub fn open(path: &Path) -> Result<Memory> {
        files::append(path)?; // makes the file, or finds out now that we may not write it
        let path = path.canonicalize()?;
        // Saving replaces the file, so the lock needs a file of its own.
        let lock = files::append(&path.with_added_extension("lock"))?;
        lock.try_lock().map_err(|_| "another miniagent is using it")?;
        let text = files::read_text(&path, 1_000_000_000)?; // a million messages or so
        let messages = serde_json::from_str(if text.trim().is_empty() { "[]" } else { &text });
        let messages = messages.map_err(|error| format!("it is not a conversation: {error}"))?;
        Ok(Memory { file: Some((path, lock)), ..Memory::from_messages(messages)? })
    }

    /// Rewrites the whole file. A product with long histories would append to a database.
    pub fn save(&self) -> Result<()> {
        let Some((path, _lock)) = &self.file else { return Ok(()) };
        let saved = files::replace(path, &serde_json::to_string_pretty(&self.messages)?);
        Ok(saved.map_err(|error| format!("could not save {}: {error}", path.display()))?)
    }

    /// A result finds its call by id, yet servers send ids that are empty or repeated.
    pub fn give_unique_ids(&self, calls: &mut [ToolCall]) {
        let earlier = self.messages.iter().filter_map(|message| message.tool_call_id.clone());
        let mut taken: HashSet<String> = earlier.collect();
        for call in calls {
            while call.id.is_empty() || !taken.insert(call.id.clone()) {
                call.id = format!("call{}_{}", call.id, taken.len() + 1);
            }
        }
    }
}

/// The last `size` messages or so. It starts at a user's message, so no result loses its call,
/// and it always holds the current question.
pub fn window(messages: &[Message], size: usize) -> &[Message] {
    // A server skips the start of a request that it has seen before. A window that slid with every
    // message would always start differently, so this one stays put and then jumps a whole block.
    let block = (size / 5 * 2).max(1);
    let cut = (messages.len() + block / 2).saturating_sub(size) / block * block;
    let mut questions = (0..messages.len()).filter(|&index| messages[index].role == Role::User);
    let current = questions.next_back().unwrap_or(0);
    &messages[questions.find(|&index| index >= cut).unwrap_or(current)..]
}
