//! The files that come with a skill.

use lesson_common::walk::walk;
use miniagent::{Jail, Result, executor::clip, files::read_text};
use std::{fs, path::Path};

pub const MAX_FILE_BYTES: u64 = 1_000_000;
/// For the list of files in an error.
const MAX_LIST_BYTES: usize = 2_000;

#[derive(Clone, Debug)]
pub struct Folder {
    /// The path from the workspace.
    pub name: String,
    pub jail: Jail,
}

impl Folder {
    /// `file` is a path from this folder, or from the workspace.
    pub fn read(&self, file: &str) -> Result<String> {
        let file = file.strip_prefix(&format!("{}/", self.name)).unwrap_or(file);
        let path = self.jail.resolve(file)?;
        if path.is_file() {
            let text = read_text(&path, MAX_FILE_BYTES);
            return Ok(text.map_err(|error| format!("cannot read {file:?}: {error}"))?);
        }

        let files = walk(&self.jail, ".")?.into_iter().filter(|entry| !entry.is_dir);
        let names: Vec<String> = files.map(|file| file.name).collect();
        let files = clip(&names.join(", "), MAX_LIST_BYTES);
        let advice = "Leave out `file` for its instructions, or give one of its files";
        Err(format!("this skill has no file {file:?}. {advice}: {files}").into())
    }
}

/// Sorted, and without dot-files. Unlike `walk` it includes what git ignores, since
/// people keep their personal skills out of git.
pub fn names_in(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.push(entry?.file_name().display().to_string());
    }
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    Ok(names)
}
