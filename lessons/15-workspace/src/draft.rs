//! Changes are made in memory first. The disk changes only after all of them have worked.

use crate::change::Change;
use crate::paths::resolve;
use crate::text::{check_size, read_text};
use lesson_common::walk::name_of;
use miniagent::{Jail, Result, executor::clip};
use std::fs;
use std::sync::{Mutex, MutexGuard};

/// Two agents that edit one file at once would each save over the other's change.
static WRITING: Mutex<()> = Mutex::new(());

/// Waits for the turn to write, which lasts until the result is dropped.
pub fn take_turn() -> MutexGuard<'static, ()> {
    lesson_common::lock(&WRITING)
}

pub struct Draft {
    jail: Jail,
    pub changes: Vec<Change>,
}

impl Draft {
    pub fn new(jail: &Jail) -> Draft {
        Draft { jail: jail.clone(), changes: Vec::new() }
    }

    /// Whether the file is there, after the changes so far.
    pub fn has(&self, name: &str) -> Result<bool> {
        let path = resolve(&self.jail, name)?;
        match self.changes.iter().find(|change| change.path == path) {
            Some(change) => Ok(change.after.is_some()),
            None => Ok(path.exists()),
        }
    }

    /// The file's text after the changes so far, with its byte order mark and line endings.
    pub fn read(&self, name: &str) -> Result<String> {
        let path = resolve(&self.jail, name)?;
        if let Some(change) = self.changes.iter().find(|change| change.path == path) {
            return Ok(change
                .after
                .clone()
                .ok_or(format!("there is no file {name:?} any more"))?);
        }

        read_text(&path, name)?; // refuses what is not text, and says why
        let advice = "which cannot be edited. Ask the user to save it as UTF-8";
        Ok(fs::read_to_string(path).map_err(|_| format!("{name:?} is UTF-16, {advice}"))?)
    }

    pub fn write(&mut self, name: &str, text: String) -> Result<()> {
        check_size(text.len() as u64)?;
        self.set(name, Some(text))
    }

    pub fn delete(&mut self, name: &str) -> Result<()> {
        self.set(name, None)
    }

    fn set(&mut self, name: &str, after: Option<String>) -> Result<()> {
        let path = resolve(&self.jail, name)?;
        match self.changes.iter_mut().find(|change| change.path == path) {
            Some(change) => change.after = after,
            None => self.changes.push(Change::new(name_of(&self.jail, &path), path, after)?),
        }
        Ok(())
    }

    /// The changes as a unified diff, with `context` unchanged lines around each.
    pub fn diff(&self, context: usize) -> String {
        let mut text = String::new();
        for change in &self.changes {
            text += &change.diff(context);
        }
        text.replace("\r\n", "\n").replace('\r', "\n")
    }

    /// The diff for the model, in about `cap` bytes.
    pub fn short_diff(&self, cap: usize) -> String {
        let diff = self.diff(1);
        let room = cap.saturating_sub(200);
        let advice = if diff.len() > room { "\n[Use read_file to see the rest]" } else { "" };
        clip(diff.trim_end(), room) + advice
    }

    /// Writes every file. If one fails, perhaps on a full disk, those before it are put back.
    pub fn save(&self) -> Result<()> {
        for (index, change) in self.changes.iter().enumerate() {
            let Err(error) = change.save() else { continue };

            let mut message = format!("cannot write {:?}: {error}", change.name);
            for done in self.changes[..=index].iter().rev() {
                if let Err(error) = done.undo() {
                    message += &format!(". {:?} could not be put back: {error}", done.name);
                }
            }
            return Err(format!("{message}. Tell the user").into());
        }
        Ok(())
    }
}
