//! The data folder, and the list of sessions in it.

use crate::{SessionId, database};
use miniagent::{Jail, Result, Usage, files};
use rusqlite::{Connection, Row, params};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, fs::File};

const MAX_TITLE: usize = 200;

const SUMMARY: &str = "SELECT id, title, created_at, updated_at, prompt_tokens, completion_tokens,
    (SELECT count(*) FROM messages WHERE session_id = sessions.id AND kind != 'tool'),
    (SELECT substr(body ->> 'content', 1, 200) FROM messages
        WHERE session_id = sessions.id AND kind = 'user' ORDER BY id DESC LIMIT 1),
    (SELECT substr(body ->> 'content', 1, 200) FROM messages
        WHERE session_id = sessions.id AND kind = 'assistant' AND body ->> 'content' != ''
        ORDER BY id DESC LIMIT 1)
    FROM sessions";

/// Clones share one connection, and take turns at it.
#[derive(Clone)]
pub struct Store {
    folder: PathBuf,
    connection: Arc<Mutex<Connection>>,
    _lock: Arc<Lock>,
}

/// With one program in the folder at a time, a child found running at the start must be dead.
/// The system frees the lock however we exit.
struct Lock(File);

/// Closing the file is not enough while a command that is just starting has a copy of it.
impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    pub id: SessionId,
    /// Empty until it is given one, or has a first message.
    pub title: String,
    pub created_at: String,
    pub updated_at: String,
    pub usage: Usage,
    /// Tool results are not counted.
    pub message_count: u32,
    /// The first 200 characters, as is the next.
    pub last_user_message: Option<String>,
    pub last_assistant_preview: Option<String>,
}

/// The errors that are the caller's mistake. Lesson 24 gives each its own HTTP status.
#[derive(Debug)]
#[non_exhaustive]
pub enum Refusal {
    BadId,
    LongTitle,
    NotFound(SessionId),
    Exists(SessionId),
}

impl Store {
    /// Opens `sessions.db` in `folder`, making both if need be.
    pub fn open(folder: &Path) -> Result<Store> {
        let place = folder.display();
        let lock = files::append(&folder.join("sessions.lock"));
        let lock = lock.map_err(|error| format!("cannot keep data in {place}: {error}"))?;
        let busy = format!("another miniagent is using {place}. Close it, or use another --data");
        lock.try_lock().map_err(|_| busy)?;
        let lock = Lock(lock);

        let path = folder.join("sessions.db");
        let refuse = |error| format!("{} was left as it is: {error}", path.display());
        let connection = Arc::new(Mutex::new(database::open(&path).map_err(refuse)?));
        let store = Store { folder: folder.canonicalize()?, connection, _lock: Arc::new(lock) };
        store.fail_interrupted()?;
        Ok(store)
    }

    /// With no `id`, it makes one up. An empty `title` is filled in from the first message.
    pub fn create(&self, id: Option<&SessionId>, title: &str) -> Result<Summary> {
        let id = self.insert_session(&self.connection(), id, title)?;
        self.summary(&id)
    }

    /// The last changed come first.
    pub fn list(&self) -> Result<Vec<Summary>> {
        let connection = self.connection();
        let mut query = connection.prepare(&format!("{SUMMARY} ORDER BY updated_at DESC, id"))?;
        query.query_and_then([], read_summary)?.collect()
    }

    pub fn summary(&self, id: &SessionId) -> Result<Summary> {
        let connection = self.connection();
        let mut query = connection.prepare_cached(&format!("{SUMMARY} WHERE id = ?"))?;
        let found = query.query_and_then([id.as_str()], read_summary)?.next();
        found.unwrap_or_else(|| Err(Refusal::NotFound(id.clone()).into()))
    }

    pub fn rename(&self, id: &SessionId, title: &str) -> Result<Summary> {
        let sql = "UPDATE sessions SET title = ?, updated_at = strftime('%Y-%m-%dT%H:%M:%fZ')
            WHERE id = ?";
        self.connection().execute(sql, [tidy(title)?.as_str(), id.as_str()])?;
        self.summary(id)
    }

    /// Forgets the messages, subagents and events. The files in the workspace are the user's work,
    /// and stay.
    pub fn delete(&self, id: &SessionId) -> Result<()> {
        match self.connection().execute("DELETE FROM sessions WHERE id = ?", [id.as_str()])? {
            0 => Err(Refusal::NotFound(id.clone()).into()),
            _ => Ok(()),
        }
    }

    /// The session's own folder, `workspaces/<id>`.
    pub fn workspace(&self, id: &SessionId) -> Result<Jail> {
        self.summary(id)?;
        Jail::new(&self.folder.join("workspaces").join(id.key()))
    }

    /// The data folder, as an absolute path.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn insert_session(
        &self,
        connection: &Connection,
        id: Option<&SessionId>,
        title: &str,
    ) -> Result<SessionId> {
        let random = "SELECT lower(hex(randomblob(6)))";
        let id = match id {
            Some(id) => id.clone(),
            None => {
                SessionId::new(&connection.query_row(random, [], |row| row.get::<_, String>(0))?)?
            }
        };
        let sql = "INSERT OR IGNORE INTO sessions (id, title) VALUES (?, ?)";
        match connection.execute(sql, params![id.as_str(), tidy(title)?])? {
            0 => Err(Refusal::Exists(id).into()),
            _ => Ok(id),
        }
    }

    /// A panic rolls its transaction back, so a poisoned lock still guards a good database.
    pub(crate) fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One line, with single spaces.
pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn tidy(title: &str) -> Result<String, Refusal> {
    let title = one_line(title);
    if title.chars().count() > MAX_TITLE { Err(Refusal::LongTitle) } else { Ok(title) }
}

fn read_summary(row: &Row) -> Result<Summary> {
    let tokens = |column| row.get(column).map(i64::unsigned_abs);
    Ok(Summary {
        id: SessionId::new(&row.get::<_, String>(0)?)?,
        title: row.get(1)?,
        created_at: row.get(2)?,
        updated_at: row.get(3)?,
        usage: Usage { prompt_tokens: tokens(4)?, completion_tokens: tokens(5)? },
        message_count: row.get(6)?,
        last_user_message: row.get(7)?,
        last_assistant_preview: row.get(8)?,
    })
}

impl std::error::Error for Refusal {}
impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Refusal::BadId => write!(out, "a session id is 1 to 64 ASCII letters, digits, - or _"),
            Refusal::LongTitle => write!(out, "a title may be {MAX_TITLE} characters at most"),
            Refusal::NotFound(id) => write!(out, "there is no session {id}. List them to see"),
            Refusal::Exists(id) => write!(out, "there is a session {id} already. Use another id"),
        }
    }
}
