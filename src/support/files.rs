//! Reading and writing text files without hanging, and without damaging one.

use crate::Result;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

/// In bytes. A saved conversation of this size has about a million messages.
pub const LARGEST_FILE: u64 = 1_000_000_000;
const NOT_A_FILE: &str = "it is a folder, pipe or device, not a file";
const NOT_UTF8: &str = "it is not UTF-8 text. Open it in an editor, and save it as UTF-8";

/// Looks before it reads: a pipe would never end, and a huge file would fill memory.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let file = fs::metadata(path)?;
    if !file.is_file() {
        return Err(NOT_A_FILE.into());
    }
    if file.len() > limit {
        return Err(format!("it is too large: over {limit} bytes").into());
    }

    // Windows editors start a file with an invisible byte order mark.
    let text = String::from_utf8(fs::read(path)?).or(Err(NOT_UTF8))?;
    Ok(text.trim_start_matches('\u{feff}').to_string())
}

/// Opens a file to add to its end. Makes the file and its folders if they are missing.
pub fn append(path: &Path) -> Result<File> {
    if path.exists() && !path.is_file() {
        return Err(NOT_A_FILE.into());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(File::options().create(true).append(true).open(path)?)
}

/// Adds text to a UTF-8 file, with the line ends that the file already has.
pub fn append_text(path: &Path, text: &str) -> Result<()> {
    let mut file = append(path)?;
    let old = read_text(path, LARGEST_FILE)?;

    // English in UTF-16 passes for UTF-8, with a zero after each letter.
    if old.contains('\0') {
        return Err(NOT_UTF8.into());
    }
    let mut text = text.to_string();
    if old.contains("\r\n") {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    Ok(file.write_all(text.as_bytes())?)
}

/// Writes a draft and renames it, so a killed process leaves the old text or the new.
/// To survive a power cut as well, it would call `sync_all` before the rename.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    // Follow a link, so that it stays a link.
    let path = path.canonicalize().unwrap_or(path.to_path_buf());
    let name = path.file_name().unwrap_or_default().display();
    let draft = path.with_file_name(format!(".{name}.draft"));

    // Leave no draft behind: not one from a killed run, and not ours on a full disk.
    let _ = fs::remove_file(&draft);
    let result = replace_through(&draft, &path, text);
    if result.is_err() {
        let _ = fs::remove_file(&draft);
    }
    result
}

fn replace_through(draft: &Path, path: &Path, text: &str) -> Result<()> {
    let mut file = append(draft)?;
    if path.exists() {
        // Opening the old file fails if it is read-only. A rename would not notice.
        let old = append(path)?;
        file.set_permissions(old.metadata()?.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    Ok(fs::rename(draft, path)?)
}

/// Renames, or moves into a folder. The system would replace a file with no warning.
pub(crate) fn rename(path: &Path, destination: &Path) -> Result<()> {
    path.symlink_metadata()?;
    let mut destination = destination.to_path_buf();
    if destination.is_dir() && path.is_file() {
        destination.push(path.file_name().unwrap_or_default());
    }

    if destination.symlink_metadata().is_ok() {
        return Err("the destination already exists. Use another name, or ask the user".into());
    }
    fs::create_dir_all(destination.parent().unwrap_or(&destination))?;
    Ok(fs::rename(path, destination)?)
}

/// Keeps other programs away from `path` until the returned file is dropped.
/// The system frees the lock however we exit.
pub(crate) fn create_and_lock(path: &Path) -> Result<File> {
    append(path)?;

    // Saving replaces the file, so the lock needs a file of its own.
    let lock = append(&path.canonicalize()?.with_added_extension("lock"))?;
    lock.try_lock().or(Err("another miniagent is using it"))?;
    Ok(lock)
}

/// A folder's names, sorted, without dot-files. A folder's name ends in a slash.
pub(crate) fn visible_names(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        let slash = if entry.file_type()?.is_dir() { "/" } else { "" };
        names.push(format!("{}{slash}", entry.file_name().display()));
    }
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    Ok(names)
}
