//! Lesson 23: store a conversation so that no crash can damage it.
//! Check it with `cargo lesson check 23`, and watch it with `cargo lesson run 23`.
#![allow(unused_variables)]

use miniagent::{Message, Result};
use rusqlite::Connection;

// The table is `messages (id INTEGER PRIMARY KEY, session TEXT, body TEXT)`.
// SQLite fills in `id`, counting up. `body` is one message, as JSON.

/// Stores one step of a session: a reply, and a result for each of its calls.
/// If any message cannot be stored, this returns the error, and none of them is stored.
pub fn save_step(database: &mut Connection, session: &str, step: &[Message]) -> Result<()> {
    // TODO: insert a row for each message, all in one transaction.
    Err("`save_step` in exercise.rs is not written yet".into())
}

/// The messages of this session alone, oldest first.
pub fn load(database: &Connection, session: &str) -> Result<Vec<Message>> {
    // TODO: select the session's rows in order, and turn each `body` back into a message.
    Err("`load` in exercise.rs is not written yet".into())
}

#[cfg(test)]
mod checks;
