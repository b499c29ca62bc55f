//! The choices on the command line.

use crate::SessionId;
use miniagent::Result;
use std::collections::HashMap;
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
    pub(super) task: Option<String>,
    pub(super) session: Option<SessionId>,
    /// For when `--workspace` is not given. A stored session keeps its own folder.
    pub(super) default_workspace: Option<PathBuf>,
    /// Each flag that was given, and its value.
    flags: HashMap<String, String>,
}

impl Options {
    /// `flags` are those of [`FLAGS`], `-i` and `--yes`. `data` is for when `--data` is not given.
    pub fn new(
        flags: HashMap<String, String>,
        task: Option<String>,
        data: &Path,
    ) -> Result<Options> {
        let has = |flag: &str| flags.contains_key(flag);
        let jobs =
            [task.is_some(), has("--list"), has("--rename"), has("--delete"), has("--import")];
        if jobs.iter().filter(|is_given| **is_given).count() > 1 {
            return Err("give only one of a task, --list, --rename, --delete and --import".into());
        }
        if has("--continue") && has("--session") {
            return Err("give --continue or --session, not both".into());
        }

        let session = flags.get("--session").map(|id| SessionId::new(id)).transpose()?;
        let data = flags.get("--data").map_or(data, Path::new).to_path_buf();
        Ok(Options { data, task, session, default_workspace: None, flags })
    }

    pub(super) fn value(&self, flag: &str) -> Option<&str> {
        self.flags.get(flag).map(String::as_str)
    }

    pub(super) fn has(&self, flag: &str) -> bool {
        self.flags.contains_key(flag)
    }

    pub(super) fn is_chat(&self) -> bool {
        self.task.is_none() || self.has("-i")
    }
}
