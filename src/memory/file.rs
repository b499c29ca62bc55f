//! `memory.json`: a JSON list of messages, which one miniagent uses at a time.

use crate::{Message, Result, Role, files};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// In bytes. A saved conversation of this size has about a million messages.
const LARGEST_FILE: u64 = 1_000_000_000;

pub struct MemoryFile {
    path: PathBuf,
    /// While we hold this open file, no other miniagent can use `path`.
    /// The system frees the lock however we exit.
    lock: File,
}

impl MemoryFile {
    /// Fails at once if another miniagent has the file. Two would save over each other.
    pub fn lock(path: &Path) -> Result<MemoryFile> {
        // Saving replaces the file, so the lock needs a file of its own.
        let path = files::real_path(path);
        let lock = files::append(&files::hidden_beside(&path, "lock"))?;
        lock.try_lock().or(Err("another miniagent is using it"))?;
        Ok(MemoryFile { path, lock })
    }

    /// The saved messages, oldest first.
    pub fn read(&self) -> Result<Vec<Message>> {
        // A file that is missing or empty is a new conversation.
        let mut text = String::new();
        if self.path.exists() {
            text = files::read_text(&self.path, LARGEST_FILE)?;
        }
        if text.trim().is_empty() {
            return Ok(Vec::new());
        }
        serde_json::from_str(&text).map_err(|why| format!("it is no conversation: {why}").into())
    }

    pub fn write(&self, messages: &[Message]) -> Result<()> {
        // A first run that never reaches a model leaves no file.
        let has_reply = messages.iter().any(|message| message.role == Role::Assistant);
        if !has_reply && !self.path.exists() {
            return Ok(());
        }

        // `replace` never leaves half a file, even if the program is killed.
        let saved = files::replace(&self.path, &serde_json::to_string_pretty(messages)?);
        saved.map_err(|error| format!("could not save {}: {error}", self.path.display()).into())
    }
}

/// Rust calls `drop` when a value goes away. With nothing saved, the lock's file goes too.
impl Drop for MemoryFile {
    fn drop(&mut self) {
        if !self.path.exists() {
            let _ = fs::remove_file(files::hidden_beside(&self.path, "lock"));
        }
        // Closing is not enough while a program that we are just starting has a copy of the file.
        let _ = self.lock.unlock();
    }
}
