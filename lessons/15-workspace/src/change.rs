//! One file's part of a draft: its diff, how it is saved, and how that is undone.

use crate::text::read_bytes;
use miniagent::{Result, files};
use similar::TextDiff;
use std::{fs, path::PathBuf, time::Duration};

/// One file, before and after. `None` means that there is no such file.
pub struct Change {
    pub name: String,
    /// With its links followed, so that two names for one file share one change.
    pub path: PathBuf,
    before: Option<Vec<u8>>,
    pub after: Option<String>,
    permissions: Option<fs::Permissions>,
    /// The folders that saving the file will make, innermost first.
    new_folders: Vec<PathBuf>,
}

impl Change {
    /// Refuses now what saving would refuse later, so that a preview can tell.
    pub fn new(name: String, path: PathBuf, after: Option<String>) -> Result<Change> {
        let mut change =
            Change { name, path, before: None, after, permissions: None, new_folders: Vec::new() };
        let name = &change.name;

        for folder in change.path.ancestors().skip(1) {
            if folder.is_file() {
                return Err(format!("{name:?} uses a file as a folder. Use another path").into());
            }
            if !folder.exists() {
                change.new_folders.push(folder.to_path_buf());
            }
        }

        if change.path.exists() {
            change.before = Some(read_bytes(&change.path, name)?);
            change.permissions = Some(change.path.metadata()?.permissions());
            let can_write = fs::File::options().append(true).open(&change.path).is_ok();
            if change.after.is_some() && !can_write {
                return Err(format!("{name:?} is read-only. Tell the user").into());
            }
        }
        Ok(change)
    }

    pub fn diff(&self, context: usize) -> String {
        // A line break in a name must not look like a line of the diff.
        let name = self.name.replace(['\n', '\r'], "?");
        let old_name = if self.before.is_some() { &name } else { "/dev/null" };
        let new_name = if self.after.is_some() { &name } else { "/dev/null" };

        let before = self.before.as_deref().unwrap_or_default();
        let before = str::from_utf8(before).unwrap_or("(all of a file that is not UTF-8 text)\n");
        let after = self.after.as_deref().unwrap_or_default();

        // Past the timeout the diff is still right, but may be longer than necessary.
        let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(before, after);
        format!("--- {old_name}\n+++ {new_name}\n{}", diff.unified_diff().context_radius(context))
    }

    pub fn save(&self) -> Result<()> {
        match &self.after {
            Some(text) => files::replace(&self.path, text),
            None if self.path.is_file() => Ok(fs::remove_file(&self.path)?),
            None => Ok(()),
        }
    }

    pub fn undo(&self) -> Result<()> {
        if fs::read(&self.path).ok() != self.before {
            match &self.before {
                Some(bytes) => match str::from_utf8(bytes) {
                    Ok(text) => files::replace(&self.path, text)?,
                    Err(_) => fs::write(&self.path, bytes)?,
                },
                None => fs::remove_file(&self.path)?,
            }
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
