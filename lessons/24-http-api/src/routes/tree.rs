//! Listing a session's files.

use super::workspace::Wanted;
use crate::paths::{bad_path, existing, relative, resolve};
use crate::{app::Open, error::ApiResult};
use axum::Json;
use axum::extract::Query;
use miniagent::{Jail, Value, json};
use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

const MAX_ENTRIES: usize = 5000;

pub async fn tree(Open(live): Open, Query(wanted): Query<Wanted>) -> ApiResult {
    let jail = live.journal.workspace()?;
    let top = existing(&jail, &wanted.path)?;
    if !top.is_dir() {
        return Err(bad_path(format!("{:?} is not a folder", wanted.path)));
    }

    // One more than the limit shows whether the list is cut.
    let limit = wanted.max_entries.map_or(200, usize::from).min(MAX_ENTRIES);
    let mut entries = list(&jail, &top, wanted.recursive, limit + 1);
    let truncated = entries.len() > limit;
    entries.truncate(limit);

    let path = relative(&jail, &top);
    let id = &live.journal.id;
    Ok(Json(json!({"session_id": id, "path": path, "entries": entries, "truncated": truncated})))
}

pub async fn entry(Open(live): Open, Query(wanted): Query<Wanted>) -> ApiResult {
    let jail = live.journal.workspace()?;
    describe(&jail, &existing(&jail, &wanted.path)?).map(Json)
}

/// Level by level, so that a tree that is cut short loses its deepest files first.
fn list(jail: &Jail, top: &Path, recursive: bool, limit: usize) -> Vec<Value> {
    let mut entries = Vec::new();
    let mut folders = VecDeque::from([top.to_path_buf()]);
    while let Some(folder) = folders.pop_front() {
        for path in sorted_contents(&folder) {
            let Ok(entry) = describe(jail, &path) else { continue };
            entries.push(entry);
            if entries.len() == limit {
                return entries;
            }
            // A link to a folder could lead round in a circle.
            if recursive && path.is_dir() && !path.is_symlink() {
                folders.push_back(path);
            }
        }
    }
    entries
}

/// Folders first, and then as a person would sort: `f2` before `f10`, in any letter case.
fn sorted_contents(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    // A command may be deleting things as we look, so errors are skipped.
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        found.push((entry.path().is_dir(), name, entry.path()));
    }
    found.sort_by(|(a_is_folder, a, _), (b_is_folder, b, _)| {
        b_is_folder.cmp(a_is_folder).then_with(|| alphanumeric_sort::compare_str(a, b))
    });
    found.into_iter().map(|(_, _, path)| path).collect()
}

/// Fails for a path that no request may open.
fn describe(jail: &Jail, path: &Path) -> ApiResult<Value> {
    let name = jail.name_of(path);
    let about = resolve(jail, &name)?.metadata()?;
    let (kind, size) = if about.is_dir() { ("directory", 0) } else { ("file", about.len()) };
    let changed = about.modified().ok().and_then(|time| jiff::Timestamp::try_from(time).ok());
    Ok(json!({
        "path": name,
        "name": name.rsplit('/').next(),
        "type": kind,
        "size": size,
        "updated_at": changed.map(|time| format!("{time:.3}")),
    }))
}
