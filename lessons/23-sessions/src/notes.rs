//! Lesson 3's notes, made optional. All sessions share one file, so if that file is too long or
//! unreadable, an error would stop every chat.

use crate::Parts;
use miniagent::{Hook, Message, Result};

pub struct NotesIfReadable(pub Parts);

impl Hook for NotesIfReadable {
    fn edit(&mut self, messages: &mut Vec<Message>) -> Result<()> {
        let parts = &mut self.0;
        if let Err(error) = parts.notes.edit(messages) {
            let warning = format!("no notes are sent until you shorten or fix their file: {error}");
            parts.say_once("Warning", &warning);
        }
        Ok(())
    }
}
