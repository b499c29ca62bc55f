//! A session's files. Every path goes through the same jail as the model's do.

use crate::{ApiError, App, blocking, error::ApiResult};
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Json, body::Bytes};
use miniagent::{Jail, Value, json};
use serde::{Deserialize, Deserializer, de::Error};
use std::{collections::VecDeque, fs, io::ErrorKind, io::Write, num::NonZeroUsize, path::PathBuf};

pub const MAX_FILE: usize = 25 * 1024 * 1024;
const MAX_ENTRIES: usize = 5000;

/// An SVG can hold a script. Opened by itself, a file runs nothing and loads nothing.
const FILE_POLICY: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    path: String,
    #[serde(deserialize_with = "flag")]
    recursive: bool,
    max_entries: Option<NonZeroUsize>,
    offset: Option<NonZeroUsize>,
    limit: Option<NonZeroUsize>,
    #[serde(deserialize_with = "flag")]
    overwrite: bool,
}

/// Python's `requests` writes `True`, and other clients write `1`.
fn flag<'de, D: Deserializer<'de>>(query: D) -> Result<bool, D::Error> {
    match String::deserialize(query)?.to_lowercase().as_str() {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(D::Error::custom("give true or false")),
    }
}

pub async fn tree(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(wanted): Query<Wanted>,
) -> ApiResult {
    blocking(move || {
        let jail = app.workspace(&id)?;
        let top = existing(&jail, &wanted.path)?;
        if !top.is_dir() {
            return Err(bad_path(format!("{:?} is not a folder", wanted.path)));
        }
        let limit = wanted.max_entries.map_or(200, usize::from).min(MAX_ENTRIES);
        // Level by level, so that a tree that is cut short loses its deepest files first.
        let (mut entries, mut folders) = (Vec::new(), VecDeque::from([top.clone()]));
        while entries.len() <= limit
            && let Some(folder) = folders.pop_front()
        {
            // A command may be deleting things as we look.
            let found = fs::read_dir(folder).into_iter().flatten().flatten();
            let mut paths: Vec<PathBuf> = found.map(|entry| entry.path()).collect();
            paths
                .sort_by_cached_key(|path| (!path.is_dir(), path.to_string_lossy().to_lowercase()));
            for path in paths {
                let Some(entry) = describe(&jail, &path) else { continue };
                entries.push(entry);
                if entries.len() > limit {
                    break;
                }
                // A link to a folder could lead round in a circle.
                if wanted.recursive && path.is_dir() && !path.is_symlink() {
                    folders.push_back(path);
                }
            }
        }
        let (path, truncated) = (relative(&jail, &top), entries.len() > limit);
        entries.truncate(limit);
        Ok(Json(
            json!({"session_id": id, "path": path, "entries": entries, "truncated": truncated}),
        ))
    })
    .await
}

pub async fn file(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(wanted): Query<Wanted>,
) -> ApiResult {
    blocking(move || {
        let text = String::from_utf8(read(&app.workspace(&id)?, &wanted.path)?);
        let Some(text) = text.ok().filter(|text| !text.contains('\0')) else {
            let advice = format!("{:?} is not UTF-8 text. Download it instead", wanted.path);
            return Err(ApiError::invalid("WORKSPACE_BINARY_FILE_UNSUPPORTED", advice));
        };
        let lines = text.trim_start_matches('\u{feff}').split_inclusive('\n');
        let skip = wanted.offset.map_or(1, usize::from) - 1;
        let limit = wanted.limit.map_or(2000, usize::from);
        let content: String = lines.clone().skip(skip).take(limit).collect();
        let count = lines.count();
        Ok(Json(json!({"session_id": id, "path": wanted.path, "content": content,
            "encoding": "utf-8", "truncated": skip.saturating_add(limit) < count,
            "line_count": count})))
    })
    .await
}

pub async fn download(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(wanted): Query<Wanted>,
) -> ApiResult<Response> {
    let (kind, disposition) = match wanted.path.to_lowercase().rsplit_once('.').map(|end| end.1) {
        Some("png") => ("image/png", "inline"),
        Some("jpg" | "jpeg") => ("image/jpeg", "inline"),
        Some("gif") => ("image/gif", "inline"),
        Some("webp") => ("image/webp", "inline"),
        Some("svg") => ("image/svg+xml", "inline"),
        _ => ("application/octet-stream", "attachment"),
    };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_DISPOSITION, disposition),
        (header::CONTENT_SECURITY_POLICY, FILE_POLICY),
        (header::CACHE_CONTROL, "no-store"),
    ];
    let bytes = blocking(move || read(&app.workspace(&id)?, &wanted.path)).await?;
    Ok((headers, bytes).into_response())
}

pub async fn upload(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(wanted): Query<Wanted>,
    bytes: Bytes,
) -> ApiResult {
    blocking(move || {
        let jail = app.workspace(&id)?;
        let path = resolve(&jail, &wanted.path)?;
        if path.exists() && !path.is_file() {
            return Err(bad_path(format!("{:?} is a folder. Name a file", wanted.path)));
        }
        let unusable = |error| bad_path(format!("cannot write {:?}: {error}", wanted.path));
        let folder = path.parent().unwrap_or(&jail.root);
        fs::create_dir_all(folder).map_err(unusable)?;
        // Written under a hidden name and then renamed, so the agent never reads half of it.
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(&bytes)?;
        let saved = match wanted.overwrite {
            true => draft.persist(&path),
            false => draft.persist_noclobber(&path),
        };
        match saved.map_err(|failure| failure.error) {
            Ok(_) => Ok(Json(json!({"session_id": id, "path": wanted.path, "size": bytes.len()}))),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                let advice = format!("{:?} exists. Choose another name, or overwrite", wanted.path);
                Err(ApiError::new(StatusCode::CONFLICT, "WORKSPACE_FILE_EXISTS", advice))
            }
            Err(error) => Err(unusable(error)),
        }
    })
    .await
}

/// `None` for what the jail would not let anyone open.
fn describe(jail: &Jail, path: &std::path::Path) -> Option<Value> {
    let name = relative(jail, path);
    let about = jail.resolve(&name).ok()?.metadata().ok()?;
    let (kind, size) = if about.is_dir() { ("directory", 0) } else { ("file", about.len()) };
    let changed = about.modified().ok().and_then(|time| jiff::Timestamp::try_from(time).ok());
    Some(json!({"path": name, "name": path.file_name()?.to_str()?, "type": kind, "size": size,
        "updated_at": changed.map(|time| format!("{time:.3}"))}))
}

fn relative(jail: &Jail, path: &std::path::Path) -> String {
    let inside = path.strip_prefix(&jail.root).unwrap_or(path);
    let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
    if parts.is_empty() { ".".to_string() } else { parts.join("/") }
}

/// Looks before it reads, since a pipe would block for ever and a huge file would fill memory.
fn read(jail: &Jail, name: &str) -> ApiResult<Vec<u8>> {
    let path = existing(jail, name)?;
    if !path.is_file() {
        return Err(bad_path(format!("{name:?} is not a file")));
    }
    if path.metadata()?.len() > MAX_FILE as u64 {
        let advice = format!("{name:?} is over 25 MiB. Open it from the data folder");
        return Err(ApiError::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            "WORKSPACE_FILE_TOO_LARGE",
            advice,
        ));
    }
    Ok(fs::read(path)?)
}

fn existing(jail: &Jail, name: &str) -> ApiResult<PathBuf> {
    let missing =
        || ApiError::not_found("WORKSPACE_FILE_NOT_FOUND", format!("there is no {name:?}"));
    Some(resolve(jail, name)?).filter(|path| path.exists()).ok_or_else(missing)
}

fn resolve(jail: &Jail, name: &str) -> ApiResult<PathBuf> {
    jail.resolve(name).map_err(|error| bad_path(error.to_string()))
}

fn bad_path(message: String) -> ApiError {
    ApiError::invalid("WORKSPACE_PATH_INVALID", message)
}
