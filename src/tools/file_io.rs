//! Files and folders, inside the jail.

use crate::{Jail, Result, Tool, Value, files, json, tool::text_arg};
use std::{fs, io::Write, path::Path};

const ACTIONS: [&str; 7] = ["read", "write", "append", "list", "mkdir", "move", "delete"];

/// Every path that the model gives goes through this jail first.
pub struct FileIo(pub Jail);

impl Tool for FileIo {
    fn spec(&self) -> Value {
        json!({"name": "file_io", "description": "Work with text files and folders.",
            "parameters": {"type": "object", "required": ["action", "filename"], "properties": {
                "action": {"type": "string", "enum": ACTIONS},
                "filename": {"type": "string", "description": "Relative path; . is the workspace"},
                "content": {"type": "string", "description": "For write and append"},
                "destination": {"type": "string", "description": "Move to; folder must exist"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let action = text_arg(args, "action")?;
        let bare_list = *args == json!({"action": "list"}); // models often leave out the `.`
        let name = if bare_list { ".".to_string() } else { text_arg(args, "filename")? };
        let path = &self.0.resolve(&name)?;
        // A missing `content` is an error. Taken as empty, it would wipe the file.
        let content = text_arg(args, "content");
        match action.as_str() {
            "list" => return list(path),
            _ if *path == self.0.root => return Err("give a `filename` in the workspace".into()),
            // The model sees only the start of a long file, so 10 MB is more than enough.
            "read" => return files::read_text(path, 10_000_000),
            "write" => files::replace(path, &content?)?,
            "append" => content.and_then(|text| Ok(write!(files::append(path)?, "{text}")?))?,
            "mkdir" => fs::create_dir_all(path)?,
            // `rename` would replace the destination without a word.
            "move" => match self.0.resolve(&text_arg(args, "destination")?)? {
                taken if taken.exists() => return Err("the destination already exists".into()),
                destination => fs::rename(path, destination)?,
            },
            // Never `remove_dir_all`: one wrong call should not be able to cost much.
            "delete" if path.symlink_metadata()?.is_dir() => fs::remove_dir(path)?,
            "delete" => fs::remove_file(path)?,
            _ => return Err(format!("the actions are {ACTIONS:?}").into()),
        }
        Ok(format!("Done: {action} {name}"))
    }

    fn only_reads(&self, args: &Value) -> bool {
        args["action"] == "read" || args["action"] == "list"
    }
}

/// Folders end in a slash. Dot-files are left out, as the jail would refuse them anyway.
fn list(folder: &Path) -> Result<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        let slash = if entry.file_type()?.is_dir() { "/" } else { "" };
        names.push(format!("{}{slash}", entry.file_name().display()));
    }
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    Ok(if names.is_empty() { "(empty folder)".to_string() } else { names.join("\n") })
}
