//! What a call would change, worked out without running it. A person can then approve a diff, and
//! need not be asked about a call that will be refused.

use crate::{draft::Draft, edit, patch, write};
use lesson_common::args::{PATH, flag, with_synonyms};
use miniagent::{Jail, Result, ToolCall, Value, tool::text_arg};

/// Unchanged lines around each change, as git shows them.
const CONTEXT: usize = 3;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Preview {
    /// The files that would change, counted from the workspace.
    pub paths: Vec<String>,
    /// A whole unified diff that names each file. What has no diff, such as a move, is one line.
    pub diff: String,
}

/// For `write_file`, `edit_file`, `apply_patch` and the core's `file_io`. An `Err` is why the tool
/// will refuse the call. `None` means another tool, or a call that changes no file.
///
/// The disk can change after the preview, so the tool checks everything again when it runs.
pub fn preview(jail: &Jail, call: &ToolCall) -> Result<Option<Preview>> {
    let draft = match call.function.name.as_str() {
        "write_file" => write::plan(jail, &call.arguments()?)?,
        "edit_file" => edit::plan(jail, &call.arguments()?)?,
        "apply_patch" if flag(&call.arguments()?, "dry_run")? => return Ok(None),
        "apply_patch" => patch::plan(jail, &call.arguments()?)?,
        "file_io" => return file_io(jail, &call.arguments()?),
        _ => return Ok(None),
    };
    Ok(Some(of_draft(&draft)))
}

fn of_draft(draft: &Draft) -> Preview {
    let paths = draft.changes.iter().map(|change| change.name.clone()).collect();
    Preview { paths, diff: draft.diff(CONTEXT) }
}

/// The core's tool has no draft, so we make the draft that its action amounts to.
fn file_io(jail: &Jail, args: &Value) -> Result<Option<Preview>> {
    let args = with_synonyms(args, &[PATH]);
    let action = text_arg(&args, "action")?;
    if !["write", "append", "mkdir", "move", "delete"].contains(&action.as_str()) {
        return Ok(None);
    }

    let name = text_arg(&args, "filename").or_else(|_| text_arg(&args, "path"))?;
    let path = jail.resolve(&name)?;
    if path == jail.root {
        return Err("give a `filename` in the workspace".into());
    }
    if !path.exists() && (action == "move" || action == "delete") {
        return Err(format!("there is no file {name:?}. List the folder to find its name").into());
    }

    let mut draft = Draft::new(jail);
    let mut paths = vec![name.clone()];
    let mut line = format!("{action} {name:?}");
    let drafted = match action.as_str() {
        "write" => draft.write(&name, text_arg(&args, "content")?),
        "append" => {
            let content = text_arg(&args, "content")?;
            line += &format!(": {content:?}");
            let old = if path.exists() { draft.read(&name) } else { Ok(String::new()) };
            old.and_then(|old| draft.write(&name, old + &content))
        }
        "delete" if path.is_file() && !path.is_symlink() => draft.delete(&name),
        "delete" if !path.is_symlink() && path.is_dir() && path.read_dir()?.next().is_some() => {
            Err(format!("the folder {name:?} is not empty. Delete its files first").into())
        }
        "mkdir" if path.is_file() => {
            return Err(format!("{name:?} is a file. Choose another name").into());
        }
        "move" => {
            let destination = text_arg(&args, "destination")?;
            if jail.resolve(&destination)?.exists() {
                return Err("the destination already exists. Choose another name".into());
            }
            line += &format!(" to {destination:?}");
            paths.push(destination);
            Ok(())
        }
        _ => Ok(()),
    };

    match drafted {
        Ok(()) if !draft.changes.is_empty() => Ok(Some(of_draft(&draft))),
        Err(error) if !path.is_file() => Err(error),
        // `file_io` also changes files that are too large to diff, or are not text.
        _ => Ok(Some(Preview { paths, diff: line + "\n" })),
    }
}
