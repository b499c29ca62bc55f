//! Previews for the core's `file_io`. It has no draft, so we make a draft of the same change.

use crate::preview::CONTEXT;
use crate::{draft::Draft, text::MAX_FILE_BYTES};
use lesson_common::walk::name_of;
use miniagent::{Jail, Result, Value, tool::text_arg};
use std::path::Path;

pub fn preview(jail: &Jail, args: &Value) -> Result<Option<String>> {
    let action = text_arg(args, "action")?;
    if action == "read" || action == "list" {
        return Ok(None);
    }

    let name = text_arg(args, "filename")?;
    let path = jail.resolve(&name)?;
    if path == jail.root {
        return Err("give a `filename` in the workspace".into());
    }

    let preview = match action.as_str() {
        "write" => write(jail, &name, &path, Some(text_arg(args, "content")?))?,
        "append" => append(jail, &name, &path, &text_arg(args, "content")?)?,
        "mkdir" if path.ancestors().any(Path::is_file) => {
            return Err(format!("{name:?} uses a file as a folder. Use another name").into());
        }
        "mkdir" => format!("mkdir {name:?}\n"),
        "move" | "delete" if !path.exists() => {
            return Err(format!("{name} does not exist. List the folder to find its name").into());
        }
        "move" => rename(jail, &name, &path, &text_arg(args, "destination")?)?,
        "delete" => delete(jail, &name, &path)?,
        _ => return Ok(None),
    };
    Ok(Some(preview))
}

/// The change from the file as it is to `after`, where `None` means no file.
fn write(jail: &Jail, name: &str, path: &Path, after: Option<String>) -> Result<String> {
    if is_too_large(path) {
        let action = if after.is_some() { "overwrite" } else { "delete" };
        return Ok(format!("{action} {name:?}\n"));
    }

    let mut draft = Draft::new(jail);
    match after {
        Some(text) => draft.write(name, text)?,
        None => draft.delete(name)?,
    }
    Ok(draft.diff(CONTEXT))
}

fn append(jail: &Jail, name: &str, path: &Path, added: &str) -> Result<String> {
    if is_too_large(path) {
        return Ok(format!("append {added:?} to {name:?}\n"));
    }
    let text = if path.exists() { Draft::new(jail).read(name)? } else { String::new() };
    write(jail, name, path, Some(text + added))
}

fn rename(jail: &Jail, name: &str, path: &Path, destination: &str) -> Result<String> {
    let mut target = jail.resolve(destination)?;
    if target.is_dir() && path.is_file() {
        target.push(path.file_name().unwrap_or_default());
    }
    if target.exists() {
        return Err("the destination already exists. Use another name, or ask the user".into());
    }
    Ok(format!("move {name:?} to {:?}\n", name_of(jail, &target)))
}

fn delete(jail: &Jail, name: &str, path: &Path) -> Result<String> {
    if path.is_symlink() {
        return Ok(format!("delete the link {name:?}\n"));
    }
    if !path.is_dir() {
        return write(jail, name, path, None);
    }
    if path.read_dir()?.next().is_some() {
        return Err(format!("{name} is not empty. Delete its files first").into());
    }
    Ok(format!("delete the empty folder {name:?}\n"))
}

/// `file_io` also changes files that are too large for a diff.
fn is_too_large(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES)
}
