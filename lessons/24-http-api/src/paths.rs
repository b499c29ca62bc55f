//! Paths in requests. They follow the rule of lesson 15's tools, so a person sees the files that
//! the model can open: `.gitignore`, but not `.env`.

use crate::{ApiError, error::ApiResult};
use miniagent::{Jail, files::real_path};
use std::path::{Path, PathBuf};

pub fn resolve(jail: &Jail, name: &str) -> ApiResult<PathBuf> {
    let path = lesson_workspace::project_jail(jail).resolve(name);
    Ok(real_path(&path.map_err(|error| bad_path(error.to_string()))?))
}

pub fn existing(jail: &Jail, name: &str) -> ApiResult<PathBuf> {
    let path = resolve(jail, name)?;
    if !path.exists() {
        let message = format!("there is no {name:?}");
        return Err(ApiError::new("WORKSPACE_FILE_NOT_FOUND", message));
    }
    Ok(path)
}

/// Accepts only an ordinary file, since reading a pipe could block and never return.
pub fn existing_file(jail: &Jail, name: &str) -> ApiResult<PathBuf> {
    let path = existing(jail, name)?;
    if !path.is_file() {
        return Err(bad_path(format!("{name:?} is not a file")));
    }
    Ok(path)
}

/// A path as the API writes it.
pub fn relative(jail: &Jail, path: &Path) -> String {
    if path == jail.root { ".".to_string() } else { jail.name_of(path) }
}

pub fn bad_path(message: String) -> ApiError {
    ApiError::new("WORKSPACE_PATH_INVALID", message)
}
