//! What a call would change, found without running it. A person can then approve a diff, and is
//! not asked about a call that will be refused.

use crate::{draft::Draft, edit, patch, policy::project_jail, write};
use lesson_common::args::{flag, list};
use miniagent::tools::files::{change::target_of_move, rewrite};
use miniagent::{Jail, Result, ToolCall, Value, tool::text_arg};
use std::path::{Path, PathBuf};

/// Unchanged lines around each change, as git shows them.
const CONTEXT: usize = 3;

/// A diff that names each file. A change that has no diff, such as a move, is one line.
/// An `Err` is why the tool will refuse the call. `None` means that the call is not one of a file
/// tool, or changes nothing.
pub fn preview(jail: &Jail, call: &ToolCall) -> Result<Option<String>> {
    let jail = &project_jail(jail);
    let args = call.arguments();
    let shown = match call.function.name.as_str() {
        "write_file" => text_change(jail, &args?, Some(""), write::written)?,
        "edit_file" => text_change(jail, &args?, None, edit::edited)?,
        "append_file" => text_change(jail, &args?, None, rewrite::appended)?,
        "apply_patch" if flag(&call.arguments()?, "dry_run")? => return Ok(None),
        "apply_patch" => patch::plan(jail, &args?)?.diff(CONTEXT),
        "delete_file" => deletion(jail, &text_arg(&args?, "path")?)?,
        "mkdir" => new_folder(jail, &text_arg(&args?, "path")?)?,
        "rename_file" => {
            let [source, target] = ends_of_move(jail, &args?)?;
            format!("move {:?} to {:?}\n", jail.name_of(&source), jail.name_of(&target))
        }
        _ => return Ok(None),
    };
    Ok(Some(shown))
}

/// The full paths that this call would change. A move has two. Ask before the call runs.
pub fn changed_paths(jail: &Jail, call: &ToolCall) -> Vec<PathBuf> {
    let jail = &project_jail(jail);
    let args = call.arguments().unwrap_or_default();
    let edits = match call.function.name.as_str() {
        "write_file" | "edit_file" | "append_file" | "delete_file" | "mkdir" => vec![args],
        "apply_patch" if flag(&args, "dry_run").is_ok_and(|dry_run| !dry_run) => {
            list(&args, "edits").unwrap_or_default()
        }
        "rename_file" => return ends_of_move(jail, &args).map(Vec::from).unwrap_or_default(),
        _ => Vec::new(),
    };
    edits.iter().flat_map(|edit| jail.resolve(&text_arg(edit, "path")?)).collect()
}

/// `if_missing` is the text to start from when there is no such file.
fn text_change(
    jail: &Jail,
    args: &Value,
    if_missing: Option<&str>,
    rewrite: fn(&str, &Value) -> Result<String>,
) -> Result<String> {
    let name = text_arg(args, "path")?;
    let mut draft = Draft::new(jail);
    let file = draft.open(&name)?;
    let old = file.after.as_deref().or(if_missing).ok_or(format!("there is no file {name:?}"))?;
    file.after = Some(rewrite(old, args)?);
    Ok(draft.diff(CONTEXT))
}

fn deletion(jail: &Jail, name: &str) -> Result<String> {
    let path = jail.resolve(name)?;
    let size = path.metadata().map_err(|error| format!("{name}: {error}"))?.len();
    if path.is_symlink() {
        return Ok(format!("delete the link {name:?}\n"));
    }
    if path.is_dir() && path.read_dir()?.next().is_some() {
        return Err(format!("{name} is not empty. Delete its files first").into());
    }
    if path.is_dir() {
        return Ok(format!("delete the empty folder {name:?}\n"));
    }

    // Only text has a diff.
    let mut draft = Draft::new(jail);
    let Ok(file) = draft.open(name) else { return Ok(format!("delete {name:?}, {size} bytes\n")) };
    file.after = None;
    Ok(draft.diff(CONTEXT))
}

fn new_folder(jail: &Jail, name: &str) -> Result<String> {
    if jail.resolve(name)?.ancestors().any(Path::is_file) {
        return Err(format!("{name:?} uses a file as a folder. Use another name").into());
    }
    Ok(format!("make the folder {name:?}\n"))
}

fn ends_of_move(jail: &Jail, args: &Value) -> Result<[PathBuf; 2]> {
    let name = text_arg(args, "source")?;
    let source = jail.resolve(&name)?;
    let target = target_of_move(jail, &source, &text_arg(args, "destination")?);
    Ok([source, target.map_err(|error| format!("{name}: {error}"))?])
}
