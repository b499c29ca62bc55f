//! A session's subagents, as they are stored.

use crate::{SessionId, Store, events::child_event, log};
use lesson_subagents::{Child, Phase, Progress};
use miniagent::Result;
use rusqlite::{Row, params};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredChild {
    pub child: Child,
    pub started_at: String,
    pub finished_at: Option<String>,
}

impl Store {
    /// The oldest first.
    pub fn subagents(&self, id: &SessionId) -> Result<Vec<StoredChild>> {
        self.summary(id)?;
        let sql = "SELECT body, delivered, started_at, finished_at FROM subagents
            WHERE session_id = ? ORDER BY id";
        self.query(sql, [id.as_str()], read_child)
    }

    /// Logs the news and the child's new state together, so that the two always agree.
    pub(crate) fn add_news(&self, id: &SessionId, child: &Child, news: Progress) -> Result<()> {
        let Some((name, data)) = child_event(child, news) else { return Ok(()) };
        self.write(|connection| {
            // Deltas are many, and change nothing about the child.
            if name != "subagent_delta" {
                let sql = "INSERT INTO subagents (session_id, task_id, body, finished_at)
                    VALUES (?1, ?2, ?3, iif(?4, strftime('%Y-%m-%dT%H:%M:%fZ'), NULL))
                    ON CONFLICT DO UPDATE SET body = ?3, finished_at = excluded.finished_at";
                let body = serde_json::to_string(child)?;
                let row = params![id.as_str(), child.task_id, body, child.has_ended()];
                connection.execute(sql, row)?;
            }
            log::append(connection, id, Some(child), name, Some(name), &data)
        })
    }

    /// Threads die with their process. Call this only when no program has the session.
    pub(crate) fn fail_running_children(&self, id: &SessionId) -> Result<()> {
        let children = self.subagents(id)?.into_iter().map(|stored| stored.child);
        for mut child in children.filter(|child| !child.has_ended()) {
            child.phase = Phase::Error;
            child.stop_reason = Some("interrupted".to_string());
            child.error = Some("the program ended while it was running".to_string());
            self.add_news(id, &child, Progress::Ended)?;
        }
        Ok(())
    }
}

fn read_child(row: &Row) -> Result<StoredChild> {
    let mut child: Child = serde_json::from_str(row.get_ref(0)?.as_str()?)?;
    child.delivered = row.get(1)?;
    Ok(StoredChild { child, started_at: row.get(2)?, finished_at: row.get(3)? })
}
