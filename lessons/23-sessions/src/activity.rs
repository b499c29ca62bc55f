//! What happens in the background: a session's subagents, and its numbered log of events.

use crate::{SessionId, Store, events::ending};
use lesson_subagents::{Child, Phase};
use miniagent::{Result, Value};
use rusqlite::{Connection, Row, params};

const EVENT: &str = "SELECT seq, task_id, label, name, data, created_at FROM events";

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredChild {
    pub child: Child,
    pub started_at: String,
    pub finished_at: Option<String>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredEvent {
    /// 1, 2, 3… in each session, so a reader who knows its last number can ask for the rest.
    pub seq: i64,
    /// The subagent that it is about, if any.
    pub task_id: Option<String>,
    pub label: Option<String>,
    pub name: String,
    pub data: Value,
    pub created_at: String,
}

impl Store {
    /// The oldest first.
    pub fn subagents(&self, id: &SessionId) -> Result<Vec<StoredChild>> {
        self.summary(id)?;
        let sql = "SELECT body, delivered, started_at, finished_at FROM subagents
            WHERE session_id = ? ORDER BY id";
        self.query(sql, [id.as_str()], read_child)
    }

    /// Up to `limit` of the events that follow the one numbered `after`.
    pub fn events(&self, id: &SessionId, after: i64, limit: u32) -> Result<Vec<StoredEvent>> {
        let sql = format!("{EVENT} WHERE session_id = ? AND seq > ? ORDER BY seq LIMIT ?");
        self.query(&sql, params![id.as_str(), after, limit], read_event)
    }

    /// The same, for one subagent.
    pub fn subagent_events(
        &self,
        id: &SessionId,
        task_id: &str,
        after: i64,
        limit: u32,
    ) -> Result<Vec<StoredEvent>> {
        let sql = "WHERE session_id = ? AND task_id = ? AND seq > ? ORDER BY seq LIMIT ?";
        let values = params![id.as_str(), task_id, after, limit];
        self.query(&format!("{EVENT} {sql}"), values, read_event)
    }

    /// The events that tell how a subagent's tool calls ended.
    pub fn subagent_calls(&self, id: &SessionId, task_id: &str) -> Result<Vec<StoredEvent>> {
        let sql = "WHERE session_id = ? AND task_id = ? AND name = 'subagent_tool_call_finished'";
        self.query(&format!("{EVENT} {sql} ORDER BY seq"), [id.as_str(), task_id], read_event)
    }

    /// The number of the newest event, or 0.
    pub fn last_seq(&self, id: &SessionId) -> Result<i64> {
        let sql = "SELECT coalesce(max(seq), 0) FROM events WHERE session_id = ?";
        Ok(self.connection().query_row(sql, [id.as_str()], |row| row.get(0))?)
    }

    /// Logs an event that is about the session itself.
    pub fn add_event(&self, id: &SessionId, name: &str, data: &Value) -> Result<()> {
        insert_event(&self.connection(), id, None, name, data)
    }

    /// Logs a child's event and its new state together, so that the two always agree.
    pub(crate) fn add_child_event(
        &self,
        id: &SessionId,
        child: &Child,
        name: &str,
        data: &Value,
    ) -> Result<()> {
        let mut connection = self.connection();
        let transaction = connection.transaction()?;
        // Deltas are many, and change nothing about the child.
        if name != "subagent_delta" {
            let sql = "INSERT INTO subagents (session_id, task_id, body, finished_at)
                VALUES (?, ?, ?, iif(?, strftime('%Y-%m-%dT%H:%M:%fZ'), NULL))
                ON CONFLICT DO UPDATE SET body = excluded.body, finished_at = excluded.finished_at";
            let body = serde_json::to_string(child)?;
            transaction
                .execute(sql, params![id.as_str(), child.task_id, body, child.has_ended()])?;
        }
        insert_event(&transaction, id, Some(child), name, data)?;
        Ok(transaction.commit()?)
    }

    /// The sessions that have a child stored as running.
    pub(crate) fn sessions_with_running_children(&self) -> Result<Vec<SessionId>> {
        let sql = "SELECT DISTINCT session_id FROM subagents WHERE finished_at IS NULL";
        self.query(sql, [], |row| Ok(SessionId::new(row.get_ref(0)?.as_str()?)?))
    }

    /// Threads die with their process. Call this only when no program has the session.
    pub(crate) fn fail_interrupted(&self, id: &SessionId) -> Result<()> {
        let sql = "SELECT body, delivered, started_at, finished_at FROM subagents
            WHERE session_id = ? AND finished_at IS NULL ORDER BY id";
        for stored in self.query(sql, [id.as_str()], read_child)? {
            let mut child = stored.child;
            child.phase = Phase::Error;
            child.stop_reason = Some("interrupted".to_string());
            child.error = Some("the program ended while it was running".to_string());
            let (name, data) = ending(&child);
            self.add_child_event(id, &child, name, &data)?;
        }
        Ok(())
    }
}

fn insert_event(
    connection: &Connection,
    id: &SessionId,
    child: Option<&Child>,
    name: &str,
    data: &Value,
) -> Result<()> {
    let sql = "INSERT INTO events (session_id, seq, task_id, label, name, data) VALUES
        (?1, (SELECT coalesce(max(seq), 0) + 1 FROM events WHERE session_id = ?1), ?2, ?3, ?4, ?5)";
    let (task_id, label) = child.map(|child| (&child.task_id, &child.label)).unzip();
    let values = params![id.as_str(), task_id, label, name, data.to_string()];
    connection.prepare_cached(sql)?.execute(values)?;
    Ok(())
}

fn read_child(row: &Row) -> Result<StoredChild> {
    let mut child: Child = serde_json::from_str(row.get_ref(0)?.as_str()?)?;
    child.delivered = row.get(1)?;
    Ok(StoredChild { child, started_at: row.get(2)?, finished_at: row.get(3)? })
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
