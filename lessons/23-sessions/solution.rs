//! Lesson 23's solution.

use miniagent::{Message, Result};
use rusqlite::Connection;

/// Stores one step of a session: a reply, and a result for each of its calls.
/// If any message cannot be stored, this returns the error, and none of them is stored.
pub fn save_step(database: &mut Connection, session: &str, step: &[Message]) -> Result<()> {
    let transaction = database.transaction()?;
    for message in step {
        let body = serde_json::to_string(message)?;
        // Each `?` in the SQL is filled in as a value, so a quote in the text stays text.
        let sql = "INSERT INTO messages (session, body) VALUES (?, ?)";
        transaction.execute(sql, [session, &body])?;
    }
    transaction.commit()?;
    Ok(())
}

/// The messages of this session alone, oldest first.
pub fn load(database: &Connection, session: &str) -> Result<Vec<Message>> {
    let mut query = database.prepare("SELECT body FROM messages WHERE session = ? ORDER BY id")?;
    let mut rows = query.query([session])?;

    let mut messages = Vec::new();
    while let Some(row) = rows.next()? {
        let body: String = row.get(0)?;
        messages.push(serde_json::from_str(&body)?);
    }
    Ok(messages)
}

#[cfg(test)]
mod checks;
