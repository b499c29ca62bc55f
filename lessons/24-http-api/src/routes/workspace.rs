//! Reading and writing a session's files.

use crate::paths::{bad_path, existing_file, resolve};
use crate::{ApiError, app::Open, error::ApiResult};
use axum::extract::Query;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::{Json, body::Bytes};
use miniagent::{Jail, json};
use serde::{Deserialize, Deserializer, de::Error};
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::{fs, num::NonZeroUsize};

pub const MAX_FILE: usize = 25 * 1024 * 1024;
/// A browser draws this much text without a pause that a person would notice.
const PAGE_BYTES: u64 = 64 * 1024;

/// An SVG can hold a script. Opened by itself, a file runs nothing and loads nothing.
const FILE_POLICY: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    pub path: String,
    #[serde(deserialize_with = "flag")]
    pub recursive: bool,
    pub max_entries: Option<NonZeroUsize>,
    start: u64,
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

pub async fn file(Open(live): Open, Query(wanted): Query<Wanted>) -> ApiResult {
    let (text, damaged) = as_text(&read(&live.journal.workspace()?, &wanted.path)?, &wanted.path)?;
    let lines = text.trim_start_matches('\u{feff}').split_inclusive('\n');
    let skip = wanted.offset.map_or(1, usize::from) - 1;
    let limit = wanted.limit.map_or(2000, usize::from);
    let content: String = lines.clone().skip(skip).take(limit).collect();
    let count = lines.count();
    Ok(Json(json!({"session_id": live.journal.id, "path": wanted.path, "content": content,
            "encoding": "utf-8", "truncated": skip.saturating_add(limit) < count,
            "line_count": count, "damaged": damaged})))
}

/// Reads only its own part of the file, so the last page costs no more than the first.
pub async fn page(Open(live): Open, Query(wanted): Query<Wanted>) -> ApiResult {
    let mut file = fs::File::open(existing_file(&live.journal.workspace()?, &wanted.path)?)?;
    let size = file.metadata()?.len();
    let start = wanted.start.min(size);
    file.seek(SeekFrom::Start(start))?;

    let mut bytes = Vec::new();
    file.take(PAGE_BYTES.min(size - start)).read_to_end(&mut bytes)?;
    if size - start > PAGE_BYTES {
        bytes.truncate(end_of_page(&bytes));
    }

    let end = start + bytes.len() as u64;
    let (text, damaged) = as_text(&bytes, &wanted.path)?;
    let content = if start == 0 { text.trim_start_matches('\u{feff}') } else { &text };
    Ok(Json(json!({"path": wanted.path, "content": content, "end": end, "size": size,
            "damaged": damaged})))
}

pub async fn download(Open(live): Open, Query(wanted): Query<Wanted>) -> ApiResult<Response> {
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
    Ok((headers, read(&live.journal.workspace()?, &wanted.path)?).into_response())
}

pub async fn upload(Open(live): Open, Query(wanted): Query<Wanted>, bytes: Bytes) -> ApiResult {
    let (id, jail) = (&live.journal.id, live.journal.workspace()?);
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
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    let saved = match wanted.overwrite {
        true => draft.persist(&path),
        false => draft.persist_noclobber(&path),
    };
    match saved.map_err(|failure| failure.error) {
        Ok(_) => Ok(Json(json!({"session_id": id, "path": wanted.path, "size": bytes.len()}))),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            let advice = format!("{:?} exists. Choose another name, or overwrite", wanted.path);
            Err(ApiError::new("WORKSPACE_FILE_EXISTS", advice))
        }
        Err(error) => Err(unusable(error)),
    }
}

/// Looks at the size first, since a huge file would fill memory.
fn read(jail: &Jail, name: &str) -> ApiResult<Vec<u8>> {
    let path = existing_file(jail, name)?;
    if path.metadata()?.len() > MAX_FILE as u64 {
        let advice = format!("{name:?} is over 25 MiB. Open it from {}", path.display());
        return Err(ApiError::new("WORKSPACE_FILE_TOO_LARGE", advice));
    }
    Ok(fs::read(path)?)
}

/// Also says whether some bytes were not UTF-8. Each of those is shown as U+FFFD.
fn as_text(bytes: &[u8], name: &str) -> ApiResult<(String, bool)> {
    if bytes.contains(&0) {
        let advice = format!("{name:?} is not UTF-8 text. Download it instead");
        return Err(ApiError::new("WORKSPACE_BINARY_FILE_UNSUPPORTED", advice));
    }
    Ok((String::from_utf8_lossy(bytes).into_owned(), str::from_utf8(bytes).is_err()))
}

/// Where to end a page that is not the last: after a line, or else after a whole character.
fn end_of_page(bytes: &[u8]) -> usize {
    if let Some(newline) = bytes.iter().rposition(|byte| *byte == b'\n') {
        return newline + 1;
    }
    bytes.len() - bytes.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len())
}
