//! Lesson 23: store a whole step or none of it. Check it with `cargo lesson check 23`.

use miniagent::{Message, Result};
use rusqlite::Connection;

/// Stores one step: a reply, and a result for each of its calls.
fn save_step(database: &mut Connection, step: &[Message]) -> Result<()> {
    // TODO: if the second insert fails, the first stays, and the history has a call with no result.
    // Make the inserts one transaction.
    for message in step {
        database.execute("INSERT INTO messages VALUES (?)", [serde_json::to_string(message)?])?;
    }
    Ok(())
}

mod checks;
