//! Putting back what the file tools changed. A record of the last task that changed a file is kept
//! in the data folder, so `undo` also works after a restart.

use lesson_common::lock;
use lesson_executor::Watcher;
use miniagent::{Jail, Result, ToolCall, files};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{collections::BTreeSet, fs};

/// In bytes. The file tools change nothing larger.
const LARGEST_FILE: u64 = 100_000_000;

#[derive(Serialize, Deserialize)]
enum Change {
    /// `before` and `after` name copies in our folder. With no such copy, there was no file.
    Written {
        path: PathBuf,
        before: PathBuf,
        after: PathBuf,
    },
    Moved {
        path: PathBuf,
        to: PathBuf,
    },
}

/// One for a session, shared with its subagents.
pub struct Undo {
    folder: PathBuf,
    /// The oldest first.
    changes: Vec<Change>,
    /// The next change belongs to a new task, and replaces the record.
    pub is_new_task: bool,
}

impl Undo {
    pub fn open(folder: PathBuf) -> Undo {
        let list = fs::read(folder.join("changes.json")).unwrap_or_default();
        let changes = serde_json::from_slice(&list).unwrap_or_default();
        Undo { folder, changes, is_new_task: false }
    }

    /// For the executor of an agent that works in `jail`. If a record cannot be written, the
    /// file tool has still kept its own copy, and its result says where.
    pub fn watcher(undo: Arc<Mutex<Undo>>, jail: Jail) -> Arc<Watcher> {
        let begun = Mutex::new(Vec::new());
        Arc::new(move |_, call, result| match result {
            None => *lock(&begun) = lock(&undo).begin(&jail, call).unwrap_or_default(),
            Some(result) => _ = lock(&undo).end(std::mem::take(&mut lock(&begun)), result.ok),
        })
    }

    /// Copies each file that the call is about to change.
    fn begin(&mut self, jail: &Jail, call: &ToolCall) -> Result<Vec<Change>> {
        let paths = lesson_workspace::changed_paths(jail, call);
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        if std::mem::take(&mut self.is_new_task) {
            self.changes.clear();
            let _ = fs::remove_dir_all(&self.folder);
        }
        self.save()?;

        if let ("rename_file", [path, to]) = (call.function.name.as_str(), paths.as_slice()) {
            return Ok(vec![Change::Moved { path: path.clone(), to: to.clone() }]);
        }
        let mut changes = Vec::new();
        for path in BTreeSet::from_iter(paths.iter().map(|path| files::real_path(path))) {
            let copies = tempfile::tempdir_in(&self.folder)?.keep();
            let (before, after) = (copies.join("before"), copies.join("after"));
            copy_if_there(&path, &before)?;
            changes.push(Change::Written { path, before, after });
        }
        Ok(changes)
    }

    fn end(&mut self, changes: Vec<Change>, succeeded: bool) -> Result<()> {
        for change in changes.into_iter().filter(|_| succeeded) {
            if let Change::Written { path, before, after } = &change {
                copy_if_there(path, after)?;
                if !before.exists() && !after.exists() {
                    continue; // a folder, which holds nothing to put back
                }
            }
            self.changes.push(change);
            self.save()?;
        }
        Ok(())
    }

    /// Takes back each change, the newest first. Returns a line about each file.
    pub fn take_back(&mut self, workspace: &Jail) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        while let Some(change) = self.changes.pop() {
            let (Change::Written { path, .. } | Change::Moved { path, .. }) = &change;
            let line = match change.take_back() {
                Ok(done) => format!("{}: {done}", workspace.name_of(path)),
                Err(why) => format!("{}: left as it is, because {why}", workspace.name_of(path)),
            };
            if !lines.contains(&line) {
                lines.push(line);
            }
            self.save()?;
        }
        Ok(lines)
    }

    fn save(&self) -> Result<()> {
        files::replace(&self.folder.join("changes.json"), &serde_json::to_string(&self.changes)?)
    }
}

impl Change {
    fn take_back(&self) -> Result<&'static str> {
        match self {
            Change::Written { path, after, .. } if fs::read(path).ok() != fs::read(after).ok() => {
                Err("it has changed since".into())
            }
            Change::Written { path, before, .. } if !before.exists() => {
                fs::remove_file(path)?;
                Ok("removed, as it was new")
            }
            Change::Written { path, before, .. } => {
                fs::create_dir_all(path.parent().unwrap_or(path))?;
                fs::copy(before, path)?;
                Ok("put back")
            }
            // Where letter case does not count, the old name may still lead to the moved file.
            Change::Moved { path, to } if path.exists() && files::real_path(path) != *to => {
                Err("another file has this name now".into())
            }
            Change::Moved { path, to } => {
                fs::create_dir_all(path.parent().unwrap_or(path))?;
                fs::rename(to, path)?;
                Ok("moved back")
            }
        }
    }
}

fn copy_if_there(path: &Path, copy: &Path) -> Result<()> {
    if path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_FILE) {
        fs::copy(path, copy)?;
    }
    Ok(())
}
