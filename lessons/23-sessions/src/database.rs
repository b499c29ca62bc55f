//! Opening the database file, without ever changing one that we don't understand.

use miniagent::Result;
use rusqlite::{Connection, config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE};
use std::path::Path;

/// Both are written into the file by schema.sql.
const APPLICATION_ID: i64 = 1835100020;
const VERSION: i64 = 1;

pub fn open(path: &Path) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    // Even closing would fold a leftover log into the file, so that waits until it has passed.
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let is_new = inspect(&connection)?;
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;

    // A commit is now one append to a log. It survives a killed process. A power cut may lose the
    // last few, and never leaves half of one.
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")?;
    connection.execute_batch("PRAGMA foreign_keys = ON;")?;
    if is_new {
        let transaction = connection.transaction()?;
        transaction.execute_batch(include_str!("schema.sql"))?;
        transaction.commit()?;
    }
    Ok(connection)
}

/// Only reads. Says whether the database is still empty, or why we must leave it alone.
fn inspect(connection: &Connection) -> Result<bool> {
    let damaged = |why: String| format!("it is damaged ({why}). Restore a backup, or move it away");
    let number = |query: &str| {
        let number = connection.query_row(query, [], |row| row.get::<_, i64>(0));
        number.map_err(|error| damaged(error.to_string()))
    };
    let (owner, version) = (number("PRAGMA application_id")?, number("PRAGMA user_version")?);
    if (owner, version) == (0, 0) && number("SELECT count(*) FROM sqlite_schema")? == 0 {
        return Ok(true);
    }
    if owner != APPLICATION_ID {
        return Err("it belongs to another program. Choose another data folder".into());
    }
    if version > VERSION {
        let versions =
            format!("it has schema version {version}, and this miniagent knows {VERSION}");
        return Err(format!("{versions}. Use a newer miniagent").into());
    }
    match connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0)) {
        Ok(verdict) if verdict == "ok" => Ok(false),
        Ok(verdict) => Err(damaged(verdict.replace('\n', " ")).into()),
        Err(error) => Err(damaged(error.to_string()).into()),
    }
}
