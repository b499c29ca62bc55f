//! Where a child works.

use crate::child::Child;
use miniagent::{Jail, Result};
use std::fs;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Place {
    /// A new folder, `subagents/<task_id>`, with copies of these files of the workspace.
    NewFolder(Vec<String>),
    /// A folder that the workspace already has. `.` is the workspace itself.
    Existing(String),
}

impl Place {
    /// Returns the child's jail, and notes its folder in `child`.
    pub(crate) fn prepare(self, workspace: &Jail, child: &mut Child) -> Result<Jail> {
        match self {
            Place::NewFolder(files) => copy_files(workspace, &files, &child.folder()),
            Place::Existing(name) => {
                let path = workspace.resolve(&name)?;
                if !path.is_dir() {
                    let advice = "Give a folder that exists, or leave out `folder`";
                    return Err(format!("{name:?} is not a folder. {advice}").into());
                }
                child.given_folder = Some(name);
                Jail::new(&path)
            }
        }
    }
}

fn copy_files(workspace: &Jail, files: &[String], new_folder: &str) -> Result<Jail> {
    // All are checked first, so that a bad name leaves no folder behind.
    for name in files {
        if !workspace.resolve(name)?.is_file() {
            return Err(format!("{name:?} is not a file. Leave it out of `files`").into());
        }
    }

    let folder = Jail::new(&workspace.resolve(new_folder)?)?;
    for name in files {
        let copy = folder.resolve(name)?;
        fs::create_dir_all(copy.parent().unwrap_or(&folder.root))?;
        fs::copy(workspace.resolve(name)?, copy)?;
    }
    Ok(folder)
}
