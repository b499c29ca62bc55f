//! A session's log: what happened, in order, each thing in one row. Lesson 24 reads it in two ways.
//! The *entries* are the chat that a page draws. The *events* are what happens in the background.
//!
//! Steps that no logged run tells of, such as a terminal's, get a `messages` entry that only points
//! to them. So the log is always complete, and nothing is ever copied into it.

use crate::{SessionId, Store};
use lesson_subagents::Child;
use miniagent::{Result, Value, json};
use rusqlite::{Connection, Row, params};

/// The rows of the reply that is arriving, in session ?1. ?2 is the subagent that speaks, or NULL.
const PIECES: &str = "FROM events WHERE session_id = ?1 AND task_id IS ?2 AND is_piece";

#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct StoredEvent {
    /// Rises in each session, so a reader who knows its last number can ask for the rest.
    pub seq: i64,
    /// The subagent that it is about, if any.
    pub task_id: Option<String>,
    pub label: Option<String>,
    #[serde(rename = "event")]
    pub name: String,
    pub data: Value,
    pub created_at: String,
}

impl Store {
    /// The entries that follow the one numbered `after`.
    pub fn entries(&self, id: &SessionId, after: i64) -> Result<Vec<StoredEvent>> {
        let sql = "SELECT seq, task_id, label, name, data, created_at FROM events
            WHERE session_id = ? AND seq > ? AND announced_as IS NOT name ORDER BY seq";
        self.query(sql, params![id.as_str(), after], read_event)
    }

    /// Up to `limit` of the events that follow the one numbered `after`: all, or one subagent's.
    pub fn events(
        &self,
        id: &SessionId,
        task_id: Option<&str>,
        after: i64,
        limit: u32,
    ) -> Result<Vec<StoredEvent>> {
        let sql = "SELECT seq, task_id, label, announced_as, data, created_at FROM events
            WHERE session_id = ?1 AND (?2 IS NULL OR task_id = ?2) AND seq > ?3
            AND announced_as IS NOT NULL ORDER BY seq LIMIT ?4";
        let mut events =
            self.query(sql, params![id.as_str(), task_id, after, limit], read_event)?;

        // A reader may have had the first pieces before they were joined. It gets only the rest.
        for event in &mut events {
            let Some(pieces) = event.data["delta"].as_array() else { continue };
            let unread = pieces.iter().filter(|piece| piece[0].as_i64() > Some(after));
            let text: String = unread.filter_map(|piece| piece[1].as_str()).collect();
            event.data["delta"] = json!(text);
        }
        Ok(events)
    }

    /// The number of the newest row, or 0.
    pub fn last_seq(&self, id: &SessionId) -> Result<i64> {
        let sql = "SELECT coalesce(max(seq), 0) FROM events WHERE session_id = ?";
        Ok(self.connection().query_row(sql, [id.as_str()], |row| row.get(0))?)
    }

    /// Adds an entry. With `announced_as`, it is also an event of that name. Hold a
    /// [`Store::claim`] from `run_started` until `done` or `error`, or the run counts as crashed.
    pub fn add_entry(
        &self,
        id: &SessionId,
        name: &str,
        announced_as: Option<&str>,
        data: &Value,
    ) -> Result<()> {
        self.write(|connection| {
            if ["run_started", "done", "error"].contains(&name) {
                end_reply(connection, id)?;
                let sql = "UPDATE sessions SET run_is_open = ? WHERE id = ?";
                connection.execute(sql, params![name == "run_started", id.as_str()])?;
            }
            append(connection, id, None, name, announced_as, data)
        })
    }
}

pub(crate) fn append(
    connection: &Connection,
    id: &SessionId,
    child: Option<&Child>,
    name: &str,
    announced_as: Option<&str>,
    data: &Value,
) -> Result<()> {
    let sql = "INSERT INTO events (session_id, seq, task_id, label, name, announced_as, data, is_piece)
        SELECT ?1, coalesce(max(seq), 0) + 1, ?2, ?3, ?4, ?5, ?6, ?7 FROM events WHERE session_id = ?1";
    let (task_id, label) = child.map(|child| (&child.task_id, &child.label)).unzip();
    let is_piece = name.ends_with("delta");
    let row = params![id.as_str(), task_id, label, name, announced_as, data.to_string(), is_piece];
    connection.prepare_cached(sql)?.execute(row)?;

    if name == "reply" || (child.is_some() && !is_piece) {
        join_pieces(connection, id, task_id)?;
    }
    Ok(())
}

/// Each piece is stored as it comes, so that a crash keeps it. When the reply is whole, the last
/// row takes the number and text of every piece. Pieces that no event needs are simply deleted.
fn join_pieces(connection: &Connection, id: &SessionId, task_id: Option<&String>) -> Result<()> {
    let sql = format!(
        "UPDATE events SET is_piece = 0, name = announced_as, data = json_set(data, '$.delta',
            json((SELECT json_group_array(json_array(seq, data -> 'delta') ORDER BY seq) {PIECES})))
        WHERE session_id = ?1 AND seq = (SELECT max(seq) {PIECES}) AND announced_as IS NOT NULL"
    );
    connection.execute(&sql, params![id.as_str(), task_id])?;
    connection.execute(&format!("DELETE {PIECES}"), params![id.as_str(), task_id])?;
    Ok(())
}

/// The words that came before a stop, a failure or a crash become a reply too.
fn end_reply(connection: &Connection, id: &SessionId) -> Result<()> {
    let sql = format!("SELECT group_concat(data ->> 'delta', '' ORDER BY seq) {PIECES}");
    let text: Option<String> =
        connection.query_row(&sql, [Some(id.as_str()), None], |row| row.get(0))?;
    match text {
        Some(text) => append(connection, id, None, "reply", None, &json!({"text": text})),
        None => Ok(()),
    }
}

fn read_event(row: &Row) -> Result<StoredEvent> {
    Ok(StoredEvent {
        seq: row.get(0)?,
        task_id: row.get(1)?,
        label: row.get(2)?,
        name: row.get(3)?,
        data: serde_json::from_str(row.get_ref(4)?.as_str()?)?,
        created_at: row.get(5)?,
    })
}
