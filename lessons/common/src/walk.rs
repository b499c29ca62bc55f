//! The one walk behind `list_dir`, `find_files`, `glob`, `grep` and `search_documents`.

use ignore::WalkBuilder;
use miniagent::{Jail, Result};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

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

/// What is in the folder `start` (`"."` is the workspace), sorted by name. `recursive` includes
/// its subfolders. If `start` is a file, the result is that one file.
///
/// Left out are dot-files, links, pipes, devices, the contents of folders that cannot be read, and
/// whatever a `.gitignore` in the workspace names, unless `start` itself is such a folder.
/// No file is opened, so binary files are listed like any other.
pub fn walk(jail: &Jail, start: &str, recursive: bool) -> Result<Vec<Entry>> {
    let is_closed = |path: &Path| path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
    walk_with(jail, &jail.resolve(start)?, recursive, is_closed)
}

/// Whether a path, counted from the workspace, is left out.
type IsClosed = fn(&Path) -> bool;

/// The same as [`walk`], with another rule for dot-files. `start` has passed that rule.
pub fn walk_with(jail: &Jail, start: &Path, recursive: bool, rule: IsClosed) -> Result<Vec<Entry>> {
    let name = name_of(jail, start);
    let missing = |error| format!("cannot open {name:?}: {error}. Call again without `path`");
    let start = start.canonicalize().map_err(missing)?;
    if start.is_dir() {
        start.read_dir().map_err(missing)?; // so that a locked folder does not look empty
    }

    // Coming down from the top picks up each .gitignore on the way to `start`.
    let mut entries = walk_from(jail, &jail.root, &start, recursive, rule)?;
    if entries.is_empty() {
        // `start` is itself ignored, but it was asked for by name.
        entries = walk_from(jail, &start, &start, recursive, rule)?;
    }

    entries.retain(|entry| !(entry.is_dir && entry.path == start));
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

/// `start` and what is in it, as reached from the folder `top`.
fn walk_from(
    jail: &Jail,
    top: &Path,
    start: &Path,
    recursive: bool,
    is_closed: IsClosed,
) -> Result<Vec<Entry>> {
    let start_depth = start.strip_prefix(top)?.components().count();
    let mut walker = WalkBuilder::new(top);
    // Only the workspace's own rules count, whether or not it is a git repository.
    walker.require_git(false).parents(false).git_global(false);
    walker.follow_links(false).hidden(false);
    walker.max_depth(if recursive { None } else { Some(start_depth + 1) });

    let root = jail.root.clone();
    let goal = start.to_path_buf();
    walker.filter_entry(move |found| {
        let on_the_way = found.depth() > start_depth || goal.starts_with(found.path());
        on_the_way && found.path().strip_prefix(&root).is_ok_and(|inside| !is_closed(inside))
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
        let name = name_of(jail, found.path());
        entries.push(Entry { path: found.into_path(), name, is_dir: kind.is_dir() });
    }
    Ok(entries)
}

/// The path from the workspace, with `/` between its parts, for showing.
pub fn name_of(jail: &Jail, path: &Path) -> String {
    let inside = path.strip_prefix(&jail.root).unwrap_or(path);
    inside.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
