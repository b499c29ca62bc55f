//! The one walk behind `list_dir`, `find_files`, `glob`, `grep` and `search_documents`.

use ignore::WalkBuilder;
use miniagent::{Jail, Result};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Far more than a large project has, and few enough to hold in memory.
const MAX_ENTRIES: usize = 500_000;

/// A plain file or a folder in the workspace.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The full path, for opening it.
    pub path: PathBuf,
    /// The path from the workspace, with `/` between its parts, for showing to the model.
    pub name: String,
    pub is_dir: bool,
}

/// All that is below the folder `start` (`"."` is the workspace), sorted by name.
/// If `start` is a file, the result is that one file.
///
/// Left out are links, pipes, devices, whatever the jail closes, and whatever a `.gitignore` in the
/// workspace names, unless that is `start` itself. No file is opened.
pub fn walk(jail: &Jail, start: &str) -> Result<Vec<Entry>> {
    let missing = |error| format!("cannot open {start:?}: {error}. Call again without `path`");
    let start = jail.resolve(start)?.canonicalize().map_err(missing)?;
    if start.is_dir() {
        start.read_dir().map_err(missing)?; // so that a locked folder does not look empty
    }

    // Coming down from the top picks up each .gitignore on the way to `start`.
    let mut entries = walk_from(jail, &jail.root, &start)?;
    if entries.is_empty() {
        // `start` is itself ignored, but it was asked for by name.
        entries = walk_from(jail, &start, &start)?;
    }

    entries.retain(|entry| !(entry.is_dir && entry.path == start));
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

/// `start` and what is in it, as reached from the folder `top`.
fn walk_from(jail: &Jail, top: &Path, start: &Path) -> Result<Vec<Entry>> {
    let start_depth = start.strip_prefix(top)?.components().count();
    let mut walker = WalkBuilder::new(top);
    // Only the workspace's own rules count, whether or not it is a git repository.
    walker.require_git(false).parents(false).git_global(false);
    walker.follow_links(false).hidden(false);

    let rules = jail.clone();
    let goal = start.to_path_buf();
    walker.filter_entry(move |found| {
        let on_the_way = found.depth() > start_depth || goal.starts_with(found.path());
        on_the_way && !rules.is_closed(found.path())
    });

    let mut entries = Vec::new();
    for found in walker.build().flatten() {
        let Some(kind) = found.file_type() else { continue };
        if found.depth() < start_depth || !(kind.is_file() || kind.is_dir()) {
            continue;
        }
        if entries.len() > MAX_ENTRIES {
            return Err(format!("there are over {MAX_ENTRIES} files. Give a smaller `path`").into());
        }
        let name = jail.name_of(found.path());
        entries.push(Entry { path: found.into_path(), name, is_dir: kind.is_dir() });
    }
    Ok(entries)
}

/// What a walk from `start` passed by, each with the reason. Folders come first.
/// What the jail closes is not named.
pub fn left_out(jail: &Jail, start: &Path, found: &[Entry]) -> Vec<String> {
    let start = miniagent::files::real_path(start);
    let seen: HashSet<&Path> = found.iter().map(|entry| entry.path.as_path()).collect();
    let subfolders = found.iter().filter(|entry| entry.is_dir).map(|entry| &entry.path);

    let mut names = Vec::new();
    for folder in subfolders.chain(start.is_dir().then_some(&start)) {
        let Ok(inside) = folder.read_dir() else {
            names.push(format!("{}/ (unreadable)", jail.name_of(folder)));
            continue;
        };
        for path in inside.flatten().map(|entry| entry.path()) {
            if !seen.contains(path.as_path()) && !jail.is_closed(&path) {
                let slash = if path.is_dir() { "/" } else { "" };
                let reason = if path.is_symlink() { "a link" } else { "ignored" };
                names.push(format!("{}{slash} ({reason})", jail.name_of(&path)));
            }
        }
    }
    names.sort_by_key(|name| (!name.contains("/ ("), name.clone()));
    names
}
