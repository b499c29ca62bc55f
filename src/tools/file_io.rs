//! Files and folders, inside the jail. Each action is one function.

use crate::support::{clipping::from_start_byte, file_errors, synonyms};
use crate::tool::text_arg;
use crate::{Jail, Result, Tool, Value, files, json};
use std::fs;
use std::path::Path;

const ACTIONS: [&str; 7] = ["read", "write", "append", "list", "mkdir", "move", "delete"];

/// The largest file that `read` opens, in bytes.
const LARGEST_READ: u64 = 10_000_000;

/// Holds the jail. Every path that the model gives goes through it first.
pub struct FileIo(pub Jail);

impl Tool for FileIo {
    fn spec(&self) -> Value {
        json!({
            "name": "file_io",
            "description": "Read, write, list, rename or delete the user's text files.",
            "parameters": {
                "type": "object",
                "properties": {
                    "action": {"type": "string", "enum": ACTIONS},
                    "filename": {"type": "string", "description": "The file or folder"},
                    "content": {"type": "string", "description": "For write and append"},
                    "destination": {"type": "string", "description": "For move"},
                    "start_byte": {"type": "integer", "description": "To read on after a cut"}
                },
                "required": ["action", "filename"]
            }
        })
    }

    fn call(&self, args: &Value) -> Result<String> {
        // A model may write `path` for `filename`, and `rename` for `move`.
        let args = synonyms::corrected(args, &self.spec());
        let action = text_arg(&args, "action")?;

        // Every call needs a name, except a plain `list`. `.` is the workspace.
        let is_plain_list = args == json!({"action": "list"});
        let name = if is_plain_list { ".".to_string() } else { text_arg(&args, "filename")? };
        let path = self.0.resolve(&name)?;

        // The system's errors are for programmers. `explain` rewrites them.
        match self.run(&action, &name, &path, &args) {
            Ok(text) => Ok(text),
            Err(error) => Err(file_errors::explain(error, &self.0, &path)),
        }
    }

    fn only_reads(&self, args: &Value) -> bool {
        args["action"] == "read" || args["action"] == "list"
    }
}

impl FileIo {
    /// `name` is what the model wrote, and `path` is where the jail says that is.
    fn run(&self, action: &str, name: &str, path: &Path, args: &Value) -> Result<String> {
        // The workspace itself may be listed, but never moved or deleted.
        if path == self.0.root && action != "list" {
            return Err("give a `filename` in the workspace".into());
        }

        // Two actions return what they find. The others share the last line.
        match action {
            "list" => return list(path, args),
            "read" => return read(path, args),
            "write" => write(path, args)?,
            "append" => append(path, args)?,
            "mkdir" => fs::create_dir_all(path)?,
            "move" => rename(&self.0, path, args)?,
            "delete" => delete(path)?,
            _ => return Err(format!("the actions are {ACTIONS:?}").into()),
        }
        Ok(format!("Done: {action} {name}"))
    }
}

/// The executor cuts a long result, and tells the model to call again with a
/// `start_byte`. `from_start_byte` then skips the part that the model has seen.
fn read(path: &Path, args: &Value) -> Result<String> {
    let text = files::read_text(path, LARGEST_READ)?;
    from_start_byte(&text, args)
}

/// One name a line. A folder's name ends in a slash.
fn list(folder: &Path, args: &Value) -> Result<String> {
    let names = files::visible_names(folder)?;
    if names.is_empty() {
        return Ok("(empty folder)".to_string());
    }
    from_start_byte(&names.join("\n"), args)
}

/// A missing `content` is an error. Taken as empty, it would erase the file.
fn write(path: &Path, args: &Value) -> Result<()> {
    let content = text_arg(args, "content")?;
    files::replace(path, &content)
}

fn append(path: &Path, args: &Value) -> Result<()> {
    let content = text_arg(args, "content")?;
    files::append_text(path, &content)
}

/// The destination is a path from the model too, so it goes through the jail.
/// `files::rename` never replaces a file that is already there.
fn rename(jail: &Jail, path: &Path, args: &Value) -> Result<()> {
    let name = text_arg(args, "destination")?;
    files::rename(path, &jail.resolve(&name)?)
}

/// A folder must be empty first, so that one wrong call cannot destroy much.
fn delete(path: &Path) -> Result<()> {
    if path.is_dir() && !path.is_symlink() {
        fs::remove_dir(path)?;
    } else {
        fs::remove_file(path)?;
    }
    Ok(())
}
