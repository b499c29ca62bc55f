//! The data folder, and the list of sessions in it.

use crate::claim::{Claim, Claims, Lock};
use crate::{Refusal, SessionId, database, id::MAX_TITLE};
use lesson_common::lock;
use miniagent::{Result, Usage, files};
use rusqlite::{Connection, Params, Row, params};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

const SUMMARY: &str = "SELECT id, title, created_at, updated_at, prompt_tokens, completion_tokens,
    (SELECT count(*) FROM messages WHERE session_id = sessions.id AND kind != 'tool'),
    (SELECT substr(body ->> 'content', 1, 200) FROM messages
        WHERE session_id = sessions.id AND kind = 'user' ORDER BY id DESC LIMIT 1),
    (SELECT substr(body ->> 'content', 1, 200) FROM messages
        WHERE session_id = sessions.id AND kind = 'assistant' AND body ->> 'content' != ''
        ORDER BY id DESC LIMIT 1),
    total_prompt_tokens, total_completion_tokens, workspace, total_is_estimated
    FROM sessions";

/// Clones share one connection, and take turns to use it.
#[derive(Clone)]
pub struct Store {
    folder: PathBuf,
    connection: Arc<Mutex<Connection>>,
    claims: Claims,
    /// The folder in which new sessions work. `None` gives each one a folder of its own.
    pub new_workspace: Option<String>,
    _lock: Arc<Lock>,
}

#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Summary {
    #[serde(rename = "session_id")]
    pub id: SessionId,
    /// Empty until it is given one, or has a first message.
    pub title: String,
    pub created_at: String,
    pub updated_at: String,
    /// The tokens of the agent's own steps.
    pub usage: Usage,
    /// The tokens of every model call, with plans, summaries, subagents and stopped replies.
    pub total_usage: Usage,
    /// Whether that includes a call for which the server reported no tokens.
    #[serde(skip)]
    pub total_is_estimated: bool,
    /// The folder that the user chose. `None` if the session has one of its own.
    pub workspace: Option<PathBuf>,
    /// Tool results are not counted.
    pub message_count: u32,
    /// The first 200 characters, as is the next.
    pub last_user_message: Option<String>,
    pub last_assistant_preview: Option<String>,
}

impl Store {
    /// Opens `sessions.db` in `folder`, and makes both if they are missing. Other programs may
    /// have the same folder open.
    pub fn open(folder: &Path) -> Result<Store> {
        // Two programs that start together must not both create or upgrade the database.
        let refuse = |error| format!("cannot keep data in {}: {error}", folder.display());
        let opening = Lock(files::append(&folder.join("opening.lock")).map_err(refuse)?);
        opening.0.lock()?;

        // Every program that has the database open shares this lock.
        let users = Lock(files::append(&folder.join("sessions.lock"))?);
        let is_alone = users.0.try_lock().is_ok();
        let _ = users.0.unlock(); // if this really fails, so does taking the shared lock below
        let path = folder.join("sessions.db");
        let refuse = |error| format!("{} was left as it is: {error}", path.display());
        let connection = database::open(&path, is_alone).map_err(refuse)?;
        users.0.try_lock_shared()?;
        #[cfg(unix)]
        make_private(folder)?;

        let store = Store {
            folder: folder.canonicalize()?,
            connection: Arc::new(Mutex::new(connection)),
            claims: Claims::default(),
            new_workspace: None,
            _lock: Arc::new(users),
        };
        store.recover_all()?;
        Ok(store)
    }

    /// Keeps other programs away from the session. It fails with [`Refusal::InUse`] if one has it.
    /// If none has, whatever is stored as under way was cut off by a crash.
    pub fn claim(&self, id: &SessionId) -> Result<Claim> {
        self.claims.add(&self.folder.join("locks"), id, || self.recover(id))
    }

    fn recover_all(&self) -> Result<()> {
        let sql = "SELECT id FROM sessions WHERE run_is_open OR unfinished IS NOT NULL
            UNION SELECT session_id FROM subagents WHERE finished_at IS NULL";
        for id in self.query(sql, [], |row| Ok(SessionId::new(row.get_ref(0)?.as_str()?)?))? {
            match self.claim(&id) {
                Err(error) if !error.is::<Refusal>() => return Err(error),
                _ => {}
            }
        }
        Ok(())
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
        let _ = std::fs::remove_dir_all(self.folder.join("undo").join(id.key()));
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
        let random = SessionId::new(&format!("{:012x}", fastrand::u64(..1 << 48)))?;
        let id = id.cloned().unwrap_or(random);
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

    /// All that `work` writes is stored, or none of it.
    pub(crate) fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut connection = self.connection();
        let transaction = connection.transaction()?;
        let result = work(&transaction)?;
        transaction.commit()?;
        Ok(result)
    }

    pub(crate) fn connection(&self) -> MutexGuard<'_, Connection> {
        lock(&self.connection)
    }
}

/// A data folder that we make is private already, but the user may have given one that exists.
#[cfg(unix)]
fn make_private(folder: &Path) -> Result<()> {
    use std::{fs, os::unix::fs::PermissionsExt};
    fs::create_dir_all(folder.join("workspaces"))?;
    for name in ["sessions.db", "sessions.db-wal", "sessions.db-shm", "notes.md", "workspaces"] {
        let path = folder.join(name);
        let Ok(about) = path.metadata() else { continue };
        fs::set_permissions(path, fs::Permissions::from_mode(about.permissions().mode() & 0o700))?;
    }
    Ok(())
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
        total_is_estimated: row.get(12)?,
        workspace: row.get::<_, Option<String>>(11)?.map(PathBuf::from),
        message_count: row.get(6)?,
        last_user_message: row.get(7)?,
        last_assistant_preview: row.get(8)?,
    })
}
