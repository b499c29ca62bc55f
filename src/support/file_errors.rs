//! "Not a directory (os error 20)" does not tell a model what to do next.

use crate::support::{clipping::clip, files::visible_names};
use crate::{Error, Jail};
use std::io::{self, ErrorKind};
use std::path::Path;

/// A better error for an action on `path`, if we know one.
pub fn explain(error: Error, jail: &Jail, path: &Path) -> Error {
    let name = path.strip_prefix(&jail.root).unwrap_or(path).display();
    let text = match error.downcast_ref().map(io::Error::kind) {
        Some(ErrorKind::NotFound) if !path.exists() => {
            format!("{name} does not exist. These do: {}", names_near(path, jail))
        }
        Some(ErrorKind::NotADirectory) if path.is_file() => {
            format!("{name} is a file, not a folder. Read it instead")
        }
        Some(ErrorKind::NotADirectory | ErrorKind::AlreadyExists) => {
            "a file is in the place of a folder in that path. Use another name".to_string()
        }
        Some(ErrorKind::DirectoryNotEmpty) => {
            format!("{name} is not empty. Delete its files first")
        }
        Some(ErrorKind::PermissionDenied) => format!("the system protects {name}. Tell the user"),
        None if path.is_dir() => format!("{error}. Use one of these: {}", names_near(path, jail)),
        _ => return error,
    };
    text.into()
}

/// What the nearest folder holds, written so that the model can copy a name.
fn names_near(path: &Path, jail: &Jail) -> String {
    let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&jail.root);
    let prefix = folder.strip_prefix(&jail.root).unwrap_or(folder);

    let mut names = Vec::new();
    for name in visible_names(folder).unwrap_or_default() {
        names.push(prefix.join(name).display().to_string());
    }
    if names.is_empty() { "(nothing)".to_string() } else { clip(&names.join(", "), 500) }
}
