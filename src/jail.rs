//! The jail keeps the model's paths inside one folder, the *workspace*.
//! A prompt can only ask the model to stay there. Code can make sure.

use crate::{Error, Result};
use std::path::{Component, Path, PathBuf};

/// Every tool that touches a path holds one of these.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Jail {
    /// The workspace, as an absolute path with no links in it.
    pub root: PathBuf,
}

impl Jail {
    /// Makes the folder if it is not there yet.
    pub fn new(root: &Path) -> Result<Jail> {
        std::fs::create_dir_all(root)?;
        Ok(Jail { root: root.canonicalize()? })
    }

    /// The full path for `name`, if every part of the way stays inside.
    ///
    /// Another program could add a link just after this check. Only a sandbox
    /// in the operating system can prevent that.
    pub fn resolve(&self, name: &str) -> Result<PathBuf> {
        let mut path = self.root.clone();

        // `components` splits `a/b.txt` into `a` and `b.txt`.
        for component in Path::new(name).components() {
            match component {
                Component::Normal(part) => path.push(part),
                Component::CurDir => continue, // `.` leads nowhere new
                _ => return Err(bad_path(name, "is absolute or uses `..`")),
            }
            self.check(&path, name)?;
        }
        Ok(path)
    }

    /// Asks the system where `path` really leads. `name` is what the model wrote.
    fn check(&self, path: &Path, name: &str) -> Result<()> {
        // A link to nothing cannot be checked, but a write would still follow it.
        if path.is_symlink() && !path.exists() {
            return Err(bad_path(name, "is a broken link"));
        }

        // `canonicalize` follows links. It fails for a file that is not there
        // yet, and then the path itself is the real one.
        let real = path.canonicalize().unwrap_or(path.to_path_buf());

        // This compares whole names. Compared as text, `/ws_other` is in `/ws`.
        let Ok(inside) = real.strip_prefix(&self.root) else {
            return Err(bad_path(name, "links outside"));
        };

        // Dot-files hold keys (.env) and programs that get run (.git/hooks).
        // We check the name and the real place, since a link makes them differ.
        if has_dot_file(Path::new(name)) || has_dot_file(inside) {
            return Err(bad_path(name, "is, or leads to, a hidden dot-file"));
        }
        Ok(())
    }
}

/// Whether any file or folder in `path` has a name like `.env`.
fn has_dot_file(path: &Path) -> bool {
    for part in path {
        if part != "." && part != ".." && part.to_string_lossy().starts_with('.') {
            return true;
        }
    }
    false
}

/// The model reads this error, so it says what to do instead.
fn bad_path(name: &str, why: &str) -> Error {
    format!("{name:?} {why}. Use a plain path inside the workspace").into()
}
