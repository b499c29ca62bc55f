//! The data folder, and the list of sessions in it.

use crate::claim::{Claims, Lock};
use crate::{SessionId, database};
use lesson_common::lock;
use miniagent::{Result, Usage, files};
use rusqlite::{Connection, Params, Row, params};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

const MAX_TITLE: usize = 200;

const SUMMARY: &str = "SELECT id, title, created_at, updated_at, prompt_tokens, completion_tokens,
    (SELECT count(*) FROM messages WHERE session_id = sessions.id AND kind != 'tool'),
    (SELECT substr(body ->> 'content', 1, 200) FROM messages
        WHERE session_id = sessions.id AND kind = 'user' ORDER BY id DESC LIMIT 1),
    (SELECT substr(body ->> 'content', 1, 200) FROM messages
        WHERE session_id = sessions.id AND kind = 'assistant' AND body ->> 'content' != ''
        ORDER BY id DESC LIMIT 1),
    total_prompt_tokens, total_completion_tokens, workspace
    FROM sessions";

/// Clones share one connection, and take turns to use it.
#[derive(Clone)]
pub struct Store {
    folder: PathBuf,
    connection: Arc<Mutex<Connection>>,
    pub(crate) claims: Claims,
    /// The folder in which new sessions work. `None` gives each one a folder of its own.
    pub(crate) new_workspace: Option<String>,
    _lock: Arc<Lock>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    pub id: SessionId,
    /// Empty until it is given one, or has a first message.
    pub title: String,
    pub created_at: String,
    pub updated_at: String,
    /// The tokens of the agent's own steps.
    pub usage: Usage,
    /// The tokens of every model call, with plans, summaries and subagents. A call for which the
    /// server reports none is estimated.
    pub total_usage: Usage,
    /// The folder that the user chose. `None` if the session has one of its own.
    pub workspace: Option<PathBuf>,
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
    /// Another program is working on this session.
    InUse(SessionId),
}

impl Store {
    /// Opens `sessions.db` in `folder`, and makes both if they are missing. Other programs may
    /// have the same folder open.
    pub fn open(folder: &Path) -> Result<Store> {
        let folder_lock = share_folder(folder)?;

        // Two programs that start together must not both create or upgrade the database.
        let opening = Lock(files::append(&folder.join("opening.lock"))?);
        opening.0.lock()?;
        let path = folder.join("sessions.db");
        let refuse = |error| format!("{} was left as it is: {error}", path.display());
        let store = Store {
            folder: folder.canonicalize()?,
            connection: Arc::new(Mutex::new(database::open(&path).map_err(refuse)?)),
            claims: Claims::default(),
            new_workspace: None,
            _lock: Arc::new(folder_lock),
        };

        // Claiming a session marks its dead children as failed. If another program has the
        // session, the claim is refused, and those children really are running.
        for id in store.sessions_with_running_children()? {
            if let Err(error) = store.claim(&id)
                && !error.is::<Refusal>()
            {
                return Err(error);
            }
        }
        Ok(store)
    }

    /// With no `id`, it makes a random one. An empty `title` is filled in from the first message.
    pub fn create(&self, id: Option<&SessionId>, title: &str) -> Result<Summary> {
        let id = self.insert_session(&self.connection(), id, title)?;
        self.summary(&id)
    }

    /// The last changed come first.
    pub fn list(&self) -> Result<Vec<Summary>> {
        self.query(&format!("{SUMMARY} ORDER BY updated_at DESC, id"), [], read_summary)
    }

    pub fn summary(&self, id: &SessionId) -> Result<Summary> {
        let mut found =
            self.query(&format!("{SUMMARY} WHERE id = ?"), [id.as_str()], read_summary)?;
        Ok(found.pop().ok_or_else(|| Refusal::NotFound(id.clone()))?)
    }

    pub fn rename(&self, id: &SessionId, title: &str) -> Result<Summary> {
        let sql = "UPDATE sessions SET title = ?, updated_at = strftime('%Y-%m-%dT%H:%M:%fZ')
            WHERE id = ?";
        self.connection().execute(sql, [tidy(title)?.as_str(), id.as_str()])?;
        self.summary(id)
    }

    /// Forgets all that the database has about the session. The files in its workspace are the
    /// user's work, and stay.
    pub fn delete(&self, id: &SessionId) -> Result<()> {
        self.summary(id)?;
        let _claim = self.claim(id)?;
        self.connection().execute("DELETE FROM sessions WHERE id = ?", [id.as_str()])?;
        Ok(())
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
        let sql = "INSERT OR IGNORE INTO sessions (id, title, workspace) VALUES (?, ?, ?)";
        match connection.execute(sql, params![id.as_str(), tidy(title)?, self.new_workspace])? {
            0 => Err(Refusal::Exists(id).into()),
            _ => Ok(id),
        }
    }

    /// Runs a query, and gives each row to `read`.
    pub(crate) fn query<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.connection().prepare_cached(sql)?.query_and_then(values, read)?.collect()
    }

    pub(crate) fn connection(&self) -> MutexGuard<'_, Connection> {
        lock(&self.connection)
    }
}

/// A program that knows only version 1 locks this file for itself alone. So while we share the
/// lock, no such program is using the database that we upgrade.
fn share_folder(folder: &Path) -> Result<Lock> {
    let place = folder.display();
    let file = files::append(&folder.join("sessions.lock"));
    let file = file.map_err(|error| format!("cannot keep data in {place}: {error}"))?;
    if file.try_lock_shared().is_err() {
        let advice = "Close it, or use another --data";
        return Err(format!("an older miniagent is using {place}. {advice}").into());
    }
    Ok(Lock(file))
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
        total_usage: Usage { prompt_tokens: tokens(9)?, completion_tokens: tokens(10)? },
        workspace: row.get::<_, Option<String>>(11)?.map(PathBuf::from),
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
            Refusal::InUse(id) => {
                write!(out, "session {id} is open in another program. Close it there first")
            }
        }
    }
}
