//! Changes are made in memory first. The disk changes only after all of them have worked.

use crate::diff;
use miniagent::tools::files::{change, read};
use miniagent::{Jail, Result, files};
use std::fs::{self, File, Permissions};
use std::path::PathBuf;

pub struct Draft<'a> {
    jail: &'a Jail,
    changes: Vec<Change>,
}

/// One file, before and after. `None` means that there is no such file.
pub struct Change {
    /// With its links followed, so that two names for one file share one change.
    path: PathBuf,
    before: Option<String>,
    pub after: Option<String>,
    permissions: Option<Permissions>,
    /// The folders that saving the file will make, innermost first.
    new_folders: Vec<PathBuf>,
}

impl Draft<'_> {
    pub fn new(jail: &Jail) -> Draft<'_> {
        Draft { jail, changes: Vec::new() }
    }

    /// The file after the changes so far. To change it further, set its `after`.
    pub fn open(&mut self, name: &str) -> Result<&mut Change> {
        let path = files::real_path(&self.jail.resolve(name)?);
        let known = self.changes.iter().position(|change| change.path == path);
        let place = known.unwrap_or(self.changes.len());
        if known.is_none() {
            self.changes.push(Change::new(path).map_err(|error| format!("{name}: {error}"))?);
        }
        Ok(&mut self.changes[place])
    }

    pub fn diff(&self, context: usize) -> String {
        let mut text = String::new();
        for Change { path, before, after, .. } in &self.changes {
            let name = self.jail.name_of(path);
            text += &diff::unified(&name, before.as_deref(), after.as_deref(), context);
        }
        text
    }

    /// Saves every file, and says what it did. If one fails, those before it are put back.
    pub fn save(&self) -> Result<String> {
        let mut report = String::new();
        for (index, change) in self.changes.iter().enumerate() {
            let name = self.jail.name_of(&change.path);
            match change.save(self.jail) {
                Ok(done) => report += &format!("{name}: {done}\n"),
                Err(error) => {
                    let outcome =
                        match self.changes[..index].iter().rev().try_for_each(Change::undo) {
                            Ok(()) => "No other file was changed".to_string(),
                            Err(error) => {
                                format!("Not all of this was undone ({error}):\n{report}")
                            }
                        };
                    return Err(format!("cannot write {name:?}: {error}. {outcome}").into());
                }
            }
        }
        Ok(report)
    }
}

impl Change {
    /// Refuses now what saving would refuse later, so that a preview can tell.
    fn new(path: PathBuf) -> Result<Change> {
        read::check_is_text(&path)?;
        if path.ancestors().skip(1).any(|folder| folder.is_file()) {
            return Err("it uses a file as a folder. Use another path".into());
        }

        let mut before = None;
        if path.exists() {
            files::check_is_file(&path)?;
            let file = File::options().read(true).write(true).open(&path)?;
            file.lock_shared()?; // another agent may be halfway through writing it
            before = Some(files::text_from(&file, read::LARGEST_FILE)?);
        }
        let permissions = path.metadata().ok().map(|file| file.permissions());
        let new_folders = path.ancestors().skip(1).filter(|folder| !folder.exists());
        let new_folders = new_folders.map(PathBuf::from).collect();
        Ok(Change { path, after: before.clone(), before, permissions, new_folders })
    }

    /// The core's functions keep a copy of whatever they replace or delete.
    fn save(&self, jail: &Jail) -> Result<String> {
        match (&self.before, &self.after) {
            (None, None) => Ok("nothing changed".to_string()),
            (None, Some(text)) => change::create(&self.path, text),
            (Some(_), None) => change::delete(jail, &self.path),
            (Some(before), Some(after)) => change::update(jail, &self.path, |now| {
                if now != before {
                    return Err("it has just changed. Try again".into());
                }
                Ok(after.clone())
            }),
        }
    }

    fn undo(&self) -> Result<()> {
        if let (Some(text), Some(permissions)) = (&self.before, &self.permissions) {
            fs::write(&self.path, text)?;
            fs::set_permissions(&self.path, permissions.clone())?;
        } else if self.after.is_some() {
            fs::remove_file(&self.path)?;
        }
        for folder in &self.new_folders {
            let _ = fs::remove_dir(folder); // it stays while another new file is still in it
        }
        Ok(())
    }
}
