//! Which files an agent made, changed or deleted.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::{fs, path::Path, path::PathBuf};

/// A larger file is compared by its size alone, and is never shown to the judge.
pub(crate) const LARGEST_FILE: u64 = 4_000_000;

/// A workspace at one moment.
pub(crate) struct Snapshot {
    pub root: PathBuf,
    /// Each file's name, with a number that changes when its contents do.
    files: BTreeMap<PathBuf, u64>,
}

/// The names are relative to the workspace.
#[derive(Default)]
pub(crate) struct Changes {
    pub written: Vec<PathBuf>,
    pub deleted: Vec<PathBuf>,
}

impl Snapshot {
    pub fn of(root: &Path) -> Snapshot {
        let mut snapshot = Snapshot { root: root.to_path_buf(), files: BTreeMap::new() };
        snapshot.add_folder(Path::new(""));
        snapshot
    }

    /// What is different now.
    pub fn changes(&self) -> Changes {
        let now = Snapshot::of(&self.root);
        let mut changes = Changes::default();

        for (name, hash) in &now.files {
            if self.files.get(name) != Some(hash) {
                changes.written.push(name.clone());
            }
        }
        for name in self.files.keys() {
            if !now.files.contains_key(name) {
                changes.deleted.push(name.clone());
            }
        }
        changes
    }

    /// Follows no link, and leaves out dot-files as the jail does: the files go to a provider.
    fn add_folder(&mut self, folder: &Path) {
        let Ok(entries) = fs::read_dir(self.root.join(folder)) else { return };

        for entry in entries.flatten() {
            let Ok(about) = entry.metadata() else { continue };
            if entry.file_name().to_string_lossy().starts_with('.') {
                continue;
            }

            let name = folder.join(entry.file_name());
            if about.is_dir() {
                self.add_folder(&name);
            } else if about.is_file() {
                self.files.insert(name, hash(&entry.path(), about.len()));
            }
        }
    }
}

fn hash(path: &Path, size: u64) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write_u64(size);
    if size <= LARGEST_FILE {
        hasher.write(&fs::read(path).unwrap_or_default());
    }
    hasher.finish()
}
