//! Opening the database file, and upgrading an old one. A file that we don't understand is never
//! changed.

use miniagent::Result;
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, TransactionBehavior};
use std::path::Path;

/// schema.sql writes this into the file.
const APPLICATION_ID: i64 = 1835100020;

/// Each script takes the database one version further. An empty database has version 0.
const UPGRADES: [&str; 3] = [
    include_str!("schema.sql"),
    include_str!("upgrade-to-2.sql"),
    include_str!("upgrade-to-3.sql"),
];

/// An upgrade would break a program that has the file open, so that needs `is_alone`.
pub fn open(path: &Path, is_alone: bool) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    // Even closing would move a leftover log into the file, so that is off during the check.
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let version = inspect(&connection)?;
    if version < UPGRADES.len() && !is_alone {
        return Err("an older miniagent is using it. Close that, or use another --data".into());
    }
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;

    // A commit is now one append to a log. It survives a killed process. A power cut may lose the
    // last few commits, and never leaves half of one.
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")?;
    connection.execute_batch("PRAGMA foreign_keys = ON;")?;
    // Another program may be writing. A transaction of this kind waits for its turn at the start,
    // where the default kind could fail halfway.
    connection.set_transaction_behavior(TransactionBehavior::Immediate);

    if version < UPGRADES.len() {
        let transaction = connection.transaction()?;
        for script in &UPGRADES[version..] {
            transaction.execute_batch(script)?;
        }
        transaction.commit()?;
    }
    Ok(connection)
}

/// Only reads. Returns the database's version, or says why we must leave it alone.
fn inspect(connection: &Connection) -> Result<usize> {
    let owner = read_number(connection, "PRAGMA application_id")?;
    let version = read_number(connection, "PRAGMA user_version")?;
    let tables = read_number(connection, "SELECT count(*) FROM sqlite_schema")?;
    if owner == 0 && version == 0 && tables == 0 {
        return Ok(0);
    }
    if owner != APPLICATION_ID {
        return Err("it belongs to another program. Choose another data folder".into());
    }

    let newest = UPGRADES.len();
    let version = usize::try_from(version).map_err(damaged)?;
    if version > newest {
        let problem = format!("it has schema version {version}, and this miniagent knows {newest}");
        return Err(format!("{problem}. Use a newer miniagent").into());
    }

    let verdict = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0));
    let verdict: String = verdict.map_err(damaged)?;
    if verdict != "ok" {
        return Err(damaged(verdict.replace('\n', " ")).into());
    }
    Ok(version)
}

fn read_number(connection: &Connection, query: &str) -> Result<i64> {
    Ok(connection.query_row(query, [], |row| row.get(0)).map_err(damaged)?)
}

fn damaged(why: impl std::fmt::Display) -> String {
    format!("it is damaged ({why}). Restore a backup, or move it away")
}
