//! Changes are made in memory first. The disk is touched only once every one of them has worked.

use crate::read::{MAX_FILE_BYTES, read_exactly};
use miniagent::{Jail, Result, executor::clip, files};
use similar::TextDiff;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, time::Duration};

/// Two agents that edit one file at once would each save over the other's change.
static WRITING: Mutex<()> = Mutex::new(());

/// Waits for the turn to write, which lasts until the result is dropped.
pub fn take_turn() -> MutexGuard<'static, ()> {
    WRITING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps an edit from making a file that these tools could never open again.
pub fn check_size(text: &str) -> Result<()> {
    if text.len() as u64 > MAX_FILE_BYTES {
        return Err(format!("the file would be too large: over {MAX_FILE_BYTES} bytes").into());
    }
    Ok(())
}

#[derive(Default)]
pub struct Draft {
    changes: Vec<Change>,
}

/// One file, before and after. `None` means that there is no such file.
struct Change {
    name: String,
    path: PathBuf,
    before: Option<String>,
    after: Option<String>,
    permissions: Option<fs::Permissions>,
    /// The folders that saving it will make, innermost first.
    new_folders: Vec<PathBuf>,
}

impl Draft {
    /// The file's text as the edits so far have left it, to be read or changed.
    pub fn file(&mut self, jail: &Jail, name: &str) -> Result<&mut Option<String>> {
        let path = real_path(&jail.resolve(name)?)?;
        if let Some(place) = self.changes.iter().position(|change| change.path == path) {
            return Ok(&mut self.changes[place].after);
        }
        let before = if path.exists() { Some(read_exactly(&path, name)?) } else { None };
        let permissions = path.metadata().ok().map(|about| about.permissions());
        let folders = path.ancestors().skip(1).take_while(|folder| !folder.exists());
        let new_folders = folders.map(PathBuf::from).collect();
        let (name, after) = (name.to_string(), before.clone());
        let change = Change { name, path, before, after, permissions, new_folders };
        Ok(&mut self.changes.push_mut(change).after)
    }

    /// The changes as a unified diff, as git shows them, in about `cap` bytes.
    pub fn diff(&self, cap: usize) -> String {
        let mut text = String::new();
        for Change { name, before, after, .. } in &self.changes {
            let old_name = if before.is_some() { name } else { "/dev/null" };
            let new_name = if after.is_some() { name } else { "/dev/null" };
            let before = before.as_deref().unwrap_or_default();
            let after = after.as_deref().unwrap_or_default();
            // Past the timeout the diff is still right, but may be longer than it need be.
            let diff =
                TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(before, after);
            text += &format!("--- {old_name}\n+++ {new_name}\n");
            text += &diff.unified_diff().context_radius(1).to_string();
        }
        let room = cap.saturating_sub(200);
        let advice = if text.len() > room { "\n[Use read_file to see the rest]" } else { "" };
        clip(text.replace("\r\n", "\n").replace('\r', "\n").trim_end(), room) + advice
    }

    /// Writes every file. If one fails, say on a full disk, those before it are put back.
    pub fn save(&self) -> Result<()> {
        for (place, change) in self.changes.iter().enumerate() {
            let Err(error) = change.write(&change.after) else { continue };
            let mut message = format!("cannot write {:?}: {error}", change.name);
            for done in self.changes[..=place].iter().rev() {
                if let Err(error) = done.undo() {
                    message += &format!(". {:?} could not be put back: {error}", done.name);
                }
            }
            return Err(message.into());
        }
        Ok(())
    }
}

impl Change {
    fn write(&self, text: &Option<String>) -> Result<()> {
        match text {
            Some(text) => files::replace(&self.path, text),
            None if self.path.is_file() => Ok(fs::remove_file(&self.path)?),
            None => Ok(()),
        }
    }

    fn undo(&self) -> Result<()> {
        if fs::read_to_string(&self.path).ok() != self.before {
            self.write(&self.before)?;
            if let Some(permissions) = &self.permissions {
                fs::set_permissions(&self.path, permissions.clone())?;
            }
        }
        for folder in &self.new_folders {
            let _ = fs::remove_dir(folder); // it stays while another new file is still in it
        }
        Ok(())
    }
}

/// With its links followed, so that two names for one file share one draft, even of a new file.
fn real_path(path: &Path) -> Result<PathBuf> {
    let existing = path.ancestors().find(|part| part.exists()).unwrap_or(path);
    let mut real = existing.canonicalize()?;
    real.extend(path.strip_prefix(existing)?);
    Ok(real)
}
