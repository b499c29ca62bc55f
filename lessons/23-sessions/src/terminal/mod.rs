//! The full agent as a program for the terminal. `cargo lesson 23 --live` runs it, and so does the
//! project that `cargo lesson new DIR --full` writes.

mod chat;
mod installed;
mod options;
mod shared;
mod steps;

pub use installed::user_settings;
pub use options::{FLAGS, Options};

use crate::{Parts, SessionId, Store};
use miniagent::{Result, console::print_answer};
use std::path::Path;

/// Does what the options say, and returns the exit status. An `Err` is a bad option or setting.
pub fn run(parts: &Parts, options: &Options) -> Result<u8> {
    let mut store = Store::open(&options.data)?;
    // Where a new session works, and where `--continue` looks.
    let folder = options.value("--workspace").or(parts.config.get("FILE_BASE_DIR"));
    if let Some(folder) = folder.map(Path::new).or(options.default_workspace.as_deref()) {
        store = store.with_workspace(folder)?;
    }

    let chosen = options.session.as_ref().ok_or("say which session, with --session ID");
    if let Some(title) = options.value("--rename") {
        store.rename(chosen?, title)?;
    } else if options.has("--delete") {
        store.delete(chosen?)?;
    } else if let Some(path) = options.value("--import") {
        store.import(Path::new(path), options.session.as_ref())?;
    } else if !options.has("--list") {
        return chat::run(parts, &store, options, choose_session(&store, options)?);
    }
    list(&store)
}

/// Prints a line for each session, the last changed first.
pub fn list(store: &Store) -> Result<u8> {
    let mut lines = Vec::new();
    for session in store.list()? {
        let id = session.id.as_str();
        let mut line = format!("{id:<14}{:>4} messages  {}", session.message_count, session.title);
        if let Some(folder) = session.workspace {
            line += &format!("  ({})", folder.display());
        }
        lines.push(line);
    }

    if lines.is_empty() {
        lines.push("There are no sessions.".to_string());
    }
    Ok(print_answer(&lines.join("\n")))
}

/// The stored session that the options ask for, or else a new one.
fn choose_session(store: &Store, options: &Options) -> Result<SessionId> {
    let id = match &options.session {
        None if options.has("--continue") => last_session(store)?,
        Some(id) if store.summary(id).is_ok() => store.summary(id)?.id,
        new => return Ok(store.create(new.as_ref(), "")?.id),
    };
    if let Some(folder) = options.value("--workspace") {
        store.set_workspace(&id, Path::new(folder))?;
    }
    Ok(id)
}

fn last_session(store: &Store) -> Result<SessionId> {
    let folder = store.new_workspace.as_deref().map(Path::new);
    for session in store.list()? {
        let is_here = folder.is_none() || session.workspace.as_deref() == folder;
        if is_here && session.message_count > 0 {
            return Ok(session.id);
        }
    }
    Err("there is no session to continue in this folder. Leave out --continue to begin".into())
}
