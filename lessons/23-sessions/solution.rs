//! Lesson 23's solution.

use miniagent::{Message, Result};
use rusqlite::Connection;

/// Stores one step: a reply, and a result for each of its calls.
fn save_step(database: &mut Connection, step: &[Message]) -> Result<()> {
    let transaction = database.transaction()?;
    for message in step {
        transaction
            .execute("INSERT INTO messages VALUES (?)", [serde_json::to_string(message)?])?;
    }
    transaction.commit()?;
    Ok(())
}

mod checks;
