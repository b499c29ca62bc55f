//! Gives a new project a copy of the libraries that the checkout has compiled already.
//!
//! Cargo judges each copy as it judges its own work, and compiles again whatever does not fit.
//! The project does not share the checkout's `target`: there, Cargo would mistake two projects
//! with the same name for each other, and `cargo clean` would empty both.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Both folders are the top of a Cargo workspace.
pub fn copy(checkout: &Path, project: &Path) -> io::Result<()> {
    let (from, to) = (checkout.join("target/debug"), project.join("target/debug"));
    let lock = fs::read_to_string(project.join("Cargo.lock"))?;

    // Cargo names each piece of work `NAME-HASH`, and the names of its files have that hash too.
    let mut hashes = Vec::new();
    for work in names_in(&from.join(".fingerprint")) {
        let (name, hash) = work.rsplit_once('-').unwrap_or_default();
        if is_downloaded(name, &lock) {
            hashes.push(hash.to_string());
        }
    }

    // A fingerprint says that the work is done, so the fingerprints come last.
    for folder in ["deps", "build", ".fingerprint"] {
        for name in names_in(&from.join(folder)) {
            if hashes.iter().any(|hash| name.contains(hash)) {
                copy_with_times(&from.join(folder).join(&name), &to.join(folder).join(&name))?;
            }
        }
    }
    Ok(())
}

/// Whether the lock file has this crate, from a registry. The course's own crates compile quickly.
fn is_downloaded(name: &str, lock: &str) -> bool {
    let line = format!("name = \"{name}\"");
    lock.split("[[package]]").any(|package| package.contains(&line) && package.contains("source ="))
}

/// A missing folder has none.
fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().display().to_string()).collect()
}

/// Cargo compares the times of files, so each copy keeps its time.
fn copy_with_times(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        for name in names_in(from) {
            copy_with_times(&from.join(&name), &to.join(&name))?;
        }
        return Ok(());
    }

    fs::create_dir_all(to.parent().unwrap_or(to))?;
    let mut copy = File::create_new(to)?;
    io::copy(&mut File::open(from)?, &mut copy)?;

    let original = from.metadata()?;
    copy.set_modified(original.modified()?)?;
    copy.set_permissions(original.permissions())
}
