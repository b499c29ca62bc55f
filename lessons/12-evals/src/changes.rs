//! Which files an agent made, changed or deleted.

use miniagent::Jail;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::{fs, path::Path};
use walkdir::WalkDir;

/// A larger file is compared by its size alone, and is never shown to the judge.
pub(crate) const LARGEST_FILE: u64 = 4_000_000;

/// A workspace at one moment.
pub(crate) struct Snapshot {
    pub jail: Jail,
    /// Each file's name, with a number that changes when its contents do.
    files: BTreeMap<String, u64>,
}

impl Snapshot {
    /// Follows no link, and leaves out what the jail closes: the files go to a provider.
    pub fn of(jail: &Jail) -> Snapshot {
        let mut files = BTreeMap::new();
        let walk = WalkDir::new(&jail.root).into_iter();
        for entry in walk.filter_entry(|entry| !jail.is_closed(entry.path())).flatten() {
            if let Some(about) = entry.metadata().ok().filter(|about| about.is_file()) {
                files.insert(jail.name_of(entry.path()), hash(entry.path(), about.len()));
            }
        }
        Snapshot { jail: jail.clone(), files }
    }

    /// The names of the files that were written since, and of those that were deleted.
    pub fn changes(&self) -> (Vec<String>, Vec<String>) {
        let now = Snapshot::of(&self.jail).files;
        let written = now.keys().filter(|name| self.files.get(*name) != now.get(*name));
        let deleted = self.files.keys().filter(|name| !now.contains_key(*name));
        (written.cloned().collect(), deleted.cloned().collect())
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
