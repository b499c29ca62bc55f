//! The jail keeps a model's paths in one folder. A prompt can only ask for that; code enforces it.

use crate::Result;
use std::path::{Component, Path, PathBuf};

/// Every tool that touches a path holds one of these.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Jail {
    /// Absolute, and with no links in it.
    pub root: PathBuf,
}

impl Jail {
    /// Makes the folder if it is not there yet.
    pub fn new(root: &Path) -> Result<Jail> {
        std::fs::create_dir_all(root)?;
        Ok(Jail { root: root.canonicalize()? })
    }

    /// The path for `name`, if every step of the way stays inside. Another program could swap in a
    /// link after this check; only a sandbox in the operating system closes that gap.
    pub fn resolve(&self, name: &str) -> Result<PathBuf> {
        let refuse = |why: &str| format!("{name:?} {why}. Use a plain path inside the workspace");
        let mut path = self.root.clone();
        for part in Path::new(name).components().filter(|part| *part != Component::CurDir) {
            let Component::Normal(part) = part else {
                return Err(refuse("is absolute or uses `..`").into());
            };
            path.push(part);
            // `canonicalize` follows links. It fails for a file that is yet to be made, which is
            // fine, and for a dangling link, which is not: a write would follow that link out.
            let real = match path.canonicalize() {
                Err(_) if path.is_symlink() => return Err(refuse("is a broken link").into()),
                real => real.unwrap_or(path.clone()),
            };
            // This compares whole names. Compared as text, `/ws_other` would pass for `/ws`.
            let inside = real.strip_prefix(&self.root).map_err(|_| refuse("links outside"))?;
            // Dot-files hold keys (.env) and things that get executed (.git/hooks).
            if inside.iter().chain([part]).any(|part| part.to_string_lossy().starts_with('.')) {
                return Err(refuse("is, or leads to, a hidden dot-file").into());
            }
        }
        Ok(path)
    }
}
