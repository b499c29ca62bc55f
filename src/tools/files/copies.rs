//! Models make mistakes. So before a tool replaces or deletes a file, we keep a copy.

use crate::{Jail, Result, files};
use std::io::{self, Read, Write};
use std::{fs, path::Path, time::UNIX_EPOCH};

/// A folder in the workspace. Its name starts with a dot, so the jail keeps the model out.
pub const FOLDER: &str = ".miniagent-copies";

/// The oldest copies are removed beyond either of these.
const MOST_BYTES: u64 = 100_000_000;
const MOST_COPIES: usize = 1000;

/// Stores `old`, which is what `path` holds now. Returns a sentence that says where.
pub fn keep(jail: &Jail, path: &Path, mut old: impl Read) -> Result<String> {
    if path.metadata()?.len() > MOST_BYTES {
        return Err("it is over 100 MB, too large to keep a copy. Ask the user to do it".into());
    }

    // A downloaded project could make this name a link to any other folder.
    let folder = jail.root.join(FOLDER);
    if folder.is_symlink() {
        return Err(format!("{FOLDER} is a link, so no copy can be kept. Tell the user").into());
    }

    // With this file, git ignores the whole folder.
    if folder.join(".gitignore").symlink_metadata().is_err() {
        files::append(&folder.join(".gitignore"))?.write_all(b"*\n")?;
    }

    // The time makes the name unique, and sorts the copies by age. A name has 255 bytes at most.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(100))..];
    let copy = folder.join(format!("{}-{name}", UNIX_EPOCH.elapsed()?.as_micros()));

    // `files::append` makes the copy readable only by its owner.
    io::copy(&mut old, &mut files::append(&copy)?)?;

    remove_oldest(&folder)?;
    Ok(format!("The user has a copy of the old file in {}", jail.name_of(&copy)))
}

/// Keeps the folder within its limits. The newest copy always stays.
fn remove_oldest(folder: &Path) -> Result<()> {
    let mut copies: Vec<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    copies.retain(|copy| !copy.ends_with(".gitignore"));
    copies.sort();

    // Add up from the newest. Another agent may be removing the same copies, so errors pass.
    let mut bytes = 0;
    for (newer, copy) in copies.iter().rev().enumerate() {
        bytes += copy.metadata().map_or(0, |file| file.len());
        if newer > 0 && (bytes > MOST_BYTES || newer >= MOST_COPIES) {
            let _ = fs::remove_file(copy);
        }
    }
    Ok(())
}
