//! Previews for the core's file tools. They have no draft, so we make the one that they amount to.

use crate::preview::{Preview, of_draft};
use crate::{draft::Draft, paths::name_of, text::MAX_FILE_BYTES, write::CONTENT};
use lesson_common::args::{Synonyms, with_synonyms};
use miniagent::{Jail, Result, ToolCall, Value, tool::text_arg};
use std::path::Path;

const SYNONYMS: &[Synonyms] = &[
    ("filename", &["path", "file", "file_path", "file_name", "folder", "directory", "source"]),
    ("destination", &["new_name", "new_path", "to"]),
    CONTENT,
];

pub fn preview(jail: &Jail, call: &ToolCall) -> Result<Option<Preview>> {
    let tool = call.function.name.as_str();
    let action = match tool {
        "file_io" => text_arg(&call.arguments()?, "action")?,
        "append_file" | "rename_file" | "delete_file" => tool.replace("_file", ""),
        _ => return Ok(None),
    };
    if action == "read" || action == "list" || action == "ls" {
        return Ok(None);
    }

    let args = with_synonyms(&call.arguments()?, SYNONYMS);
    let name = text_arg(&args, "filename")?;
    let path = jail.resolve(&name)?;
    if path == jail.root {
        return Err("give a `filename` in the workspace".into());
    }

    let preview = match action.as_str() {
        "write" => write(jail, &name, &path, Some(text_arg(&args, "content")?))?,
        "append" => append(jail, &name, &path, &args, tool == "append_file")?,
        "mkdir" if path.ancestors().any(Path::is_file) => {
            return Err(format!("a file is in the way of {name:?}. Use another name").into());
        }
        "mkdir" => one_line(&name, "mkdir"),
        "move" | "rename" | "delete" | "remove" if !path.exists() => {
            return Err(format!("{name} does not exist. List the folder to find its name").into());
        }
        "move" | "rename" => rename(jail, &name, &path, &text_arg(&args, "destination")?)?,
        "delete" | "remove" => delete(jail, &name, &path)?,
        _ => return Ok(None),
    };
    Ok(Some(preview))
}

fn one_line(name: &str, action: &str) -> Preview {
    Preview { paths: vec![name.to_string()], diff: format!("{action} {name:?}\n") }
}

/// The change from the file as it is to `after`, where `None` means no file.
fn write(jail: &Jail, name: &str, path: &Path, after: Option<String>) -> Result<Preview> {
    if is_too_large(path) {
        return Ok(one_line(name, if after.is_some() { "overwrite" } else { "delete" }));
    }

    let mut draft = Draft::new(jail);
    match after {
        Some(text) => draft.write(name, text)?,
        None => draft.delete(name)?,
    }
    Ok(of_draft(&draft))
}

/// With `as_line`, the text gets a line of its own, as `append_file` gives it.
fn append(jail: &Jail, name: &str, path: &Path, args: &Value, as_line: bool) -> Result<Preview> {
    let mut added = text_arg(args, "content")?;
    if is_too_large(path) {
        return Ok(one_line(name, &format!("append {added:?} to")));
    }

    let mut text = if path.exists() { Draft::new(jail).read(name)? } else { String::new() };
    if as_line {
        let start = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        added = format!("{start}{}\n", added.trim_matches(['\r', '\n']));
    }
    text += &added;
    write(jail, name, path, Some(text))
}

fn rename(jail: &Jail, name: &str, path: &Path, destination: &str) -> Result<Preview> {
    let mut target = jail.resolve(destination)?;
    if target.is_dir() && path.is_file() {
        target.push(path.file_name().unwrap_or_default());
    }
    if target.exists() {
        return Err("the destination already exists. Use another name, or ask the user".into());
    }

    let new_name = name_of(jail, &target);
    let diff = format!("move {name:?} to {new_name:?}\n");
    Ok(Preview { paths: vec![name.to_string(), new_name], diff })
}

fn delete(jail: &Jail, name: &str, path: &Path) -> Result<Preview> {
    if path.is_symlink() {
        return Ok(one_line(name, "delete the link"));
    }
    if !path.is_dir() {
        return write(jail, name, path, None);
    }
    if path.read_dir()?.next().is_some() {
        return Err(format!("{name} is not empty. Delete its files first").into());
    }
    Ok(one_line(name, "delete the empty folder"))
}

/// The core's tools also change files that are too large for a diff.
fn is_too_large(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES)
}
