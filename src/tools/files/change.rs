//! Changing the disk. Each function says what it did, and none of them loses a file.

use super::copies::keep;
use super::read::{LARGEST_FILE, check_is_text, names};
use crate::{Jail, Result, files};
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

/// Makes a new file, and its folders. `create_new` fails if the file has appeared meanwhile.
pub fn create(path: &Path, text: &str) -> Result<String> {
    check_is_text(path)?;
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create_new(path)?.write_all(text.as_bytes())?;
    Ok(format!("created, with {}", lines(text.lines().count())))
}

/// Changes a text file. `edit` gets its old text, and returns the new.
/// We write into the file itself, so it keeps its links, its owner and its permissions.
pub fn update(jail: &Jail, path: &Path, edit: impl Fn(&str) -> Result<String>) -> Result<String> {
    check_is_text(path)?;
    files::check_is_file(path)?;

    // Another agent waits here until we are done, and then reads our change.
    let mut file = File::options().read(true).write(true).open(path)?;
    file.lock()?;
    let old = files::text_from(&file, LARGEST_FILE)?;

    // If `edit` refuses, nothing has been written yet.
    let new = edit(&old)?;
    if new == old {
        return Ok("nothing changed, because the file already has exactly this text".to_string());
    }

    // If the writing fails halfway, the copy still has the old text.
    let kept = keep(jail, path, old.as_bytes())?;
    file.rewind()?;
    file.write_all(new.as_bytes()).map_err(|error| format!("{error}. {kept}"))?;

    // The old text may have been longer, so we cut off what is left of it.
    file.set_len(new.len() as u64)?;
    Ok(format!("{}. {kept}", describe(&old, &new)))
}

/// Counts the lines that differ, so that the user and the model notice a large loss.
fn describe(old: &str, new: &str) -> String {
    let (before, after) = (old.lines().count(), new.lines().count());

    // Lines at the start and at the end that are equal in both texts did not change.
    // `zip` walks through two lists together, as in Python.
    let same_start = old.lines().zip(new.lines()).take_while(|(a, b)| a == b).count();
    let same_end = old.lines().rev().zip(new.lines().rev()).take_while(|(a, b)| a == b).count();

    // In a text of equal lines, the two counts can overlap.
    let same = (same_start + same_end).min(before).min(after);

    match before - same {
        0 => format!("added {}, to make {after}", lines(after - same)),
        removed if after == same => format!("removed {}, to leave {after}", lines(removed)),
        replaced => format!("replaced {} with {}", lines(replaced), after - same),
    }
}

fn lines(count: usize) -> String {
    if count == 1 { "1 line".to_string() } else { format!("{count} lines") }
}

/// Renames a file or a folder, or moves it into a folder.
pub fn rename(jail: &Jail, path: &Path, destination: &str) -> Result<String> {
    let target = target_of_move(jail, path, destination)?;
    fs::create_dir_all(target.parent().unwrap_or(&target))?;

    // Only letter case differs. Some systems ignore such a rename, so we go by a third name.
    let mut source = path.to_path_buf();
    if target.exists() {
        source = files::hidden_beside(path, "renaming");
        fs::rename(path, &source)?;
    }

    // If this step fails, the file gets its old name back.
    fs::rename(&source, &target).inspect_err(|_| _ = fs::rename(&source, path))?;
    Ok(format!("moved to {}", jail.name_of(&target)))
}

/// Where a move would put `path`. The system would replace a file there with no warning.
pub fn target_of_move(jail: &Jail, path: &Path, destination: &str) -> Result<PathBuf> {
    // Moving the folder that holds the saved conversation would open that to the model.
    let real = path.canonicalize()?;
    if real == jail.root || jail.memory_file.as_ref().is_some_and(|file| file.starts_with(&real)) {
        return Err("this folder cannot be moved".into());
    }

    // The destination is a path from the model too, so it goes through the jail.
    let mut target = jail.resolve(destination)?;

    // "Move it to archive" means into that folder, under the same name.
    // That full name must pass the jail as well.
    if path.is_file() && (target.is_dir() || destination.ends_with('/')) {
        let name = path.file_name().unwrap_or_default().display();
        target = jail.resolve(&format!("./{}/{name}", jail.name_of(&target)))?;
    }

    // On Windows and macOS, `A.txt` exists if `a.txt` does. That rename replaces nothing,
    // and we know it because the folder lists no `A.txt`.
    let new_name = jail.name_of(&target);
    let neighbours = || names(jail, target.parent().unwrap_or(&jail.root)).unwrap_or_default();
    let is_listed = || neighbours().iter().any(|name| name.trim_end_matches('/') == new_name);
    let same_letters = jail.name_of(path).to_lowercase() == new_name.to_lowercase();
    if target.exists() && (!same_letters || is_listed()) {
        return Err("the destination already exists. Use another name, or ask the user".into());
    }
    Ok(target)
}

/// A folder must be empty first, so that one wrong call cannot destroy much.
pub fn delete(jail: &Jail, path: &Path) -> Result<String> {
    if path == jail.root {
        return Err("the workspace itself cannot be deleted".into());
    }

    // Deleting a link or an empty folder loses no text.
    if path.is_symlink() {
        fs::remove_file(path)?;
    } else if path.is_dir() {
        // This fails if the folder holds anything, even a dot-file.
        fs::remove_dir(path)?;
    } else {
        files::check_is_file(path)?;

        // The copy comes first. If it cannot be made, the file stays.
        let kept = keep(jail, path, File::open(path)?)?;
        fs::remove_file(path)?;
        return Ok(format!("deleted. {kept}"));
    }
    Ok("deleted".to_string())
}
