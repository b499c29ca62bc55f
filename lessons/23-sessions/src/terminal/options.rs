//! The choices on the command line.

use crate::SessionId;
use miniagent::Result;
use std::path::{Path, PathBuf};

/// Each flag as `--help` shows it, and what it does.
pub const FLAGS: [(&str, &str); 8] = [
    ("--workspace DIR", "work in this folder; the session remembers it"),
    ("--continue", "continue the last session in this folder"),
    ("--session ID", "continue this session, or begin it"),
    ("--list", "list the sessions"),
    ("--rename TITLE", "give --session a new title"),
    ("--delete", "delete --session; its files stay"),
    ("--import FILE", "make a new session from a memory.json"),
    ("--data DIR", "keep the sessions and notes in this folder"),
];

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The folder of the database and the notes.
    pub data: PathBuf,
    pub(super) command: Command,
    pub(super) task: Option<String>,
    pub(super) stay: bool,
    pub(super) yes: bool,
    pub(super) session: Option<SessionId>,
    pub(super) continue_last: bool,
    pub(super) workspace: Option<PathBuf>,
    /// For when `--workspace` is not given. A stored session keeps its own folder.
    pub(super) default_workspace: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub(super) enum Command {
    Chat,
    List,
    Rename(SessionId, String),
    Delete(SessionId),
    Import(PathBuf),
}

impl Options {
    /// Reads [`FLAGS`], `-i` and `--yes` through `value`. `data` is for when `--data` is not given.
    pub fn from_flags<'a>(
        value: impl Fn(&str) -> Option<&'a str>,
        task: Option<String>,
        data: &Path,
    ) -> Result<Options> {
        let has = |flag: &str| value(flag).is_some();
        let jobs =
            [task.is_some(), has("--list"), has("--rename"), has("--delete"), has("--import")];
        if jobs.iter().filter(|is_given| **is_given).count() > 1 {
            return Err("give only one of a task, --list, --rename, --delete and --import".into());
        }
        if has("--continue") && has("--session") {
            return Err("give --continue or --session, not both".into());
        }

        let session = value("--session").map(SessionId::new).transpose()?;
        let chosen = || session.clone().ok_or("say which session, with --session ID");
        let command = if let Some(title) = value("--rename") {
            Command::Rename(chosen()?, title.to_string())
        } else if has("--delete") {
            Command::Delete(chosen()?)
        } else if let Some(path) = value("--import") {
            Command::Import(PathBuf::from(path))
        } else if has("--list") {
            Command::List
        } else {
            Command::Chat
        };

        Ok(Options {
            data: value("--data").map_or(data, Path::new).to_path_buf(),
            command,
            task,
            stay: has("-i"),
            yes: has("--yes"),
            session,
            continue_last: has("--continue"),
            workspace: value("--workspace").map(PathBuf::from),
            default_workspace: None,
        })
    }

    pub(super) fn is_chat(&self) -> bool {
        self.task.is_none() || self.stay
    }
}
