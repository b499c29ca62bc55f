//! A log of JSON entries for each session, for whatever a front end must remember beside the
//! messages. Clearing or deleting the session empties it.

use crate::{SessionId, Store};
use miniagent::{Result, Value};
use rusqlite::{Connection, Row, params};

const ENTRY: &str = "SELECT id, after_message_id, body, created_at FROM entries";

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredEntry {
    /// Rises with every entry, and is never used again.
    pub id: i64,
    /// The id of the session's newest message when this entry was added, or 0.
    pub after_message_id: i64,
    pub body: Value,
    pub created_at: String,
}

impl Store {
    /// Adds an entry at the end, and returns its id.
    pub fn append_entry(&self, id: &SessionId, body: &Value) -> Result<i64> {
        insert_entry(&self.connection(), id, body)
    }

    /// Adds all of these entries, or none. One commit is much faster than a commit for each.
    pub fn append_entries(&self, id: &SessionId, bodies: &[Value]) -> Result<()> {
        let mut connection = self.connection();
        let transaction = connection.transaction()?;
        for body in bodies {
            insert_entry(&transaction, id, body)?;
        }
        Ok(transaction.commit()?)
    }

    /// The entries that follow the one with the id `after`, oldest first. 0 gives them all.
    pub fn entries(&self, id: &SessionId, after: i64) -> Result<Vec<StoredEntry>> {
        let sql = format!("{ENTRY} WHERE session_id = ? AND id > ? ORDER BY id");
        self.query(&sql, params![id.as_str(), after], read_entry)
    }

    pub fn last_entry(&self, id: &SessionId) -> Result<Option<StoredEntry>> {
        let sql = format!("{ENTRY} WHERE session_id = ? ORDER BY id DESC LIMIT 1");
        Ok(self.query(&sql, [id.as_str()], read_entry)?.pop())
    }

    /// Removes all of these entries, or none.
    pub fn remove_entries(&self, id: &SessionId, entry_ids: &[i64]) -> Result<()> {
        let sql = "DELETE FROM entries
            WHERE id IN (SELECT value FROM json_each(?)) AND session_id = ?";
        self.connection().execute(sql, params![serde_json::to_string(entry_ids)?, id.as_str()])?;
        Ok(())
    }
}

fn insert_entry(connection: &Connection, id: &SessionId, body: &Value) -> Result<i64> {
    let sql = "INSERT INTO entries (session_id, after_message_id, body)
        VALUES (?1, (SELECT coalesce(max(id), 0) FROM messages WHERE session_id = ?1), ?2)";
    Ok(connection.prepare_cached(sql)?.insert(params![id.as_str(), body.to_string()])?)
}

fn read_entry(row: &Row) -> Result<StoredEntry> {
    Ok(StoredEntry {
        id: row.get(0)?,
        after_message_id: row.get(1)?,
        body: serde_json::from_str(row.get_ref(2)?.as_str()?)?,
        created_at: row.get(3)?,
    })
}
